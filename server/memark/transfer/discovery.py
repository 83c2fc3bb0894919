"""Finding other tools' memory files that can be imported."""

import os

from attrs import frozen

from memark.diagnostics import repository
from memark.library.library import Library
from memark.messages import MemarkError
from memark.transfer import known_files, sources
from memark.transfer.incoming import Kind
from memark.transfer.matching import Matcher


@frozen
class FoundSource:
    path: str
    kind: Kind
    project: str | None
    """The name of the project that the source is about, if there is exactly one."""
    total: int
    new: int
    """The number of memories that an import would add or revise."""
    problem: str | None
    """The reason why the source cannot be imported."""


@frozen
class FoundSources:
    sources: list[FoundSource]


def discover(library: Library) -> FoundSources:
    """List other tools' memory files in this project and on this machine, with how much is new."""
    here = library.project()
    root = here.root if here else None
    in_project = [os.path.join(root, name) for name in known_files.IN_A_PROJECT] if root else []
    in_project += _nested_sources(root) if root else []
    in_project.sort(key=os.path.islink)  # so that a file is listed under its own name
    paths: dict[str, str] = {}
    for path in map(os.path.abspath, [*in_project, *known_files.on_this_machine()]):
        if os.path.exists(path) and not known_files.is_within(path, library.layout.root):
            paths.setdefault(os.path.realpath(path), path)
    matcher = Matcher(library.index)
    found = (_inspect(library, matcher, path) for path in paths.values())
    return FoundSources([source for source in found if source.total or source.problem])


def _nested_sources(root: str) -> list[str]:
    """Personal files such as `CLAUDE.local.md` are untracked or ignored, so those count too."""
    names = [pattern for name in known_files.IN_ANY_FOLDER for pattern in (name, f"{name}/**")]
    return [
        known_files.nested_source(os.path.normpath(path))
        for path in repository.files_named(root, names)
        if known_files.DEPENDENCY_FOLDERS.isdisjoint(os.path.relpath(path, root).split(os.sep))
    ]


def _inspect(library: Library, matcher: Matcher, path: str) -> FoundSource:
    try:
        batch = sources.read(library, path)
    except (MemarkError, OSError) as error:
        return FoundSource(path, known_files.kind_of(path), None, 0, 0, str(error))
    names = {facts.name for facts in batch.projects}
    project = names.pop() if len(names) == 1 and not batch.exact else None
    new = sum(decision.action != "skip" for decision in matcher.decide(batch))
    return FoundSource(path, batch.kind, project, len(batch.records), new, None)
