"""A key, a token or a password."""

from collections.abc import Iterator
from functools import lru_cache, partial

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.model import Diagnostic, File, Fix, Memories, Rule
from memark.index import redacted
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.text import front_matter
from memark.text.edits import Edit
from memark.text.parser import Document, Record
from memark.text.records import byte_offsets, record_meta
from memark.text.safety.invisible import strip_invisible
from memark.text.safety.redaction import texts_of
from memark.text.safety.secrets import Secret, find_secrets, is_secret_name


def check(file: File) -> Iterator[Diagnostic]:
    document = file.document
    yield from _in_folder_name(file)
    for record in file.blocks_for_models:
        for secret in _secrets(document.data[record.start : record.end]):
            if secret.dismissal not in record_meta(document, record).dismissed:
                start, end = record.start + secret.start, record.start + secret.end
                message = tr("This looks like a secret ({kind}).", kind=secret.kind)
                message += " " + _consequence(in_library=bool(file.source.place))
                fixes = partial(_fixes, document, record, start, end, secret.dismissal)
                yield Diagnostic(RULE.code, "warning", message, start, end, fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    message = tr("This memory seems to hold a secret.") + " " + _consequence(in_library=True)
    for entry in filter(redacted.has_secret, memories.entries):
        yield entry, Diagnostic(RULE.code, "warning", message)
    secret_folders = redacted.secret_folder_ids(memories.library.index)
    for entry in memories.entries:
        if redacted.is_in_secret_folder(entry, secret_folders):
            yield entry, _folder_name_warning()


def _in_folder_name(file: File) -> Iterator[Diagnostic]:
    place, data = file.source.place, file.document.data
    if place and place.kind == "folder":
        name = str(front_matter.read(data).get("name") or place.stem)
        if is_secret_name(name):
            start = data.find(name.encode(), 0, front_matter.body_start(data))
            span = (start, start + len(name.encode())) if start >= 0 else (0, 0)
            yield _folder_name_warning(*span)


def _folder_name_warning(start: int = 0, end: int = 0) -> Diagnostic:
    message = tr(
        "The folder's name seems to hold a secret. It is masked for models, and the folder's memories are not synced until you rename it."
    )
    return Diagnostic(RULE.code, "warning", message, start, end)


def _consequence(*, in_library: bool) -> str:
    if in_library:
        return tr("It is masked for models, and this memory is not synced.")
    return tr("Every agent that loads this file reads it.")


@lru_cache(maxsize=8192)
def _secrets(content: bytes) -> tuple[Secret, ...]:
    """The secrets in a record, with their offsets in bytes."""
    text = content.decode()
    found = find_secrets(text)
    at = byte_offsets(text, ((secret.start, secret.end) for secret in found))
    return tuple(secret._replace(start=at[secret.start], end=at[secret.end]) for secret in found)


def _fixes(document: Document, record: Record, start: int, end: int, dismissal: str) -> list[Fix]:
    return [
        Fix(tr("Remove the secret"), [Edit(start, end, "[removed]")]),
        *false_alarm(document, record, dismissal),
    ]


def _dismissals(_library: Library, entry: Entry) -> list[str]:
    texts = map(strip_invisible, texts_of(entry.text, meta_of(entry)))
    return [secret.dismissal for text in texts for secret in find_secrets(text)]


RULE = Rule(
    "secret",
    check,
    check_memories=check_memories,
    dismissals=_dismissals,
    blocks_team=True,
    per_record=True,
)
