"""Finding the memories whose triggers or citations a tool call matches."""

import os
import sys
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property

from memark.hosts.tool_calls import ToolCall
from memark.index import cited_paths, filters, queries
from memark.index.connection import Index
from memark.index.filters import Filter
from memark.injection.actions import Checkouts, File, Place, actions_of, files_below
from memark.injection.built_in_guard import built_in_reason
from memark.injection.reasons import Reason, ReasonKind
from memark.store.settings import Settings
from memark.text.triggers.matching import match_command, match_error, match_path, required_words
from memark.text.types import Guard, When
from memark.tuples import NamedTuple

_IGNORE_CASE = sys.platform in ("win32", "darwin")
_MAX_FOLDER_CHANGES = 8
"""Each may need a run of Git, and all must end before the host gives up on the hook."""


class Match(NamedTuple):
    key: int
    reason: Reason
    guard: Guard | None = None
    """The memory's guard, if it applies: to a command or a change that has not been run yet."""
    is_change: bool = False


class CallMatcher:
    """Reads one call, by a session of `project` that started in `folder`."""

    def __init__(self, index: Index, call: ToolCall, project: str | None, folder: str) -> None:
        self._index, self._call = index, call
        self._actions = actions_of(call)
        self._checkouts = Checkouts(index.layout, project, folder)

    def built_in(self, settings: Settings) -> Reason | None:
        applies = settings.guard_library and self._call.output is None
        return built_in_reason(self._index.layout, self._actions) if applies else None

    def matches(self, where: Filter) -> list[Match]:
        """One match for each memory, and one with a guard if it has several."""
        found: dict[int, Match] = {}
        for match in self._all(where):
            if self._call.output is not None:
                match = match._replace(guard=None)
            if match.key not in found or (match.guard and not found[match.key].guard):
                found[match.key] = match
        return list(found.values())

    def _all(self, where: Filter) -> Iterator[Match]:
        for is_in_project in (True, False):
            scope = where if is_in_project else where & filters.GLOBAL
            placed = [pair for pair in self._placed if pair[1].is_in_project == is_in_project]
            for changes in (True, False):
                if paths := [place.relative for file, place in placed if file.changes == changes]:
                    yield from self._by_path(scope, paths, changes=changes)
            if self._call.output is None:
                yield from self._unnamed(scope, placed, is_in_project=is_in_project)
        if commands := self._actions.commands:
            line = "\n".join(map(" ".join, commands)).replace("\0", " ")
            for memory in self._triggered(where & filters.may_trigger("commands", line)):
                patterns = (match_command(memory.when.commands, words) for words in commands)
                yield from _first(memory, "command", patterns, memory.guard)
        if output := self._call.output:
            for memory in self._triggered(where & filters.may_trigger("errors", output)):
                yield from _first(memory, "error", [match_error(memory.when.errors, output)])

    @cached_property
    def _placed(self) -> list[tuple[File, Place]]:
        places = ((file, self._checkouts.place(file.path)) for file in self._actions.files)
        return [(file, place) for file, place in places if place]

    def _by_path(self, where: Filter, paths: list[str], *, changes: bool) -> Iterator[Match]:
        paths = [path for path in paths if path != "/"]
        for memory in self._triggered(where & filters.may_trigger("paths", "\n".join(paths))):
            patterns = _matching_patterns(memory.when, paths)
            yield from _first(memory, "path", patterns, memory.guard if changes else None, changes)
        for citing in cited_paths.citing(self._index, where, "\n".join(paths)):
            for cited in citing.paths:
                if any(f"{path}/".startswith(f"{cited.rstrip('/')}/") for path in paths):
                    yield Match(citing.key, Reason(citing.id, "citation", cited), None, changes)

    def _unnamed(
        self, where: Filter, placed: list[tuple[File, Place]], *, is_in_project: bool
    ) -> Iterator[Match]:
        """The guards on files that the call changes without naming them, as in a removed folder."""
        removed = [pair for pair in placed if pair[0].removes and pair[1].relative.endswith("/")]
        if not (removed or self._actions.folder_changes):
            return
        guarded = self._triggered(where & filters.with_any("guard"))
        if not (guarded := [memory for memory in guarded if memory.when.paths]):
            return
        below = (path for file, _ in removed for path in files_below(file.path))
        paths = [place.relative for place in map(self._checkouts.place, below) if place]
        paths += [place.relative for place in self._changed if place.is_in_project == is_in_project]
        folders = tuple(filter(None, (place.relative.lstrip("/") for _, place in removed)))
        for memory in guarded:
            inside = (path for path in memory.when.paths if path.lstrip("/").startswith(folders))
            patterns = [*_matching_patterns(memory.when, paths), *inside]
            yield from _first(memory, "path", patterns, memory.guard, is_change=True)

    @cached_property
    def _changed(self) -> list[Place]:
        changes = self._actions.folder_changes[:_MAX_FOLDER_CHANGES]
        paths = (path for change in changes for path in change.files())
        return list(filter(None, map(self._checkouts.place, map(os.path.abspath, paths))))

    def _triggered(self, where: Filter) -> list[queries.Triggered]:
        return queries.triggered(self._index, where)


def _matching_patterns(when: When, paths: Sequence[str]) -> Iterator[str | None]:
    if len(paths) > 20:  # most of a folder's files are ruled out faster by their words
        wanted = required_words(when).get("paths", [])
        paths = [
            path
            for path in paths
            if not path.isascii()
            or any(all(map(path.lower().__contains__, words)) for words in wanted)
        ]
    return (match_path(when.paths, path, ignore_case=_IGNORE_CASE) for path in paths)


def _first(
    memory: queries.Triggered,
    kind: ReasonKind,
    patterns: Iterable[str | None],
    guard: Guard | None = None,
    is_change: bool = False,
) -> Iterator[Match]:
    if pattern := next(filter(None, patterns), None):
        yield Match(memory.key, Reason(memory.id, kind, pattern), guard, is_change)
