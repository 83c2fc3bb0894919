"""The changes of one operation, which are staged under the lock and then turned into write steps."""

import time
from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Any

from attrs import evolve

from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.history import Author
from memark.library.lookup import editable, find, find_in_effect, meta_of
from memark.library.placement import Placement
from memark.messages import MemarkError, tr
from memark.store import files, tombstones
from memark.store.settings import Settings
from memark.store.tombstones import Tombstone
from memark.store.writing.write_plan import FileStep, RecordStep, Steps, is_markdown
from memark.text import dates, front_matter
from memark.text.conflicts import describe
from memark.text.edits import append
from memark.text.ids import MEMORY_ID, digest
from memark.text.memory import Memory, escape_reserved, split
from memark.text.meta import MAX_META_CHARS
from memark.text.parser import parse
from memark.text.types import Home, Shelf


class Change:
    """The staged changes of one operation.

    A record's state is the file that it is in, so creating, editing and moving a memory are all
    done with `put`.
    """

    def __init__(self, index: Index, settings: Settings, cwd: str | None) -> None:
        self.index = index
        self.settings = settings
        self.placement = Placement(index, cwd)
        self.now = time.time()
        self.author: Author = "user"
        """Whom the history names for the versions that this change makes."""
        self.afterwards: list[Callable[[], None]] = []
        """Actions to run after everything is written, while the lock is still held."""
        self.exact: dict[str, bytes | None] = {}
        """The exact bytes that each of these files should end up with. Undo sets them."""
        self.purged: list[str] = []
        """The ids of the memories that the sessions' log must forget once this is written."""
        self.repeatable = False
        """Whether the user still has the text that this adds, so that undo need not keep it."""
        self.direct = Steps()
        """Steps that name their files directly, instead of deriving them from a memory's home."""
        self._staged: dict[str, Memory | None] = {}
        self._of_team: dict[str, Entry] = {}
        """The team memories that were handed out. Putting one edits the working tree."""
        self._copies: list[Memory] = []
        self._repaired: set[str] = set()
        self._plain: dict[str, list[str]] = {}
        self._tombstones: dict[str, Tombstone] | None = None

    def get(self, memory_id: str) -> Memory:
        """Return a memory as staged so far, by its id or a unique prefix. Refuses a damaged one."""
        if staged := self._staged.get(memory_id):
            return staged
        return self.editable(find(self.index, memory_id))

    def get_in_effect(self, memory_id: str) -> Memory:
        """Like `get`, but a team memory comes before the user's own copy of it."""
        return self.editable(find_in_effect(self.index, memory_id))

    def editable(self, entry: Entry) -> Memory:
        """Return this entry's memory as staged so far."""
        if entry.team and entry.id not in self._staged:
            self._of_team[entry.id] = entry
        return self._staged.get(entry.id) or editable(self.index, entry)

    def is_of_team(self, memory: Memory) -> bool:
        """Whether this change has handed out the team's version of a memory."""
        return memory.id in self._of_team

    def put(self, memory: Memory) -> Memory:
        """Stage a memory in this state, wherever it is now. Returns it with its folder resolved."""
        if entry := self._of_team.get(memory.id):
            from memark.library import team_edits

            team_edits.require_allowed(self.index, entry, memory)
        memory = self._checked(memory)
        self._staged[memory.id] = memory
        return memory

    def shelved(self, memory: Memory, shelf: Shelf) -> Memory:
        """Return the memory moved to a shelf, ready to `put`. In the trash it gets a purge date."""
        days = self.settings.recycle_days if shelf == "trash" else 0
        purge_after = dates.timestamp(self.now + days * 86400) if days else None
        return evolve(
            memory,
            shelf=shelf,
            meta=evolve(memory.meta, shelved=dates.timestamp(self.now), purge_after=purge_after),
        )

    def live(self, memory: Memory) -> Memory:
        """Return the memory made live, ready to `put`."""
        return evolve(memory, shelf=None, meta=evolve(memory.meta, shelved=None, purge_after=None))

    def put_copy(self, memory: Memory) -> None:
        """Put a copy on a shelf. The live record stays, and shadows the copy until it is deleted."""
        self._copies.append(self._checked(memory))

    def remove(self, memory_id: str) -> None:
        """Remove a record and its shadowed copies from the library, without leaving a tombstone."""
        self._staged[memory_id] = None

    def remove_copy(self, entry: Entry) -> None:
        """Remove one record, and leave the other copies of its id."""
        self.direct.records.append(_drop(entry))

    def purge(self, entry: Entry) -> None:
        """Delete a record permanently. It leaves a tombstone, unless it is a shadowed copy."""
        if entry.shadowed:
            self.remove_copy(entry)
        else:
            self.remove(entry.id)
            self.tombstones[entry.id] = Tombstone(self.now, entry.text_digest)
            if not meta_of(entry).revises:  # no session is sent a revision
                self.purged.append(entry.id)

    @property
    def tombstones(self) -> dict[str, Tombstone]:
        """The library's tombstones. Changes to this dictionary are saved with the other changes."""
        if self._tombstones is None:
            self._tombstones = tombstones.load(self.index.layout)
        return self._tombstones

    @cached_property
    def revisions(self) -> dict[str, list[Entry]]:
        """The proposals on every shelf, grouped by the id of the memory that they revise."""
        found: dict[str, list[Entry]] = {}
        proposals = filters.SHELVED & filters.UNSHADOWED & filters.with_any("revises")
        for entry in self.index.select(proposals):
            found.setdefault(meta_of(entry).revises or "", []).append(entry)
        return found

    def append_plain(self, home: Home, text: str) -> None:
        """Append text without an anchor. This is used while the `anchors` setting is off."""
        if home.project:
            self.placement.ensure_project(home.project)
        while True:
            path = self.placement.file_for(
                self.placement.resolve_folder(home), None, len(text.encode())
            )
            if not self.index.count(filters.having(path=path) & filters.ANCHORED):
                break
            self.placement.close(path)  # Text below an anchor would become part of that record.
        self._plain.setdefault(path, []).append(text)

    def set_header(self, path: str, fields: Mapping[str, Any]) -> None:
        """Set front matter keys, or remove those given as None. Creates the file if need be."""
        self.placement.headers.setdefault(path, {}).update(fields)

    def replace_file(self, path: str, before: bytes | None, after: bytes | None) -> None:
        """Replace, create or delete a file, provided that its content is still `before`.

        `path` is a name as `Layout.name` gives it. The same change cannot also put or remove a
        record of that file.
        """
        self.direct.files.append(
            FileStep(
                path,
                None if before is None else digest(before),
                None if after is None else after.decode(),
            )
        )

    def repair_file(self, path: str, before: bytes, after: bytes | None) -> None:
        """Like `replace_file`, for a file whose conflict this replacement ends."""
        self._repaired.add(path)
        self.replace_file(path, before, after)

    def steps(self) -> Steps:
        self._stage_team_edits()
        records = [*self.direct.records]
        stored = {
            memory_id: self.index.select(filters.having(anchor=memory_id), orders.UNSHADOWED_FIRST)
            for memory_id in self._staged
        }
        for memory_id in sorted(stored, key=lambda key: _position(stored[key])):
            records += self._record_steps(self._staged[memory_id], stored[memory_id])
        for memory in self._copies:
            replaced = ~filters.UNSHADOWED | filters.having(shelf=memory.shelf)
            copies = self.index.select(
                filters.having(anchor=memory.id) & filters.SHELVED & replaced
            )
            records += self._record_steps(memory, copies)
        for path in {step.source for step in records} | {
            step.path for step in self.direct.files if is_markdown(step.path)
        }:
            self._refuse_duplicate_ids(path)
        for path, blocks in self._plain.items():
            self._append(path, blocks)
        if self._tombstones is not None:
            before = files.read(self.index.layout.absolute(tombstones.PATH), 1 << 40)
            if before is not None or self._tombstones:
                self.replace_file(tombstones.PATH, before, tombstones.dump(self._tombstones))
        return Steps(
            {**self.direct.headers, **self.placement.headers},
            records,
            self.direct.files,
            self.direct.vacated,
        )

    def _stage_team_edits(self) -> None:
        staged = ((entry, self._staged.pop(key, None)) for key, entry in self._of_team.items())
        if edits := [(entry, memory) for entry, memory in staged if memory]:
            from memark.library import team_edits

            for replacement in team_edits.replacements(self.index, edits):
                self.replace_file(*replacement)

    def _checked(self, memory: Memory) -> Memory:
        if not MEMORY_ID.fullmatch(memory.id):
            raise MemarkError("unknown-id", tr("{id} is not a memory id.", id=memory.id[:80]))
        if not memory.text.strip() or escape_reserved(memory.text) != memory.text:
            raise MemarkError(
                "reserved-syntax",
                tr("The text of {id} is empty or contains reserved syntax.", id=memory.id),
            )
        if memory.home is None:
            return memory
        if memory.home.project:
            self.placement.ensure_project(memory.home.project)
        home = self.placement.resolve_folder(memory.home)
        return memory if home == memory.home else evolve(memory, home=home)

    def _record_steps(self, memory: Memory | None, copies: list[Entry]) -> list[RecordStep]:
        if memory is None:
            return [_drop(copy) for copy in copies]
        current = copies[0] if copies else None
        content = memory.content
        if len(content) > MAX_META_CHARS and len(split(content)[0]) > MAX_META_CHARS:
            raise MemarkError(
                "too-long",
                tr(
                    'The meta line of "{title}" would be longer than {limit} characters. Give the memory fewer tags or sources.',
                    title=memory.title,
                    limit=MAX_META_CHARS,
                ),
            )
        if current and _is_at(current, memory):
            if current.content == content:
                return []
            return [RecordStep(memory.id, current.path, current.content, current.path, content)]
        target = self.placement.file_for(memory.home, memory.shelf, len(content.encode()) + 56)
        displaced = next((copy.content for copy in copies[1:] if copy.path == target), None)
        move = RecordStep(
            memory.id,
            current and current.path,
            current and current.content,
            target,
            content,
            displaced,
        )
        return [move, *(_drop(copy) for copy in copies[1:] if copy.path != target)]

    def _refuse_duplicate_ids(self, path: str | None) -> None:
        """Refuse a file that shares an id with another live file, which the parser cannot see."""
        if path in self.placement.conflicted and path not in self._repaired:
            for entry in self.index.select(filters.having(path=path) & filters.DUPLICATED_ID):
                if _drop(entry) in self.direct.records:
                    continue  # this change ends the duplication
                where = f"{self.index.layout.absolute(entry.path)}:{entry.line}"
                raise MemarkError("duplicate-anchor", f"{where}: {describe('duplicate-anchor')}")

    def _append(self, path: str, blocks: list[str]) -> None:
        before = files.read(self.index.layout.absolute(path))
        header = self.placement.headers.pop(path, None)
        data = front_matter.update(before or b"", header) if header else before or b""
        self.replace_file(path, before, append(data, blocks, parse(data).newline))


def _is_at(entry: Entry, memory: Memory) -> bool:
    if entry.shelf or memory.shelf or memory.home is None:
        return entry.shelf is not None and entry.shelf == memory.shelf
    return entry.home == memory.home._replace(folder_name=None)


def _position(copies: list[Entry]) -> tuple[bool, int, str, int]:
    """The sort key that keeps moved records in their old order, with new records after them."""
    if not copies:
        return True, 0, "", 0
    return False, len(copies[0].path), copies[0].path, copies[0].line


def _drop(entry: Entry) -> RecordStep:
    return RecordStep(entry.anchor or entry.id, entry.path, entry.content, None, None)
