"""Turning a parsed record into a row of the `records` table."""

import json
from collections.abc import Callable
from operator import attrgetter
from typing import Any

from memark.index.entry import Entry
from memark.index.schema import INSERTED_COLUMNS, META_COLUMNS, column_list
from memark.messages import MemarkError
from memark.store.layout import Place
from memark.text import dates
from memark.text.ids import digest
from memark.text.language import strength
from memark.text.memory import outline, split
from memark.text.meta import Meta, read_line
from memark.text.parser import Document, Record, plain
from memark.text.safety import redaction
from memark.text.triggers import matching, validation
from memark.text.types import Home

INSERT = f"""INSERT INTO records ({column_list(INSERTED_COLUMNS)})
    VALUES ({", ".join("?" * len(INSERTED_COLUMNS))})"""

_CONVERTERS: dict[str, Callable[[Any], object]] = {
    "plain": lambda value: value,
    "time": dates.seconds,
    "json": json.dumps,
}
_META_CONVERTERS = [_CONVERTERS[kind] for kind in META_COLUMNS.values()]
_meta_values = attrgetter(*META_COLUMNS)


def entry_of(
    record_id: str,
    path: str,
    place: Place,
    home: Home | None,
    document: Document,
    record: Record,
    modified: float,
) -> tuple[Entry, Meta]:
    """`home` is the one that the file implies, and `modified` is the file's time."""
    content = document.content(record)
    meta_line, text = split(content) if record.id else ("", content)
    tail = ""
    if record.trusted_end < record.end:
        tail_chars = len(plain(document.data[record.trusted_end : record.end]))
        trusted = text[: max(0, len(text) - tail_chars)].rstrip()
        text, tail = trusted, text[len(trusted) :]
    valid_meta, stored_home = read_meta(meta_line)
    meta = valid_meta or Meta()
    if place.shelf:
        home = stored_home or home
    title, _, body_at = outline(text or tail)
    level, reason = (meta.strength, None) if meta.strength else strength.infer(text, meta.tags)
    created = dates.seconds(meta.created) if meta.created else modified
    project, folder, folder_name, journal, day = home or Home()
    when = meta.when and validation.usable(meta.when)
    entry = Entry(
        key=0,
        id=record_id,
        anchor=record.id,
        path=path,
        line=record.anchor_line,
        shelf=place.shelf,
        has_home=home is not None,
        project=project,
        team=None,
        folder=folder,
        folder_name=folder_name,
        journal=journal,
        day=day,
        shadowed=False,
        invalid=valid_meta is None or not text,
        pinned=meta.pinned,
        enabled=meta.enabled,
        strength=level,
        reason=reason,
        guard=meta.guard if when.paths or when.commands else None,
        created=created,
        changed=dates.seconds(meta.updated) if meta.updated else created,
        digest=record.digest,
        text_digest=digest(text + tail),
        title=title,
        tags_json=json.dumps(meta.tags, ensure_ascii=False) if meta.tags else "[]",
        when_json=json.dumps(when) if when else None,
        body_at=body_at,
        meta_line=meta_line,
        text=text,
        untrusted_tail=tail,
        risks=redaction.assess(text, meta),
    )
    return entry, meta


def values_of(entry: Entry, meta: Meta) -> list[object]:
    """The values for `INSERT`."""
    values = [
        convert(value) if value else None
        for convert, value in zip(_META_CONVERTERS, _meta_values(meta), strict=True)
    ]
    values.append(json.dumps(matching.required_words(entry.when)) if entry.when_json else None)
    values += entry[1:]
    return values


def read_meta(line: str) -> tuple[Meta | None, Home | None]:
    """Gives no `Meta` for a broken line."""
    try:
        return read_line(line)
    except MemarkError:
        return None, None
