"""Bringing the index in line with the files that have changed, touching only changed records."""

import json
import os
import sqlite3
from collections import defaultdict
from collections.abc import Generator, Iterator, Mapping
from contextlib import closing, suppress

from memark.index import rows, workers
from memark.index.changes import Changes, signature
from memark.index.entry import Entry, File
from memark.index.fulltext import TermWriter
from memark.index.history import HistoryWriter, Writer
from memark.index.old_versions import OldVersions
from memark.index.schema import ENTRY_COLUMNS
from memark.index.team.copies import link_copies
from memark.index.truncation import Truncation, readable_part
from memark.store import files
from memark.store.conflict_copies import original_of, originals_by_name, place_of_copy
from memark.store.layout import Layout, Place, place_of
from memark.text import dates, front_matter
from memark.text.ids import digest
from memark.text.meta import Meta
from memark.text.parser import Document, Problem, parse
from memark.text.types import SHELVES

_INSERT_FILE = f"INSERT OR REPLACE INTO files VALUES ({', '.join('?' * len(File._fields))})"


class Indexer:
    """One pass inside the caller's transaction: run `update_all`, and then call `finish`.

    `parsed` holds the documents that the caller has already parsed, by path. Unless `writer` is
    `hand`, Memark has just written the files, so whatever they have lost was removed on purpose.
    """

    def __init__(
        self,
        db: sqlite3.Connection,
        layout: Layout,
        parsed: Mapping[str, Document],
        *,
        writer: Writer,
    ) -> None:
        self._db = db
        self._layout = layout
        self._parsed = parsed
        self._last_old_key = rows.last_key(db)
        self._writer = writer
        self._own_write = writer != "hand"
        self._last_old_vanished = db.execute(
            "SELECT coalesce(max(rowid), 0) FROM vanished"
        ).fetchone()[0]
        self._damaged: list[str] = []
        """The files that this pass found to be gone, empty or cut off."""
        self._changed = False
        self._terms = TermWriter(db)

    def update_all(self, changed: Changes) -> Iterator[int]:
        """Index each file again, or remove one that is gone. Yields the number of files so far."""
        paths = sorted(changed)
        is_first = not (self._last_old_key or self._last_old_vanished)
        results: Generator[workers.Prepared | None, None, None] = (None for _ in paths)
        if is_first and workers.are_worthwhile(changed):
            results = workers.prepared(self._layout, paths)
        with closing(results):
            for number, (path, early) in enumerate(zip(paths, results, strict=True), 1):
                self._update(path, changed[path], early)
                yield number

    def _update(
        self, path: str, info: os.stat_result | None, early: workers.Prepared | None
    ) -> None:
        if early and info and not self._is_known(path) and early.file.signature == signature(info):
            self._db.execute(_INSERT_FILE, early.file)
            early.batch.insert(self._db, self._terms)
            self._changed = True
        elif info and (place := place_of(path) or place_of_copy(path)):
            self._index_file(path, place, info)
        else:
            self._remove_file(path)
        self._recheck_copies(path)

    def _is_known(self, path: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM files WHERE path = ?", [path]).fetchone())

    def _recheck_copies(self, path: str) -> None:
        """Whether "ops 2.md" is a conflict copy depends on "ops.md" too."""
        query = "SELECT path FROM files WHERE path > ?1 AND path < ?1 || '.'"
        for (other,) in self._db.execute(query, [path[:-3]]).fetchall():
            if (place := place_of(other)) and path in originals_by_name(other):
                with suppress(OSError):  # the next refresh notices a file that is gone
                    self._index_file(other, place, os.stat(self._layout.absolute(other)))

    def _remove_file(self, path: str) -> None:
        if self._layout.is_out_of_reach(path):
            # As for an unreadable file, the records wait in `vanished` until it can be read again.
            query = """UPDATE files SET signature = '', digest = '', status = 'conflict',
                has_problems = 1 WHERE path = ? AND digest != '' """
            if not self._db.execute(query, [path]).rowcount:
                return
        else:
            self._note_missing(path)
            self._db.execute("DELETE FROM files WHERE path = ?", [path])
        self._drop(self._db.execute("SELECT key FROM records WHERE path = ?", [path]).fetchall())
        self._changed = True

    def finish(self) -> None:
        if self._changed:
            self._terms.finish()
            old = OldVersions(self._db, self._layout, self._last_old_key, self._last_old_vanished)
            if self._own_write:
                old.note_own_write()
            else:
                old.check_edits()
            self._date_new_records()
            self._rank_copies()
            HistoryWriter(self._db, self._last_old_key, self._writer).record()
            self._forget_reappeared()
            link_copies(self._db)
            self._db.execute("UPDATE state SET revision = revision + 1")

    def _index_file(self, path: str, place: Place, info: os.stat_result) -> None:
        trusted_signature = rows.trusted_signature(info)
        try:
            data, readable = files.read(self._layout.absolute(path)) or b"", True
        except OSError as error:
            self._layout.report_unreadable(path, error)
            data, readable = b"", False
        file_digest = digest(data) if readable else ""
        old = self._db.execute(
            "SELECT digest, folder, kind FROM files WHERE path = ?", [path]
        ).fetchone()
        if original_of(self._layout, path, data):
            place = place._replace(kind="copy")
        if old and (old[0], old[2]) == (file_digest, place.kind):
            self._db.execute(
                "UPDATE files SET signature = ? WHERE path = ?", [trusted_signature, path]
            )
            return

        document = self._parsed.get(path)
        if not readable:
            document = Document(data, "conflict", (), (Problem("unreadable", 1, 0, 0),))
        elif place.kind == "copy":
            document = Document(data, "conflict", (), (Problem("conflict-copy", 1, 0, 0),))
        elif document is None or document.data != data or document.legacy:
            single = place.kind == "reflection"
            document = readable_part(self._db, path, parse(data, single=single), single=single)
        # After a crash, some file systems leave a file at its old size but full of NUL bytes.
        if readable and not data.removeprefix(front_matter.BOM).strip(b"\0 \t\r\n"):
            self._note_missing(path)
        file = rows.file_of(path, place, info, trusted_signature, file_digest, document)
        self._db.execute(_INSERT_FILE, file)
        self._index_records(file, place, document, refiled=bool(old) and old[1] != file.folder)
        self._changed = True

    def _index_records(
        self, file: File, place: Place, document: Document, *, refiled: bool
    ) -> None:
        """Keep the rows of unchanged records. `refiled` means that the file's folder id changed."""
        stored: dict[tuple[str, str], list[tuple[int, int]]] = defaultdict(list)
        query = "SELECT key, line, id, digest, untrusted_tail != '' FROM records WHERE path = ?"
        for key, line, stored_id, record_digest, has_tail in self._db.execute(query, [file.path]):
            stored[stored_id, "" if refiled or has_tail else record_digest].append((key, line))
        home = rows.home_of(place, file)
        added: list[tuple[Entry, Meta]] = []
        shifted = []
        for name, record in rows.named_records(file.path, document):
            same = stored.get((name, record.digest)) if record.trusted_end == record.end else None
            if same:
                key, line = same.pop()
                if line != record.anchor_line:
                    shifted.append((record.anchor_line, key))
            else:
                added.append(
                    rows.entry_of(name, file.path, place, home, document, record, file.modified)
                )
        self._drop([(key,) for left_over in stored.values() for key, _ in left_over])
        self._db.executemany("UPDATE records SET line = ? WHERE key = ?", shifted)
        truncation = Truncation(self._db, file.path, document, is_edit=not self._own_write)
        added = [(truncation.checked(entry), meta) for entry, meta in added]
        if truncation.found:
            self._damaged.append(file.path)
        rows.Batch.of(added).insert(self._db, self._terms)

    def _note_missing(self, path: str) -> None:
        """The file's records are about to vanish. They keep the folder's name, which only it held."""
        self._damaged.append(path)
        self._db.execute("INSERT OR IGNORE INTO missing VALUES (?)", [path])
        self._db.execute(
            """UPDATE records SET folder_name = (SELECT folder_name FROM files WHERE path = :path)
            WHERE path = :path AND shelf IS NULL""",
            {"path": path},
        )

    def _drop(self, keys: list[tuple[int]]) -> None:
        self._db.executemany(
            f"INSERT INTO vanished SELECT {ENTRY_COLUMNS} FROM records WHERE key = ?", keys
        )
        self._db.executemany("DELETE FROM records WHERE key = ?", keys)
        self._db.executemany("DELETE FROM similar WHERE key = ?", keys)
        self._terms.drop([key for (key,) in keys])

    def _date_new_records(self) -> None:
        """Keep the dates of a record that came back, and give a hand edit its file's time."""
        pairs = self._db.execute(
            """SELECT new.key, new.meta_line, new.changed, new.text_digest = old.text_digest,
                old.meta_line, old.created, old.changed, files.modified
            FROM vanished AS old CROSS JOIN records AS new USING (id) JOIN files ON files.path = new.path
            WHERE new.key > ? ORDER BY old.shadowed DESC, old.key""",
            [self._last_old_key],
        ).fetchall()
        for key, line, changed, same_text, old_line, old_created, old_changed, modified in pairs:
            meta = rows.read_meta(line)[0] or Meta()
            old = meta if old_line == line else rows.read_meta(old_line)[0] or Meta()
            if meta.updated == old.updated:
                changed = old_changed if same_text else modified
            created = dates.seconds(meta.created) if meta.created else old_created
            self._db.execute(
                "UPDATE records SET created = ?, changed = ? WHERE key = ?", [created, changed, key]
            )

    def _rank_copies(self) -> None:
        """Of an id's copies, a live one counts first, then the inbox's, the archive's and the trash's."""
        anchors = self._db.execute(
            """SELECT anchor FROM records AS new WHERE key > ? AND EXISTS
                (SELECT 1 FROM records WHERE anchor = new.anchor AND key != new.key)
            UNION SELECT anchor FROM vanished AS old WHERE EXISTS
                (SELECT 1 FROM records WHERE anchor = old.anchor AND (shadowed OR id != anchor))""",
            [self._last_old_key],
        ).fetchall()
        for (anchor,) in anchors:
            copies = self._db.execute(
                "SELECT shelf, path, key FROM records WHERE anchor = ? ORDER BY path, line",
                [anchor],
            ).fetchall()
            copies.sort(key=lambda copy: (None, *SHELVES).index(copy[0]))
            for rank, (shelf, path, key) in enumerate(copies):
                name = rows.block_id(path, anchor, rank) if rank and not shelf else anchor
                self._db.execute(
                    "UPDATE records SET id = ?, shadowed = ? WHERE key = ?",
                    [name, bool(rank and shelf), key],
                )

    def _forget_reappeared(self) -> None:
        """Keep only the vanished records that would be lost. Deleting from the trash is deliberate."""
        self._db.execute(
            """DELETE FROM vanished WHERE shelf = 'trash' OR shadowed OR EXISTS (
                SELECT 1 FROM records WHERE records.anchor = vanished.anchor AND (
                    records.text_digest = vanished.text_digest
                    OR (records.shelf IS NULL OR records.shelf IS vanished.shelf)
                        AND (records.text != '' OR vanished.path NOT IN missing)))
            OR EXISTS (SELECT 1 FROM records WHERE records.id = vanished.id
                AND records.text_digest = vanished.text_digest AND records.team IS NULL)"""
        )
        # Undoing a migration removes anchors and nothing else, and leaves the text as legacy blocks.
        self._db.execute(
            """DELETE FROM vanished WHERE meta_line = '' AND (path, text_digest) IN (
                SELECT path, text_digest FROM records WHERE key > ? AND anchor IS NULL)""",
            [self._last_old_key],
        )
        # A legacy block has no id that would tell an edit from a deletion, so it is kept only if
        # its whole file is damaged.
        self._db.execute(
            """DELETE FROM vanished WHERE anchor IS NULL AND (
                text = '' OR rowid > ? AND path NOT IN (SELECT value FROM json_each(?))
                OR text_digest IN (SELECT text_digest FROM records WHERE team IS NULL))""",
            [self._last_old_vanished, json.dumps([] if self._own_write else self._damaged)],
        )
        self._db.execute("DELETE FROM missing WHERE path NOT IN (SELECT path FROM vanished)")
