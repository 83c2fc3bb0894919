"""Reversing a person's last operation, record by record."""

from collections.abc import Mapping
from functools import partial

from attrs import frozen

from memark.library.change import Change
from memark.library.library import Library
from memark.library.lookup import editable
from memark.messages import MemarkError, tr
from memark.store import backups
from memark.store.steps import Draft, FileStep, RecordStep, Steps, is_markdown
from memark.text import front_matter
from memark.text.anchors import Document, parse
from memark.text.ids import digest
from memark.text.memory import join, split


@frozen
class Undone:
    applied: bool
    label: str
    """The operation that is reversed."""
    plan: str
    reversed: int
    """How many records, and files changed as a whole, go back."""
    skipped: list[str]
    """Records that have changed since, and stay as they are."""


def undo(library: Library, apply: bool = False, plan: str | None = None) -> Undone:
    """Reverse the last thing that a person did. Repeat it to go further back."""
    with library.change("undo", undoable=False) as change:
        done = backups.listing(library.layout, "undo")
        if not done:
            raise MemarkError("nothing-to-undo", tr("There is nothing to undo."))
        latest = digest(done[-1])[:32]
        if plan not in (None, latest):
            raise MemarkError(
                "stale-plan", tr("Something else was done since the preview. Preview it again.")
            )
        originals, manifest = backups.load(done[-1])
        reversal = _Reversal(change, originals, manifest["results"], done[-1])
        reversal.plan(Steps.from_json(manifest["steps"]))
        if apply:
            reversal.stage()
            change.afterwards.append(partial(backups.reclassify, library.layout, done[-1], "write"))
    whole_files = sum(is_markdown(step.path) for step in reversal.steps.files)
    count = len({step.id for step in reversal.steps.records}) + whole_files
    return Undone(apply, manifest["label"], latest, count, reversal.skipped)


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
        self._change = change
        self._originals = originals
        self._backup = backup
        self._now = Draft(change.index.layout)
        self._untouched = {
            path for path, result in results.items() if _digest(self._now.data(path)) == result
        }
        self._successors: dict[str, dict[str, str]] = {}

    def plan(self, done: Steps) -> None:
        records = list(done.records)
        for file_step in done.files:
            records += self._file(file_step)
        placed = {step.id for step in records if step.target}
        changed = {step.id for step in records if not self._is_as_left(step, placed)}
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

    def stage(self) -> None:
        change, planned = self._change, len(self.steps.records)
        if change.settings.sync_backend != "off":
            self._trash_instead_of_erasing()
        if not self.skipped and len(self.steps.records) == planned:
            change.exact = {path: self._originals[path] for path in self._untouched}
        change.direct = self.steps

    def _trash_instead_of_erasing(self) -> None:
        """Absence is never deletion to sync, so what other devices may hold goes to the trash."""
        returning = {step.id for step in self.steps.records if step.target}
        steps, self.steps.records = self.steps.records, []
        for step in steps:
            entry = None if step.id in returning else self._change.index.get(step.id)
            if entry and entry.path == step.source and entry.shelf != "trash":
                self._change.put(self._change.shelved(editable(self._change.index, entry), "trash"))
            else:
                self.steps.records.append(step)

    def _is_as_left(self, step: RecordStep, placed: set[str]) -> bool:
        if step.target:
            return self._now.content(step.target, step.id) == step.after
        # A removed record can return unless its id has turned up again by other means.
        return step.id in placed or self._change.index.get(step.id) is None

    def _record(self, step: RecordStep) -> None:
        successor = self._successor(step.source, step.id) if step.source else None
        displaced = self._now.content(step.source, step.id) if step.source != step.target else None
        self.steps.records.append(
            RecordStep(
                step.id, step.target, step.after, step.source, step.before, displaced, successor
            )
        )

    def _successor(self, path: str, memory_id: str) -> str | None:
        """The first record that used to follow this one and is still in the file."""
        if path not in self._successors:
            present = self._now.document(path).anchored
            self._successors[path], following = {}, ""
            for record in reversed(parse(self._originals.get(path) or b"").records):
                self._successors[path][record.id or ""] = following
                following = record.id if record.id and record.id in present else following
        return self._successors[path].get(memory_id) or None

    def _file(self, step: FileStep) -> list[RecordStep]:
        """Put a whole file back or, if it has changed since, say what happened to its records."""
        if step.path not in self._originals:
            return []
        original = self._originals[step.path]
        if step.path in self._untouched:
            self.steps.files.append(
                FileStep(
                    step.path,
                    _digest(self._now.data(step.path)),
                    None if original is None else original.decode(),
                )
            )
            return []
        if not is_markdown(step.path):
            return []
        old, new = parse(original or b""), parse((step.after or "").encode())
        if list(map(old.content, old.legacy)) != list(map(new.content, new.legacy)):
            raise MemarkError(
                "stale",
                tr(
                    "{path} has changed since, so it cannot be put back. Its old text is in {backup}.",
                    path=self._change.index.layout.absolute(step.path),
                    backup=self._backup,
                ),
            )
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


def _contents(document: Document) -> dict[str, str]:
    return {
        record.id: join(*split(document.content(record)))
        for record in document.records
        if record.id
    }


def _digest(data: bytes | None) -> str | None:
    return None if data is None else digest(data)
