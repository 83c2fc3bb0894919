"""Showing a whole notes file to a model, and restoring in its rewrite what it could not see."""

from typing import Literal

from attrs import frozen

from memark.index import redacted
from memark.index.entry import Entry
from memark.library.agent import reads
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Place, path_of
from memark.text.conflicts import require_clean
from memark.text.ids import digest
from memark.text.memory import checked, join, split, tidy
from memark.text.parser import META_LINE, Document, Record, anchor_line, parse
from memark.text.safety import redaction
from memark.text.safety.escaping import escape

Scope = Literal["project", "global"]


@frozen
class Notes:
    path: str
    document: Document
    shown: list[Entry]

    @property
    def version(self) -> str:
        return digest(self.document.data)

    def for_model(self) -> str:
        """Return the anchors and the text, without `meta` lines, which can contain paths."""
        text = "\n\n".join(_block(entry.anchor, _as_shown(entry)) for entry in self.shown)
        if len(text) > reads.MAX_READ_CHARS:
            raise MemarkError(
                "too-long",
                tr(
                    "This file is too long to read at once. Search it, and revise individual memories."
                ),
            )
        return text

    def rewritten(self, text: str) -> str:
        """Return the complete file for the model's text. Raises for an anchor that was not shown."""
        new = parse(META_LINE.sub(b"", text.encode(errors="replace")))
        require_clean(new, tr("the new text"))
        shown = {entry.anchor: entry for entry in self.shown if entry.anchor}
        plain = {_as_shown(entry): entry for entry in self.shown if not entry.anchor}
        blocks = []
        for record in new.records:
            if record.id and record.id not in shown:
                raise MemarkError(
                    "unknown-id",
                    tr("{id} is not in this file. Remove its anchor from the text.", id=record.id),
                )
            given = tidy(new.content(record))
            old = shown[record.id] if record.id else plain.get(given)
            if old and given == _as_shown(old):
                content = old.content
            else:
                content = join(old.meta_line if old else "", checked(redaction.from_model(given)))
            blocks.append(_block(record.id, content))
        old_file = self.document
        unseen = [record for record in old_file.records if not self._was_shown(record)]
        # A block without an anchor must come first, or it would become part of the record above it.
        first = [old_file.content(record) for record in unseen if not record.id]
        last = [_block(record.id, old_file.content(record)) for record in unseen if record.id]
        head = old_file.data[: old_file.records[0].anchor_start if old_file.records else None]
        parts = [tidy(head.decode("utf-8-sig")), *first, *blocks, *last]
        return "\n\n".join(filter(None, parts)) + "\n"

    def _was_shown(self, record: Record) -> bool:
        if record.id:
            return any(entry.anchor == record.id for entry in self.shown)
        return any(entry.text == split(self.document.content(record))[1] for entry in self.shown)


def notes(library: Library, scope: Scope) -> Notes:
    """Read the global MEMORY.md, or the project's."""
    key = library.require_project().key if scope == "project" else None
    name = path_of(Place("notes", key, "MEMORY"))
    if (data := files.read(library.layout.absolute(name))) is None:
        raise MemarkError("not-found", tr("There is no file {path}.", path=name))
    document = parse(data)
    require_clean(document, name)
    shown = [entry for entry in reads.visible_in(library, name) if not entry.untrusted_tail]
    return Notes(library.layout.absolute(name), document, shown)


def _as_shown(entry: Entry) -> str:
    return tidy(escape(redacted.for_model(entry).text))


def _block(memory_id: str | None, content: str) -> str:
    return f"{anchor_line(memory_id)}\n{content}" if memory_id else content
