"""Reversing the user's last operation, record by record."""

import os
from collections.abc import Mapping
from functools import partial
from itertools import chain, islice

from attrs import frozen

from memark.index import filters
from memark.index.entry import Entry
from memark.library import team_edits
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle.shelf_state import shelve
from memark.library.lifecycle.vanished import last_known
from memark.library.preview import SHOWN_TITLES
from memark.messages import MemarkError, tr
from memark.store import conflict_copies
from memark.store.layout import place_of
from memark.store.writing import backups
from memark.store.writing.write_plan import Draft, FileStep, RecordStep, Steps, is_markdown
from memark.text import front_matter
from memark.text.ids import digest
from memark.text.memory import join, outline, split
from memark.text.parser import Document, parse, plain


@frozen
class Undone:
    applied: bool
    label: str
    """The name of the operation that is reversed."""
    plan: str
    reversed: int
    """The number of records and whole files that are changed back."""
    skipped: list[str]
    """The ids of the records that have changed since the operation, and so are left alone."""
    titles: list[str]
    """The titles of the first twenty memories that are changed back."""
    paths: list[str]
    """The files that are changed back as a whole, or whose front matter is."""


def undo(library: Library, apply: bool = False, plan: str | None = None) -> Undone:
    """Reverse the user's last operation. Repeat it to go further back."""
    with library.change("undo", undoable=False) as change:
        done = backups.listing(library.layout, "undo")
        if not done:
            raise MemarkError("nothing-to-undo", tr("There is nothing to undo."))
        latest = digest(done[-1])[:32]
        if plan not in (None, latest):
            raise MemarkError(
                "stale-plan",
                tr("Something else was done since the preview. Preview it again."),
            )
        originals, manifest = backups.load(done[-1])
        reversal = _Reversal(change, originals, manifest["results"], done[-1])
        reversal.plan(Steps.from_json(manifest["steps"]))
        # Staging replaces the steps that would erase a memory, so they are counted before it.
        titles, count = reversal.titles(), reversal.count()
        if apply:
            reversal.stage(repeatable=manifest.get("repeatable", False))
            change.afterwards.append(partial(backups.reclassify, library.layout, done[-1], "write"))
    files = [*(step.path for step in reversal.steps.files), *reversal.steps.headers]
    paths = [library.layout.absolute(path) for path in dict.fromkeys(files) if is_markdown(path)]
    return Undone(apply, manifest["label"], latest, count, reversal.skipped, titles, paths)


class _Reversal:
    def __init__(
        self,
        change: Change,
        originals: Mapping[str, bytes | None],
        results: Mapping[str, str | None],
        backup: str,
    ) -> None:
        self.steps = Steps()
        self.skipped: list[str] = []
        self._muted: list[str] = []
        """The team memories that are muted, or no longer muted."""
        self._change = change
        self._syncs = change.settings.sync_backend != "off"
        self._originals = originals
        self._backup = backup
        self._now = Draft(change.index.layout)
        self._untouched = {
            path for path, result in results.items() if _digest(self._now.data(path)) == result
        }
        self._old_texts: dict[str, str] = {}
        self._successors: dict[str, dict[str, str]] = {}

    def plan(self, done: Steps) -> None:
        records = list(done.records)
        for file_step in done.files:
            records += self._file(file_step, done)
        placed = {(step.id, step.target) for step in records if step.target}
        changed = {step.id for step in records if not self._is_unchanged(step, placed)}
        self.skipped = sorted(changed)
        for step in records:
            if step.id not in changed:
                self._record(step)
        for path, fields in done.headers.items():
            if (original := self._originals.get(path)) is not None and self._now.data(
                path
            ) is not None:
                old = front_matter.read(original)
                self.steps.headers[path] = {key: old.get(key) for key in fields}
            elif path in self._untouched:
                self.steps.vacated.append(path)
        for path in done.vacated:
            if path in self._untouched:
                self.steps.headers[path] = front_matter.read(self._originals[path] or b"")

    def count(self) -> int:
        whole_files = sum(is_markdown(step.path) for step in self.steps.files)
        return len({step.id for step in self.steps.records}) + whole_files + len(self._muted)

    def titles(self) -> list[str]:
        contents = {step.id: step.before or step.after or "" for step in self.steps.records}
        own = (outline(split(text)[1]).title for text in contents.values())
        muted = (entry.title for entry in map(self._change.index.in_effect, self._muted) if entry)
        return list(islice(chain(own, muted), SHOWN_TITLES))

    def stage(self, *, repeatable: bool) -> None:
        """Stage the steps. What the operation added goes to the trash, so that no text is lost.

        The exception is a `repeatable` operation while sync is off. With sync on, another device
        may have the memory, and only the trash tells it of a deletion.
        """
        change = self._change
        trashed = (self._syncs or not repeatable) and self._trash_instead_of_erasing()
        if not self.skipped:
            change.exact = {
                path: self._originals[path]
                for path in self._untouched
                if not (trashed and _is_trash(path))
            }
        change.direct = self.steps

    def _trash_instead_of_erasing(self) -> bool:
        change, trashed = self._change, False
        returning = {step.id for step in self.steps.records if step.target}
        steps, self.steps.records = self.steps.records, []
        for step in steps:
            entry = None if step.id in returning else change.index.get(step.id)
            if entry and entry.path == step.source and self._needs_trash(entry):
                change.put(shelve(change, last_known(entry), "trash"))
                trashed = True
            else:
                self.steps.records.append(step)
        for path in filter(is_markdown, (step.path for step in self.steps.files)):
            old = parse(self._originals[path] or b"")
            staying, unanchored = old.anchored, set(map(old.content, old.legacy))
            where = filters.having(path=path) & filters.FIRST_OF_ITS_ID & filters.UNSHADOWED
            for entry in change.index.select(where):
                is_kept = entry.id in staying or entry.content in unanchored
                if not is_kept and self._needs_trash(entry):
                    change.put_copy(shelve(change, last_known(entry), "trash"))
                    trashed = True
        return trashed

    def _needs_trash(self, entry: Entry) -> bool:
        """Text that the file gets back anyway, as after splitting a record, is not lost."""
        if entry.path not in self._old_texts:
            self._old_texts[entry.path] = f"\n{plain(self._originals.get(entry.path) or b'')}\n"
        returns = f"\n{entry.text}\n" in self._old_texts[entry.path]
        return entry.shelf != "trash" and (self._syncs or not returns)

    def _is_unchanged(self, step: RecordStep, placed: set[tuple[str, str]]) -> bool:
        if step.target and self._now.content(step.target, step.id) != step.after:
            return False
        outside = os.path.isabs(step.source or step.target or "")
        return outside or not self._is_elsewhere(step.id, placed)

    def _is_elsewhere(self, memory_id: str, placed: set[tuple[str, str]]) -> bool:
        """Whether the memory is now in a different file from the one that the operation left it in."""
        entry = self._change.index.get(memory_id)
        return entry is not None and (memory_id, entry.path) not in placed

    def _record(self, step: RecordStep) -> None:
        successor = self._successor(step.source, step.id) if step.source else None
        displaced = self._now.content(step.source, step.id) if step.source != step.target else None
        self.steps.records.append(
            RecordStep(
                step.id, step.target, step.after, step.source, step.before, displaced, successor
            )
        )

    def _successor(self, path: str, memory_id: str) -> str | None:
        """Return the first record that used to follow this one and is still in the file."""
        if path not in self._successors:
            present = self._now.document(path).anchored
            self._successors[path], following = {}, ""
            for record in reversed(parse(self._originals.get(path) or b"").records):
                self._successors[path][record.id or ""] = following
                following = record.id if record.id and record.id in present else following
        return self._successors[path].get(memory_id) or None

    def _file(self, step: FileStep, done: Steps) -> list[RecordStep]:
        """Plan to restore a whole file or, if it has changed since, return steps for its records."""
        if step.path not in self._originals:
            return []
        original = self._originals[step.path]
        if step.path in self._untouched and self._would_duplicate(step.path, done):
            self._untouched.remove(step.path)
        if step.path in self._untouched:
            text = None if original is None else original.decode()
            self.steps.files.append(FileStep(step.path, _digest(self._now.data(step.path)), text))
            self._muted += team_edits.muting_changed(step.path, original, self._now.data(step.path))
            return []
        if not is_markdown(step.path):
            return []
        old, new = parse(original or b""), parse((step.after or "").encode())
        if list(map(old.content, old.legacy)) != list(map(new.content, new.legacy)):
            raise backups.outdated(self._change.index.layout.absolute(step.path), self._backup)
        before, after = _contents(old), _contents(new)
        return [
            RecordStep(
                key,
                step.path if key in before else None,
                before.get(key),
                step.path if key in after else None,
                after.get(key),
            )
            for key in {**before, **after}
            if before.get(key) != after.get(key)
        ]

    def _would_duplicate(self, path: str, done: Steps) -> bool:
        if not is_markdown(path) or os.path.isabs(path):
            return False
        original = self._originals[path] or b""
        if conflict_copies.original_of(self._change.index.layout, path, original):
            return False  # the ids in a conflict copy do not count
        old = parse(original).anchored
        placed = {(step.id, step.target) for step in done.records if step.target}
        returning = old.keys() - self._now.document(path).anchored.keys()
        return any(self._is_elsewhere(key, placed) for key in returning)


def _contents(document: Document) -> dict[str, str]:
    return {
        record.id: join(*split(document.content(record)))
        for record in document.records
        if record.id
    }


def _is_trash(path: str) -> bool:
    place = None if os.path.isabs(path) else place_of(path)
    return place is not None and place.shelf == "trash"


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest(data)
