"""An imported memory that names its files only in words, and so is sent in every session."""

from collections.abc import Iterator
from functools import partial

from memark.diagnostics.fixes import false_alarm, set_fields
from memark.diagnostics.model import Diagnostic, File, Fix, Memories, Rule
from memark.index.entry import Entry
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.text import applies_to
from memark.text.edits import Edit
from memark.text.memory import split
from memark.text.meta import Meta
from memark.text.parser import Document, Record
from memark.text.records import record_meta
from memark.text.triggers.conversion import converted, offered_paths


def check(file: File) -> Iterator[Diagnostic]:
    document, place = file.document, file.source.place
    for record in document.anchored.values() if place and place.shelf in (None, "inbox") else ():
        content = document.data[record.start : record.end].rstrip()
        if not content.endswith(b"`"):
            continue
        if _is_offered(split(document.content(record))[1], record_meta(document, record)):
            start, end = record.start + content.rfind(b"\n") + 1, record.start + len(content)
            fixes = partial(_fixes, document, record, start, end)
            yield Diagnostic(RULE.code, "info", _message(), start, end, fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry in memories.entries:
        is_candidate = entry.shelf in (None, "inbox") and applies_to.paths_in(entry.text)
        if is_candidate and _is_offered(entry.text, meta_of(entry)):
            yield entry, Diagnostic(RULE.code, "info", _message())


def _is_offered(text: str, meta: Meta) -> bool:
    return RULE.code not in meta.dismissed and bool(offered_paths(text, meta))


def _message() -> str:
    return tr("With these paths as triggers, an agent would get this memory when it works on them.")


def _fixes(document: Document, record: Record, start: int, end: int) -> list[Fix]:
    _, meta = converted(split(document.content(record))[1], record_meta(document, record))
    fields = {name: getattr(meta, name) for name in ("when", "origin_digest", "origin_paths")}
    (fix,) = set_fields(document, record, tr("Use these paths as triggers"), **fields)
    text_end = record.start + len(document.data[record.start : start].rstrip(b"\r\n"))
    fix.edits.append(Edit(text_end, end, ""))
    return [fix, *false_alarm(document, record, RULE.code)]


RULE: Rule = Rule(
    "missing-trigger",
    check,
    check_memories=check_memories,
    dismissals=lambda *_: [RULE.code],
    per_record=True,
)
