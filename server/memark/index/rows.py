"""Turning a parsed file into rows of the `files` and `records` tables."""

import json
import math
import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from itertools import starmap
from operator import attrgetter
from typing import Any, NamedTuple

from memark.index.changes import signature
from memark.index.entry import Entry, File
from memark.index.fulltext import Terms, TermWriter, terms_of
from memark.index.schema import INSERTED_COLUMNS, META_COLUMNS, column_list
from memark.messages import MemarkError
from memark.store.layout import Place, implied_home
from memark.text import dates, front_matter
from memark.text.ids import digest, folder_id
from memark.text.language import strength
from memark.text.memory import outline, split
from memark.text.meta import Meta, read_line
from memark.text.parser import Document, Record, plain
from memark.text.safety import redaction
from memark.text.triggers import matching, validation
from memark.text.types import Home

_INSERT = f"""INSERT INTO records ({column_list(INSERTED_COLUMNS)})
    VALUES ({", ".join("?" * len(INSERTED_COLUMNS))})"""
_NULL = math.nan
"""SQLite stores NaN as NULL."""

_CONVERTERS: dict[str, Callable[[Any], object]] = {
    "plain": lambda value: value,
    "time": dates.seconds,
    "json": json.dumps,
}
_META_CONVERTERS = [_CONVERTERS[kind] for kind in META_COLUMNS.values()]
_meta_values = attrgetter(*META_COLUMNS)


def named_records(path: str, document: Document) -> Iterator[tuple[str, Record]]:
    """Each record with its id. A legacy block gets one from its file and its text."""
    repeats: Counter[str] = Counter()
    for record in document.records:
        if record.id:
            yield record.id, record
        else:
            text = document.content(record)
            yield block_id(path, text, repeats[text]), record
            repeats[text] += 1


def block_id(path: str, text: str, occurrence: int) -> str:
    return "blk_" + digest(f"{path}\0{occurrence}\0{text}")[:32]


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


class Batch(NamedTuple):
    """New records, ready to be inserted."""

    values: list[list[object]]
    terms: Terms

    @classmethod
    def of(cls, records: Sequence[tuple[Entry, Meta]]) -> "Batch":
        return cls(list(starmap(_values, records)), terms_of([entry for entry, _ in records]))

    def insert(self, db: sqlite3.Connection, terms: TermWriter) -> None:
        db.executemany(_INSERT, self.values)
        terms.add(self.terms, last_key(db))


def last_key(db: sqlite3.Connection) -> int:
    return int(db.execute("SELECT coalesce(max(key), 0) FROM records").fetchone()[0])


def _values(entry: Entry, meta: Meta) -> list[object]:
    """Python's sqlite3 looks for an adapter for each None and bool, which triples an insert's time."""
    values = [
        convert(value) if value else None
        for convert, value in zip(_META_CONVERTERS, _meta_values(meta), strict=True)
    ]
    values.append(json.dumps(matching.required_words(entry.when)) if entry.when_json else None)
    values += entry[1:]
    return [
        _NULL if value is None else 0 if value is False else 1 if value is True else value
        for value in values
    ]


def read_meta(line: str) -> tuple[Meta | None, Home | None]:
    """Gives no `Meta` for a broken line."""
    try:
        return read_line(line)
    except MemarkError:
        return None, None


def trusted_signature(info: os.stat_result) -> str:
    """Empty while a second edit could fall within the same tick of the file system's clock."""
    tick = 2.0 if info.st_mtime_ns % 1_000_000_000 == 0 else 0.02
    return "" if abs(time.time() - info.st_mtime) < tick else signature(info)


def file_of(
    path: str,
    place: Place,
    info: os.stat_result,
    file_signature: str,
    file_digest: str,
    document: Document,
) -> File:
    return File(
        path,
        file_signature,
        file_digest,
        len(document.data),
        info.st_mtime,
        document.status,
        bool(document.problems),
        *place[:4],
        *(_folder(place, document.data) if place.kind == "folder" else (None, None, None)),
    )


def home_of(place: Place, file: File) -> Home | None:
    home = implied_home(place)
    return home and home._replace(folder=file.folder)


def _folder(place: Place, data: bytes) -> tuple[str, str, float]:
    """A folder's id, name and order. A file that was made by hand needs none of them."""
    fields = front_matter.read(data)
    name, order = str(fields.get("name") or place.stem), fields.get("order")
    position = order if isinstance(order, int | float) and abs(order) < 1e15 else 0
    given = str(fields.get("id") or "")
    return given if given and given.isprintable() else folder_id(place.stem), name, float(position)
