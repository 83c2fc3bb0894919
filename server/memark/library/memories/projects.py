"""Naming a project, keeping it local, and linking two keys that mean the same project."""

from attrs import evolve

from memark.index import filters, orders
from memark.library.destination import known_project
from memark.library.library import Library
from memark.library.lookup import editable
from memark.library.memories.overview import ProjectRow, list_projects
from memark.library.preview import Outcome, outcome, staged
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.store.local_only import is_marked, marker_path

MAX_NAME = 200


def update(
    library: Library,
    key: str | None = None,
    name: str | None = None,
    local_only: bool | None = None,
) -> ProjectRow:
    """Rename a project, by default the current one, or set whether it is local only."""
    fields: dict[str, object] = {}
    if name is not None:
        fields["name"] = name = " ".join(name.split())
        if not 0 < len(name) <= MAX_NAME:
            raise MemarkError(
                "bad-request",
                tr("A project name must have 1 to {limit} characters.", limit=MAX_NAME),
            )
    if local_only is not None:
        fields["localOnly"] = local_only or None
    with library.change(tr("change a project")) as change:
        key = known_project(library, key)
        if fields:
            change.placement.ensure_project(key)
            change.set_header(projects.project_file(key), fields)
        if local_only is not None:  # as a part of the change, so that an undo reverses it too
            before = b"" if is_marked(library.layout, key) else None
            change.replace_file(marker_path(key), before, b"" if local_only else None)
    return _row(library, key)


def link(library: Library, key: str, to: str, apply: bool = False) -> Outcome:
    """Link a key to another project, which gets all of its memories and logs."""
    with staged(library, tr("link two projects"), apply=apply) as change:
        key, to = known_project(library, key, follow=False), known_project(library, to)
        if key == to:
            raise MemarkError("bad-request", tr("These keys already refer to the same project."))
        source, target = (
            projects.describe(library.layout, project_key) for project_key in (key, to)
        )
        if source.local_only and not target.local_only:
            raise MemarkError(
                "local-only",
                tr(
                    "{source} is local only, but {target} is not. Give both the same setting first.",
                    source=source.name,
                    target=target.name,
                ),
            )
        for project_key in (key, to):
            change.placement.ensure_project(project_key)
        change.set_header(projects.project_file(key), {"linkedTo": to})
        moved = []
        where = filters.having(project=key) & filters.UNSHADOWED
        for entry in change.index.select(where, orders.IN_FILES):
            memory = editable(change.index, entry)
            home = memory.home and memory.home._replace(project=to)
            moved.append(change.put(evolve(memory, home=home)))
    return outcome(moved, applied=apply)


def unlink(library: Library, key: str) -> ProjectRow:
    """Make a linked key a separate project again. Memories that were moved are not moved back."""
    with library.change(tr("unlink a project")) as change:
        key = known_project(library, key, follow=False)
        if "linkedTo" not in projects.project_facts(library.layout, key):
            raise MemarkError("bad-request", tr("{key} is not linked to a project.", key=key))
        change.set_header(projects.project_file(key), {"linkedTo": None})
    return _row(library, key)


def _row(library: Library, key: str) -> ProjectRow:
    return next(row for row in list_projects(library).projects if row.key == key)
