"""Bringing a checkout's stored results up to date. Only citations whose files changed are checked.

The hook may neither load a parser nor run Git. So when a cited file has changed, it runs this
module as a program, and waits a moment for it.
"""

import os
import sys
import time
from collections.abc import Collection
from contextlib import suppress
from typing import TYPE_CHECKING

from memark.citations import results
from memark.citations.results import Checked
from memark.index import filters
from memark.index.connection import Index
from memark.store.layout import Layout
from memark.text.types import Citation

if TYPE_CHECKING:
    from memark.store.projects import Project

_WAIT_SECONDS = 3.0


def refresh(index: Index, project: "Project | None", *, search_again: bool = False) -> None:
    """Check and store the citations of the memories that a model in this checkout can get."""
    if project and project.root:
        citations = results.cited(index, filters.visible(project.key, time.time()))
        checked = check_all(index.layout, project, citations, search_again=search_again)
        if checked != results.load(index.layout, project.root):
            with suppress(OSError):  # a read-only library keeps its last results
                results.store(index.layout, project.root, checked)


def check_all(
    layout: Layout,
    project: "Project",
    citations: Collection[Citation],
    *,
    search_again: bool = False,
) -> dict[Citation, Checked]:
    """`search_again` also looks for code that is gone, which may have appeared in any file since."""
    root = project.root or ""
    stored = results.load(layout, root) if citations else {}
    checked = {
        citation: old
        for citation in citations
        if (old := stored.get(citation))
        and old.is_current(root)
        and not (search_again and old.result.status == "gone" and old.result.is_known)
    }
    if unchecked := [citation for citation in citations if citation not in checked]:
        from memark.citations.following import check
        from memark.citations.working_tree import WorkingTree

        tree = WorkingTree(layout, root, project.key)
        for citation in unchecked:
            result = check(tree, citation)
            paths = (citation.path, result.now.path)
            checked[citation] = Checked(result, {path: tree.signatures[path] for path in paths})
    return checked


def refresh_in_child(index: Index, cwd: str | None, project: str | None) -> list[str]:
    """Return the files whose change would need another refresh.

    If the child takes too long, it goes on alone, and a later prompt brings its warnings.
    """
    citations = results.cited(index, filters.visible(project, time.time())) if project else {}
    if not (citations and project and os.access(index.layout.state, os.W_OK)):
        return []
    from memark.store.projects import root_at

    if (root := root_at(index.layout, cwd)) is None:
        return []
    stored = results.load(index.layout, root)
    if not all(one in stored and stored[one].is_current(root) for one in citations):
        _run_child(index.layout, root, project)
        stored = results.load(index.layout, root)
    paths = {path for checked in stored.values() for path in checked.signatures if "\0" not in path}
    return [results.folder(index.layout), *(os.path.join(root, path) for path in paths)]


def _run_child(layout: Layout, root: str, project: str) -> None:
    import subprocess

    child = subprocess.Popen(
        [sys.executable, "-P", "-m", __name__, layout.root, root, project],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
    )
    with suppress(subprocess.TimeoutExpired):
        child.wait(_WAIT_SECONDS)


def _main(library: str, root: str, project: str) -> None:
    from memark.index.team import current
    from memark.store.projects import Project

    layout = Layout(library)
    try:
        index = Index(layout)
        current.refresh(index, root)
        refresh(index, Project(project, project, root))
    except Exception as error:  # nobody reads this program's output
        layout.errors.record_once("citations", f"{type(error).__name__}: {error}")


if __name__ == "__main__":
    _main(*sys.argv[1:])
