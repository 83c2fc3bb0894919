"""Reviewing the team files that differ in the working tree from the versions that count."""

from collections.abc import Sequence

from attrs import frozen

from memark.index import filters
from memark.index.connection import Index
from memark.index.team import objects, tables
from memark.index.team.clones import Clone
from memark.library import team_edits
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.library.preview import staged
from memark.library.team_edits import memories_in
from memark.messages import MemarkError, tr
from memark.store import team_folder
from memark.text.diff import unified
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.team.team_writing import for_team, render


@frozen
class Unmerged:
    path: str
    """From the root of the checkout."""
    titles: list[str]
    diff: str
    version: str
    """Pass it to `team.accept`, so that only what was shown is accepted."""


@frozen
class AcceptedFiles:
    applied: bool
    count: int
    files: list[Unmerged]


def accept(
    library: Library,
    paths: Sequence[str] = (),
    versions: Sequence[str] | None = None,
    apply: bool = False,
) -> AcceptedFiles:
    """Let the working tree's version of these team files, by default all, count for this user.

    Each counts until the trusted ref changes that file. Paths are from the root of the checkout.
    """
    with staged(library, tr("accept"), apply=apply) as change:
        if (clone := library.index.team) is None:
            raise MemarkError(
                "untrusted", tr("This clone is not trusted."), command="memark team trust"
            )
        found = differences(library.index, clone)
        for path in paths:
            if path not in found:
                raise MemarkError(
                    "no-change", tr("{path} has no unmerged change to accept.", path=path[:200])
                )
        chosen = [found[path] for path in dict.fromkeys(paths) or found]
        if versions is not None and any(file.version not in versions for file, _ in chosen):
            raise MemarkError(
                "stale", tr("The team's memories have changed since they were shown. Look again.")
            )
        if contents := {file.path: data for file, data in chosen}:
            change.replace_file(*team_edits.acceptance(library.index, clone, contents))
    return AcceptedFiles(apply, len(chosen), [file for file, _ in chosen])


def differences(index: Index, clone: Clone) -> dict[str, tuple[Unmerged, bytes | None]]:
    """By path, each file that waits for review, with its content in the working tree."""
    team = tables.team(index, clone.id)
    tip = team and team.tip
    if tip and not clone.has_team_folder:
        return {}  # a sparse checkout, or a branch from before the folder
    counted = team_edits.counted_contents(index, clone)
    working = {
        path: team_folder.read(clone.root, path) for path in team_folder.listing(clone.root).files
    }
    changed = {
        path: (before, after)
        for path in sorted(counted.keys() | working.keys())
        if counted.get(path) != working.get(path)
        and (before := memories_in(path, counted.get(path)))
        != (after := memories_in(path, working.get(path)))
    }
    # A branch that is merely behind the trusted ref has changed nothing.
    inherited = objects.at_fork_point(clone.root, tip, changed) if tip and changed else {}
    accepted = tables.unmerged_paths(index, clone.id)
    return {
        path: (_unmerged(path, before, after, working.get(path)), working.get(path))
        for path, (before, after) in changed.items()
        if (after or path not in working)  # a broken file is for the diagnostics
        and (
            path in accepted or path not in inherited or after != memories_in(path, inherited[path])
        )
        and (before or not all(_is_users_own(index, memory) for memory in after))
    }


def _unmerged(path: str, before: list[Memory], after: list[Memory], data: bytes | None) -> Unmerged:
    old, new = (
        "\n\n".join(map(_shown, memories)) + "\n" if memories else ""
        for memories in (before, after)
    )
    titles = [memory.title for memory in after or before]
    return Unmerged(path, titles, unified(old, new, path), digest(f"{path}\0{data!r}")[:16])


def _shown(memory: Memory) -> str:
    return render(memory).rstrip()


def _is_users_own(index: Index, memory: Memory) -> bool:
    """Whether the user shared this very memory, so that it already counts from their library."""
    ids = [memory.id, *memory.meta.source_memory_ids]
    return any(
        (entry.text, for_team(meta_of(entry))) == (memory.text, for_team(memory.meta))
        for entry in index.select(filters.with_ids(ids) & filters.STANDING)
    )
