"""Resolving a conflict between two versions of a library file, without choosing for the user.

The other version is in a sync service's conflict copy, or in the second half of Git's conflict
markers. The file keeps its own version, and what the other says differently waits in the inbox.
"""

import os
from collections.abc import Iterator, Sequence

from attrs import evolve, frozen

from memark.index import filters, rows
from memark.index.entry import Entry
from memark.library.change import Change
from memark.library.files import served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.lifecycle import inbox
from memark.library.lifecycle.vanished import last_known
from memark.library.preview import SHOWN_TITLES, staged
from memark.messages import MemarkError, tr
from memark.store import files, projects
from memark.store.layout import Place, implied_home, is_project_file, place_of
from memark.text import front_matter
from memark.text.conflicts import require_clean
from memark.text.git import merge_markers
from memark.text.ids import digest, new_id
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.parser import parse
from memark.text.triggers.changes import TriggerChanges


@frozen
class ResolvedFile:
    path: str
    copy_of: str | None
    """For a conflict copy, which is deleted, the path of the original. Null for Git's markers."""
    count: int
    """The number of memories that the other version has in addition, or says differently."""
    titles: list[str]
    """The titles of the first twenty of them."""


@frozen
class Resolution:
    applied: bool
    files: list[ResolvedFile]


def resolve(library: Library, paths: Sequence[str] = (), apply: bool = False) -> Resolution:
    """Resolve conflict copies and Git's conflict markers, by default all of the library's.

    A file keeps its own version, and what the other version says differently goes to the inbox.
    """
    library.require_anchors()
    with staged(library, tr("resolve a conflict"), apply=apply) as change:
        sources = list(served.sources(library, paths or resolvable(library)))
        resolver = _Resolver(change, {source.name for source in sources})
        resolved = list(map(resolver.resolve, sources))
    return Resolution(apply, resolved)


def resolvable(library: Library) -> list[str]:
    """The paths of the library's conflict copies, and of its files with Git's conflict markers."""
    layout, found = library.layout, []
    for file in library.index.files(status="conflict"):
        path = layout.absolute(file.path)
        if file.digest and (file.kind == "copy" or merge_markers.find(files.read(path) or b"")):
            found.append(path)
    return found


def is_resolvable(source: Source) -> bool:
    has_markers = any(problem.code == "merge-conflict" for problem in source.document.problems)
    return bool(source.copy_of or (source.place and has_markers))


class _Resolver:
    def __init__(self, change: Change, paths: set[str]) -> None:
        self._change = change
        self._index = change.index
        self._paths = paths
        """The files that this change replaces. The index has their records in a damaged state."""
        self._kept: dict[str, Memory] = {}
        """The memories that those files keep, by id."""
        self._seen: set[str] = set()
        """The texts that those files keep, and those that are already on their way."""
        self._used_ids: set[str] = set()

    def resolve(self, source: Source) -> ResolvedFile:
        if source.copy_of and is_project_file(source.copy_of):
            return self._resolve_project_file(source, source.copy_of)
        place, data = place_of(source.copy_of or source.name), source.document.data
        if place is None or not is_resolvable(source):
            message = tr(
                "{path} is neither a conflict copy nor a library file with Git's conflict markers.",
                path=source.path,
            )
            raise MemarkError("nothing-to-resolve", message)
        first, second = (merge_markers.version(data, side) for side in (0, 1))
        if source.copy_of:
            self._change.repair_file(source.name, data, None)
            versions = dict.fromkeys((first, second))
            others = [memory for text in versions for memory in self._read(source, place, text)]
        else:
            require_clean(parse(first), source.path)
            self._change.repair_file(source.name, data, first)
            kept = list(self._read(source, place, first))
            self._kept |= {memory.id: memory for memory in kept}
            self._seen |= {memory.text for memory in kept}
            others = list(self._read(source, place, second))
        titles = [memory.title for memory in others if self._take(memory)]
        original = self._index.layout.absolute(source.copy_of) if source.copy_of else None
        return ResolvedFile(source.path, original, len(titles), titles[:SHOWN_TITLES])

    def _resolve_project_file(self, copy: Source, original: str) -> ResolvedFile:
        """The original keeps its name and link. The project is local only if either file says so."""
        change, data, path = self._change, copy.document.data, self._index.layout.absolute(original)
        change.repair_file(copy.name, data, None)
        if not os.path.exists(path):
            change.set_header(original, front_matter.read(data))
        if projects.says_local_only(data):
            change.set_header(original, {"localOnly": True})
        return ResolvedFile(copy.path, path, 0, [])

    def _read(self, source: Source, place: Place, data: bytes) -> Iterator[Memory]:
        """The memories of one version of a file."""
        document = parse(data, single=place.kind == "reflection")
        if not document.records:
            require_clean(document, source.path)  # text that cannot be read must not be deleted
        home = implied_home(place)
        if home and place.kind == "folder":
            original = self._index.files(path=source.copy_of or source.name)
            name = front_matter.read(data).get("name") or place.stem
            home = home._replace(
                folder=original[0].folder if original else None, folder_name=str(name)
            )
        modified = os.path.getmtime(source.path)
        for record in document.records:
            yield last_known(
                rows.entry_of("", source.name, place, home, document, record, modified)[0]
            )

    def _take(self, other: Memory) -> bool:
        """Stage a memory of the other version, unless the library already has it."""
        change, entry = self._change, self._index.get(other.id)
        if entry and entry.path in self._paths:
            entry = None
        current = self._kept.get(other.id) or (last_known(entry) if entry else None)
        is_live = current is not None and not (current.shelf or other.shelf)
        has_new_tags = current and is_live and not set(other.meta.tags) <= set(current.meta.tags)
        has_new_triggers = current and is_live and _adds_triggers(other.meta, current.meta)
        if not (has_new_tags or has_new_triggers) and self._is_known(other):
            return False
        self._seen.add(other.text)
        if current and is_live and not (current.home and current.home.journal):
            fields = Meta(tags=other.meta.tags, strength=other.meta.strength)
            triggers = TriggerChanges.between(Meta(), other.meta)
            inbox.propose_revision(change, current, other.text, fields, triggers)
        elif entry and entry.shelf == "trash" and current and current.text == other.text:
            # A service that renames our file to the copy makes its new memories look deleted.
            change.put(change.shelved(evolve(current, home=other.home), "inbox"))
        else:
            self._add(other, keep_id=current is None)
        return True

    def _is_known(self, other: Memory) -> bool:
        text_digest = digest(other.text)
        purged = self._change.tombstones.get(other.id)
        if other.text in self._seen or (purged and purged.digest == text_digest):
            return True
        return any(
            self._counts(entry, other)
            for entry in self._index.select(filters.having(text_digest=text_digest))
        )

    def _counts(self, entry: Entry, other: Memory) -> bool:
        in_scope = entry.anchor == other.id or entry.project == (other.home and other.home.project)
        return (
            in_scope
            and entry.path not in self._paths
            and (entry.shelf != "trash" or bool(other.shelf))
        )

    def _add(self, other: Memory, *, keep_id: bool) -> None:
        """A shelved memory stays on its shelf, and a log entry needs no review."""
        change, stored = self._change, self._index.get(other.id)
        is_log = other.home is not None and other.home.journal == "log"
        is_taken = other.id in self._used_ids or other.id in change.tombstones
        if is_taken or not keep_id or (stored and (other.shelf or is_log)):
            other = evolve(other, id=new_id())
        self._used_ids.add(other.id)
        if other.shelf or is_log:
            change.put(other)
        else:
            change.put_copy(change.shelved(other, "inbox"))  # `put` would move it from its file


def _adds_triggers(other: Meta, current: Meta) -> bool:
    return TriggerChanges.between(Meta(), other).applied(current) != current
