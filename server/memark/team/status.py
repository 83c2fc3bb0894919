"""The state of the working folder's team memory, and what in it waits for the user."""

from attrs import frozen

from memark.index import filters
from memark.index.team import clones, refs, tables
from memark.library import views
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.team.disagreements import disagreements
from memark.team.unmerged import Unmerged, differences
from memark.text.conflicts import describe
from memark.text.team import team_files


@frozen
class BrokenFile:
    path: str
    code: str
    message: str


@frozen
class Disagreement:
    """Two memories on one topic whose texts differ. Models get both until the user decides."""

    personal: views.Detail
    team: views.Detail


@frozen
class TeamStatus:
    root: str | None
    """The working tree, or null outside a Git repository."""
    has_folder: bool
    trusted: bool
    ref: str | None = None
    commit: str | None = None
    """The commit of the trusted ref that was last read."""
    error: str | None = None
    """Why the memories stay as they were last read."""
    count: int = 0
    muted: int = 0
    """How many of them the user has disabled for themselves."""
    broken: tuple[BrokenFile, ...] = ()
    """The files that count only in part, or not at all."""
    unmerged: tuple[Unmerged, ...] = ()
    """The working tree's changes, which count only once they are merged or accepted."""
    disagreements: tuple[Disagreement, ...] = ()


def status(library: Library) -> TeamStatus:
    """Show whether this clone's team memory is trusted, what counts, and what waits for review."""
    index = library.index
    clone = index.team or clones.clone_at(library.layout, library.cwd)
    has_folder = clone is not None and clone.has_team_folder
    if clone is None or (team := index.team and tables.team(index, clone.id)) is None:
        return TeamStatus(clone.root if clone else None, has_folder, trusted=False)
    error, unmerged = team.error, []
    try:
        unmerged = [file for file, _ in differences(index, clone).values()]
    except MemarkError as failure:
        error = error or failure.message
    problems = tables.problems(index, clone.id)
    return TeamStatus(
        clone.root,
        has_folder,
        trusted=True,
        ref=team.ref and refs.short_name(team.ref),
        commit=team.tip,
        error=error,
        count=index.count(filters.OF_TEAM),
        muted=index.count(filters.OF_TEAM & filters.with_ids(clones.muted(index.layout, clone.id))),
        broken=tuple(BrokenFile(path, code, _explain(code)) for path, code in problems.items()),
        unmerged=tuple(unmerged),
        disagreements=tuple(
            Disagreement(views.detail(index, own), views.detail(index, shared))
            for own, shared in disagreements(index)
        ),
    )


def _explain(code: str) -> str:
    match code:
        case "link":
            return tr("This is a symlink or a submodule, and Memark does not follow it.")
        case "duplicate-id":
            return describe("duplicate-anchor")
        case "broken-meta":
            return tr("A meta line is broken, so its memory is left out.")
        case "oversized":
            return tr(
                "The file is larger than {size} KiB, or holds more than {limit} memories.",
                size=team_files.MAX_FILE_BYTES >> 10,
                limit=team_files.MAX_MEMORIES_IN_FILE,
            )
    return describe(code)
