"""Characters that a reviewer cannot see but a model reads."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.model import Diagnostic, File, Fix, Memories, Rule
from memark.index import redacted
from memark.index.entry import Entry
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.memory import escape_reserved, split
from memark.text.parser import Document, Record
from memark.text.records import byte_offsets, record_meta
from memark.text.safety.invisible import find_invisible, spell_out, strip_invisible
from memark.text.safety.redaction import texts_of

_SHOWN_PER_RECORD = 20
_SHOWN_CHARS = 200


def check(file: File) -> Iterator[Diagnostic]:
    """In a team file it cannot be dismissed, or a pull request could vouch for its own hidden text."""
    document, is_team = file.document, bool(file.source.team)
    for record in file.blocks_for_models:
        runs = _runs(document.data[record.start : record.end])
        if runs and (is_team or RULE.code not in record_meta(document, record).dismissed):
            fixes, at = partial(_fixes, document, record, is_team=is_team), record.start
            for start, end, text in runs:
                yield Diagnostic(RULE.code, "warning", _message(text), at + start, at + end, fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry in filter(redacted.has_hidden_text, memories.entries):
        text = "\n".join(texts_of(entry.text, meta_of(entry)))
        spelled = " ".join(spell_out(text[start:end]) for start, end in find_invisible(text))
        yield entry, Diagnostic(RULE.code, "warning", _message(spelled[:_SHOWN_CHARS]))


def _message(spelled: str) -> str:
    return tr("There is invisible text here: {text}", text=spelled)


@lru_cache(maxsize=8192)
def _runs(content: bytes) -> tuple[tuple[int, int, str], ...]:
    """The byte range of each run of invisible characters, and the run spelled out."""
    text = content.decode()
    found = find_invisible(text)[:_SHOWN_PER_RECORD]
    at = byte_offsets(text, found)
    return tuple(
        (at[start], at[end], spell_out(text[start:end][:_SHOWN_CHARS])) for start, end in found
    )


def _fixes(document: Document, record: Record, *, is_team: bool) -> list[Fix]:
    text = document.data[record.start : record.end].decode()
    own_meta = split(text)[0] if record.id else None
    # Removing the characters must not join the text around them into an anchor or a `meta` line.
    visible = "\n".join(
        new if old in (new, own_meta) else escape_reserved(new)
        for old, new in zip(text.split("\n"), strip_invisible(text).split("\n"), strict=True)
    )
    start = record.start if visible.encode().strip() else record.anchor_start
    return [
        Fix(tr("Remove the invisible text from this memory"), [Edit(start, record.end, visible)]),
        *([] if is_team else false_alarm(document, record, RULE.code)),
    ]


RULE: Rule = Rule(
    "hidden-text",
    check,
    check_memories=check_memories,
    dismissals=lambda _, entry: [] if entry.team else [RULE.code],
    blocks_team=True,
    per_record=True,
)
