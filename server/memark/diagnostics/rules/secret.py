"""Keys, tokens and passwords."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.diagnostics.fixes import byte_offsets, false_alarm
from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import Document, Record
from memark.text.records import record_meta
from memark.text.safety.secrets import Secret, find_secrets


def check(document: Document, *, in_library: bool) -> Iterator[Finding]:
    for record in document.records:
        for secret in _secrets(document.data[record.start : record.end]):
            if secret.dismissal not in record_meta(document, record).dismissed:
                start, end = record.start + secret.start, record.start + secret.end
                message = (
                    tr("This looks like a secret ({kind}).", kind=secret.kind)
                    + " "
                    + (
                        consequence()
                        if in_library
                        else tr("Every agent that loads this file reads it.")
                    )
                )
                yield Finding(
                    "secret",
                    "warning",
                    start,
                    end,
                    message,
                    partial(_fixes, document, record, start, end, secret.dismissal),
                )


def consequence() -> str:
    return tr("It is masked for models, and this memory is not synced.")


@lru_cache(maxsize=8192)
def _secrets(content: bytes) -> tuple[Secret, ...]:
    """With offsets in bytes."""
    text = content.decode()
    found = find_secrets(text)
    at = byte_offsets(text, (each[:2] for each in found))
    return tuple(each._replace(start=at[each.start], end=at[each.end]) for each in found)


def _fixes(document: Document, record: Record, start: int, end: int, dismissal: str) -> list[Fix]:
    return [
        Fix(tr("Remove the secret"), [Edit(start, end, "[removed]")]),
        *false_alarm(document, record, dismissal),
    ]
