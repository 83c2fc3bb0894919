"""Bringing the index in line with the files that have changed, touching only changed records."""

import json
import os
import time
from collections import Counter, defaultdict
from collections.abc import Mapping
from typing import TYPE_CHECKING

from memark.index.connection import signature
from memark.index.entry import Entry
from memark.index.fulltext import TermWriter
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Place, implied_home, place_of
from memark.text import dates, front_matter
from memark.text.ids import digest, folder_id
from memark.text.language import strength
from memark.text.memory import outline, split
from memark.text.meta import Meta, read_line
from memark.text.parser import Document, Problem, Record, parse, plain
from memark.text.safety import redaction
from memark.text.types import SHELVES, Home

if TYPE_CHECKING:
    from memark.index.connection import Index

_MANY_FILES = 8
_INSERT = f"INSERT INTO records VALUES (NULL{', ?' * (len(Entry._fields) - 1)})"


class Scan:
    """One pass, inside the caller's transaction."""

    def __init__(self, index: "Index", parsed: Mapping[str, Document]) -> None:
        self._index = index
        self._db = index.db
        self._parsed = parsed
        self._last_key = int(
            self._db.execute("SELECT coalesce(max(key), 0) FROM records").fetchone()[0]
        )
        self._changed = False
        self._terms = TermWriter(self._db)

    def run(self, changes: Mapping[str, os.stat_result | None]) -> None:
        if is_bulk := len(changes) > _MANY_FILES:
            self._index.keep_pages(True)
        for done, (path, info) in enumerate(sorted(changes.items())):
            if is_bulk:
                self._index.progress(tr("Indexing"), done + 1, len(changes))
            if info and (place := place_of(path)):
                self._file(path, place, info)
            else:
                self._note_missing(path)
                self._drop(
                    self._db.execute("SELECT key FROM records WHERE path = ?", [path]).fetchall()
                )
                self._db.execute("DELETE FROM files WHERE path = ?", [path])
                self._changed = True
        if self._changed:
            self._terms.finish()
            self._date_new_records()
            self._rank_copies()
            self._forget_reappeared()
            self._index.forget(())
            self._db.execute("UPDATE state SET revision = revision + 1")
        if is_bulk:
            self._index.keep_pages(False)

    def _file(self, path: str, place: Place, info: os.stat_result) -> None:
        # An edit within the same tick of the file system's clock would leave the stat as it is.
        tick = 2.0 if info.st_mtime_ns % 1_000_000_000 == 0 else 0.02
        trusted = "" if abs(time.time() - info.st_mtime) < tick else signature(info)
        try:
            data, readable = files.read(self._index.layout.absolute(path)) or b"", True
        except OSError as error:
            self._index.layout.errors.record_once("index", f"{path}: {error.strerror}")
            data, readable = b"", False
        file_digest = digest(data) if readable else ""
        known = self._db.execute(
            "SELECT digest, folder FROM files WHERE path = ?", [path]
        ).fetchone()
        if known and known[0] == file_digest:
            self._db.execute("UPDATE files SET signature = ? WHERE path = ?", [trusted, path])
            return

        document = self._parsed.get(path)
        if not readable:
            document = Document(data, "conflict", (), (Problem("unreadable", 1, 0, 0),))
        elif document is None or document.data != data or document.legacy:
            document = parse(data, single=place.kind == "reflection")
        if readable and not data.strip():
            self._note_missing(path)
        folder = _folder(place, data) if place.kind == "folder" else (None, None, None)
        self._db.execute(
            "INSERT OR REPLACE INTO files VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            [
                path,
                trusted,
                file_digest,
                len(data),
                info.st_mtime,
                document.status,
                not document.problems,
                *place[:4],
                *folder,
            ],
        )
        home = implied_home(place)
        refiled = bool(known) and known[1] != folder[0]
        self._records(
            path,
            place,
            home and home._replace(folder=folder[0]),
            document,
            info.st_mtime,
            refiled=refiled,
        )
        self._changed = True

    def _records(
        self,
        path: str,
        place: Place,
        home: Home | None,
        document: Document,
        modified: float,
        *,
        refiled: bool,
    ) -> None:
        stored: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        query = "SELECT key, line, id, digest, withheld != '' FROM records WHERE path = ?"
        for key, line, stored_id, record_digest, withheld in self._db.execute(query, [path]):
            stored[stored_id, "" if refiled or withheld else record_digest].append((key, line))
        added, shifted = [], []
        twins: Counter[str] = Counter()
        for record in document.records:
            name = record.id
            if name is None:
                text = document.content(record)
                name = _block_id(path, text, twins[text])
                twins[text] += 1
            same = stored.get((name, record.digest)) if record.trusted_end == record.end else None
            if same:
                key, line = same.pop()
                if line != record.anchor_line:
                    shifted.append((record.anchor_line, key))
            else:
                added.append(_entry(name, path, place, home, document, record, modified))
        self._drop([(key,) for rows in stored.values() for key, _ in rows])
        self._db.executemany("UPDATE records SET line = ? WHERE key = ?", shifted)
        self._db.executemany(_INSERT, (entry[1:] for entry in added))
        last_key = self._db.execute("SELECT max(key) FROM records").fetchone()[0]
        self._terms.add(added, last_key)

    def _note_missing(self, path: str) -> None:
        """Its records are about to vanish. They take their folder's name, which only the file knew."""
        self._db.execute("INSERT OR IGNORE INTO missing VALUES (?)", [path])
        self._db.execute(
            """UPDATE records SET folder_name = (SELECT folder_name FROM files WHERE path = :path)
            WHERE path = :path AND shelf IS NULL""",
            {"path": path},
        )

    def _drop(self, keys: list[tuple[int]]) -> None:
        self._db.executemany("INSERT INTO vanished SELECT * FROM records WHERE key = ?", keys)
        self._db.executemany("DELETE FROM records WHERE key = ?", keys)
        self._db.executemany("DELETE FROM alike WHERE key = ?", keys)
        self._terms.drop([key for (key,) in keys])

    def _date_new_records(self) -> None:
        """Keep the dates of a record that came back, and date a hand edit by its file."""
        pairs = self._db.execute(
            """SELECT new.key, new.meta_line, new.changed, new.text_digest = old.text_digest,
                old.meta_line, old.created, old.changed, files.modified
            FROM vanished AS old CROSS JOIN records AS new USING (id) JOIN files ON files.path = new.path
            WHERE new.key > ? ORDER BY old.hidden DESC, old.key""",
            [self._last_key],
        ).fetchall()
        for key, line, changed, same_text, old_line, old_created, old_changed, modified in pairs:
            meta = _meta(line)[0] or Meta()
            old = _meta(old_line)[0] if '"updated"' in old_line else None
            if meta.updated == (old and old.updated):
                changed = old_changed if same_text else modified
            created = dates.seconds(meta.created) if meta.created else old_created
            self._db.execute(
                "UPDATE records SET created = ?, changed = ? WHERE key = ?", [created, changed, key]
            )

    def _rank_copies(self) -> None:
        """Of the copies of an id, a live one counts before the inbox's, the archive's and the trash's."""
        anchors = self._db.execute(
            """SELECT anchor FROM records AS new WHERE key > ? AND EXISTS
                (SELECT 1 FROM records WHERE anchor = new.anchor AND key != new.key)
            UNION SELECT anchor FROM vanished AS old WHERE EXISTS
                (SELECT 1 FROM records WHERE anchor = old.anchor AND (hidden OR id != anchor))""",
            [self._last_key],
        ).fetchall()
        for (anchor,) in anchors:
            copies = self._index.select("anchor = ? ORDER BY path, line", [anchor])
            copies.sort(key=lambda copy: (None, *SHELVES).index(copy.shelf))
            for rank, copy in enumerate(copies):
                name = _block_id(copy.path, anchor, rank) if rank and not copy.shelf else anchor
                self._db.execute(
                    "UPDATE records SET id = ?, hidden = ? WHERE key = ?",
                    [name, bool(rank and copy.shelf), copy.key],
                )

    def _forget_reappeared(self) -> None:
        """Keep only what would otherwise be lost. Deleting from the trash by hand is meant."""
        self._db.execute(
            """DELETE FROM vanished WHERE anchor IS NULL OR shelf = 'trash' OR hidden OR EXISTS (
                SELECT 1 FROM records WHERE records.anchor = vanished.anchor AND (
                    records.shelf IS NULL OR records.shelf IS vanished.shelf
                    OR records.text_digest = vanished.text_digest))"""
        )


def _entry(
    name: str,
    path: str,
    place: Place,
    home: Home | None,
    document: Document,
    record: Record,
    modified: float,
) -> Entry:
    content = document.content(record)
    line, text = split(content) if record.id else ("", content)
    withheld = ""
    if record.trusted_end < record.end:
        doubtful = len(plain(document.data[record.trusted_end : record.end]))
        trusted = text[: max(0, len(text) - doubtful)].rstrip()
        text, withheld = trusted, text[len(trusted) :]
    read, stored_home = _meta(line)
    meta = read or Meta()
    if place.shelf:
        home = stored_home or home
    title, _, body_at = outline(text or withheld)
    chosen = (meta.strength, None) if meta.strength else strength.infer(text, meta.tags)
    created = dates.seconds(meta.created) if meta.created else modified
    return Entry(
        0, name, record.id, path, record.anchor_line, place.shelf, home is not None, *(home or Home()),
        False, read is None or not text, meta.pinned, meta.enabled, chosen[0], chosen[1],
        created, dates.seconds(meta.updated) if meta.updated else created,
        record.digest, digest(text + withheld),
        title, json.dumps(meta.tags, ensure_ascii=False) if meta.tags else "[]", body_at, line, text, withheld,
        redaction.assess(text, meta),
    )  # fmt: skip


def _meta(line: str) -> tuple[Meta | None, Home | None]:
    try:
        return read_line(line)
    except MemarkError:
        return None, None


def _folder(place: Place, data: bytes) -> tuple[str, str, float]:
    """A folder's id, name and order. A file made by hand needs none of them."""
    fields = front_matter.read(data)
    name, order = str(fields.get("name") or place.stem), fields.get("order")
    position = order if isinstance(order, int | float) and abs(order) < 1e15 else 0
    given = str(fields.get("id") or "")
    return given if given and given.isprintable() else folder_id(place.stem), name, float(position)


def _block_id(path: str, text: str, occurrence: int) -> str:
    return "blk_" + digest(f"{path}\0{occurrence}\0{text}")[:32]
