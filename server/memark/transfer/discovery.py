"""Finding what there is to import."""

import os

from attrs import frozen

from memark.diagnostics import repository
from memark.library.library import Library
from memark.messages import MemarkError
from memark.transfer import known_files, sources
from memark.transfer.incoming import Kind
from memark.transfer.matching import Known


@frozen
class FoundSource:
    path: str
    kind: Kind
    project: str | None
    """The name of the project that it is about, if that is a single one."""
    total: int
    new: int
    """How many of its memories an import would add or revise."""
    problem: str | None
    """Why it cannot be imported as it is."""


@frozen
class FoundSources:
    sources: list[FoundSource]


def discover(library: Library) -> FoundSources:
    """The memory of other tools in this project and on this machine, and how much of it is new."""
    here = library.project()
    root = here.root if here else None
    in_project = [os.path.join(root, name) for name in known_files.IN_A_PROJECT] if root else []
    in_project += repository.tracked(root, known_files.IN_ANY_FOLDER) if root else []
    paths: dict[str, str] = {}
    for path in map(os.path.abspath, [*in_project, *known_files.on_this_machine()]):
        if os.path.exists(path) and not known_files.is_within(path, library.layout.root):
            paths.setdefault(os.path.realpath(path), path)
    known = Known(library.index)
    found = (_look_at(library, known, path) for path in paths.values())
    return FoundSources([each for each in found if each.total or each.problem])


def _look_at(library: Library, known: Known, path: str) -> FoundSource:
    try:
        batch = sources.read(library, path)
    except (MemarkError, OSError) as error:
        return FoundSource(path, known_files.kind_of(path), None, 0, 0, str(error))
    names = {each.name for each in batch.projects}
    project = names.pop() if len(names) == 1 and not batch.exact else None
    new = sum(each.action != "skip" for each in known.decide(batch))
    return FoundSource(path, batch.kind, project, len(batch.records), new, None)
