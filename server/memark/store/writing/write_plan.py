"""The steps of a change, and the file writes that carry them out.

Steps say what should happen, not which bytes result. So after a crash they can be planned
again on the files as they then are.
"""

import sys
from collections import defaultdict
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from attrs import Factory, define

from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Layout
from memark.text import front_matter
from memark.text.conflicts import require_clean
from memark.text.edits import rewrite
from memark.text.git import merge_markers
from memark.text.ids import digest
from memark.text.memory import join, split
from memark.text.parser import MAX_FILE_BYTES, Document, Record, parse


class RecordStep(NamedTuple):
    """Create (no source), remove (no target), edit (both the same) or move one record."""

    id: str
    source: str | None
    before: str | None
    target: str | None
    after: str | None
    displaced: str | None = None
    """A shelved copy with the same id in the target file, which this record replaces."""
    successor: str | None = None
    """The id of the record to insert this one before. By default, it goes at the end."""


class FileStep(NamedTuple):
    """Replace a whole file that has the digest `before`. None means that there is no file."""

    path: str
    before: str | None
    after: str | None


@define
class Steps:
    """The steps run in the order of these fields, except that records are removed after `files`."""

    headers: dict[str, dict[str, Any]] = Factory(dict)
    """Front matter to set, creating the file if needed."""
    records: list[RecordStep] = Factory(list)
    files: list[FileStep] = Factory(list)
    vacated: list[str] = Factory(list)
    """Files to delete, if no record is left in them."""

    def __bool__(self) -> bool:
        return bool(self.headers or self.records or self.files or self.vacated)

    def to_json(self) -> dict[str, Any]:
        return {
            "headers": self.headers,
            "records": self.records,
            "files": self.files,
            "vacated": self.vacated,
        }

    @classmethod
    def from_json(cls, value: Mapping[str, Any]) -> "Steps":
        records = [RecordStep(*step) for step in value["records"]]
        return cls(
            value["headers"],
            records,
            [FileStep(*step) for step in value["files"]],
            value["vacated"],
        )


class Write(NamedTuple):
    path: str
    before: bytes | None
    after: bytes | None


class Draft:
    """The planned contents of the files, and the writes that produce them, destinations first.

    Nothing is written here. A step whose record or file has changed raises `stale`, except when
    `replaying`. The step is then merged with the hand edit, or skipped if the two conflict.
    """

    def __init__(self, layout: Layout, *, replaying: bool = False) -> None:
        self.writes: list[Write] = []
        self._layout = layout
        self._replaying = replaying
        self._opened: set[str] = set()
        self._data: dict[str, bytes | None] = {}
        self._parsed: dict[str, tuple[Document, dict[str, Record]]] = {}

    def plan(self, steps: Steps) -> "Draft":
        for path, fields in steps.headers.items():
            self._attempt(self._set_header, path, fields)
        puts: dict[str, dict[str, str | None]] = defaultdict(dict)
        drops: dict[str, dict[str, str | None]] = defaultdict(dict)
        for step in steps.records:
            self._attempt(self._plan_record, step, puts, drops)
        positions = {step.id: step.successor for step in steps.records if step.successor}
        for path, contents in puts.items():
            self._set(path, rewrite(self.document(path), contents, positions))
        for file_step in steps.files:
            self._attempt(self._replace, file_step)
        for path, contents in drops.items():
            self._set(path, rewrite(self.document(path), contents))
        for path in steps.vacated:
            if self.document(path).status == "clean" and not self.document(path).records:
                self._attempt(self._set, path, None)
        return self

    def end_with(self, exact: Mapping[str, bytes | None]) -> None:
        """Make the last write to each of these files write exactly the given bytes."""
        last = {write.path: position for position, write in enumerate(self.writes)}
        for path in exact.keys() & last.keys():
            self.writes[last[path]] = self.writes[last[path]]._replace(after=exact[path])
            self._data[path] = exact[path]
            self._parsed.pop(path, None)

    def data(self, path: str) -> bytes | None:
        if path not in self._data:
            limit = MAX_FILE_BYTES if is_markdown(path) else sys.maxsize
            self._data[path] = files.read(self._layout.absolute(path), limit)
        return self._data[path]

    def document(self, path: str) -> Document:
        if path not in self._parsed:
            document = parse(self.data(path) or b"")
            self._parsed[path] = document, document.anchored
        return self._parsed[path][0]

    def content(self, path: str | None, memory_id: str) -> str | None:
        """A record's `meta` line and text in the form that steps use, or None if it is absent."""
        if path is None:
            return None
        document = self.document(path)
        record = self._parsed[path][1].get(memory_id)
        return join(*split(document.content(record))) if record else None

    def _attempt(self, action: Callable[..., None], *arguments: Any) -> None:
        try:
            action(*arguments)
        except MemarkError as error:
            if not self._replaying:
                raise
            self._layout.errors.record(
                "journal",
                tr("Part of an interrupted change was left undone: {cause}", cause=error.message),
            )

    def _open(self, path: str | None) -> None:
        if path is not None and path not in self._opened:
            require_clean(self.document(path), self._layout.absolute(path))
            files.require_writable(self._layout.absolute(path))
            self._opened.add(path)

    def _plan_record(
        self,
        step: RecordStep,
        puts: dict[str, dict[str, str | None]],
        drops: dict[str, dict[str, str | None]],
    ) -> None:
        """Add a step's record to `puts` for its target file, and to `drops` for its source file."""
        self._open(step.source)
        self._open(step.target)
        at_source, at_target = (
            self.content(step.source, step.id),
            self.content(step.target, step.id),
        )
        after = step.after
        arrived = step.source != step.target and at_target is not None
        if not self._replaying:
            if at_source != step.before or (arrived and at_target != step.displaced):
                raise files.ChangedMeanwhileError(
                    self._layout.absolute(step.source or step.target or "")
                )
        elif at_source != step.before:
            if at_source is None or step.before is None:
                return
            after = _merge(step.before, at_source, step.after)
            if after is None:  # the hand edit wins, and the record stays where it is
                if arrived and at_target == step.after and step.target:
                    drops[step.target][step.id] = None
                return
            if arrived and at_target not in (step.after, step.displaced, after):
                return  # both copies were edited, so both are kept for the user
        elif arrived and at_target != step.displaced:
            after = at_target
        if step.target and after != at_target:
            puts[step.target][step.id] = after
        if step.source and step.source != step.target:
            drops[step.source][step.id] = None

    def _set_header(self, path: str, fields: Mapping[str, Any]) -> None:
        self._open(path)
        document = self.document(path)
        self._set(path, front_matter.update(document.data, fields, document.newline))

    def _replace(self, step: FileStep) -> None:
        current = self.data(step.path)
        after = None if step.after is None else step.after.encode()
        if current != after:
            if (None if current is None else digest(current)) != step.before:
                raise files.ChangedMeanwhileError(self._layout.absolute(step.path))
            self._set(step.path, after)

    def _set(self, path: str, data: bytes | None) -> None:
        before = self.data(path)
        data = data and data.removeprefix(front_matter.BOM)
        if data == before:
            return
        files.require_writable(self._layout.absolute(path))
        self._data[path] = data
        self._parsed.pop(path, None)
        # Git's markers may arrive from an older device, or return with an undo. They are reported.
        if data is not None and is_markdown(path) and not merge_markers.find(data):
            require_clean(self.document(path), self._layout.absolute(path))
        self.writes.append(Write(path, before, data))


def is_markdown(path: str) -> bool:
    """Steps also carry Memark's own state files, so that those change together with records."""
    return not path.startswith(".state/")


def _merge(base: str, edited: str, intended: str | None) -> str | None:
    """Merge a hand edit with a step. Return None if both changed the `meta` line or the text."""
    if intended is None:
        return None
    parts = []
    for old, theirs, ours in zip(split(base), split(edited), split(intended), strict=True):
        if old not in (theirs, ours) and theirs != ours:
            return None
        parts.append(ours if theirs == old else theirs)
    return join(*parts)
