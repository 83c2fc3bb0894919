"""Telling a file that was cut off inside a record from one that the user has shortened.

A full disk, a crash or a half-finished download can turn "Never deploy on Friday unless the CTO
agrees" into "Never deploy on Friday". What is left still parses, so only the index, which has the
record's earlier text, can notice.
"""

import codecs
import sqlite3
from collections import defaultdict

from memark.index.entry import Entry
from memark.index.schema import ENTRY_COLUMNS
from memark.text.ids import new_id
from memark.text.parser import Document, parse


def without_torn_end(data: bytes) -> bytes:
    """The data without the NUL bytes or the part of a character that a cut can leave at its end."""
    data = data.rstrip(b"\0")
    decoder = codecs.getincrementaldecoder("utf-8")("ignore")
    decoder.decode(data[-3:])
    return data.removesuffix(decoder.getstate()[0])


def readable_part(
    db: sqlite3.Connection, path: str, document: Document, *, single: bool
) -> Document:
    """Give a file its records if it is invalid UTF-8 only because known text was cut off."""
    intact = without_torn_end(document.data)
    if intact == document.data or not (part := parse(intact, single=single)).records:
        return document
    last = part.content(part.records[-1]).rstrip()
    query = " UNION ALL ".join(
        f"SELECT {ENTRY_COLUMNS} FROM {table} WHERE path = ?1" for table in ("records", "vanished")
    )
    if any(entry.content.startswith(last) for entry in map(Entry._make, db.execute(query, [path]))):
        return document._replace(records=part.records)
    return document


class Truncation:
    """Compares a file's new records with those that it has lost, which are already in `vanished`.

    With `is_edit`, another program has just changed the file. Otherwise Memark has, and only a
    record that was cut off earlier counts.
    """

    def __init__(
        self, db: sqlite3.Connection, path: str, document: Document, *, is_edit: bool
    ) -> None:
        self._db = db
        self._path = path
        self._ends_mid_line = not document.data.endswith(b"\n")
        self._last_line = document.records[-1].anchor_line if is_edit and document.records else None
        self._is_undecided = bool(
            db.execute("SELECT 1 FROM missing WHERE path = ?", [path]).fetchone()
        )
        self._lost: dict[str | None, list[Entry]] = defaultdict(list)
        if is_edit or self._is_undecided:
            query = """SELECT * FROM vanished
                WHERE path = ? AND text != '' AND shelf IS NOT 'trash' AND NOT shadowed"""
            for entry in map(Entry._make, db.execute(query, [path])):
                self._lost[entry.anchor].append(entry)
        self.found = False
        """Whether `checked` has met a record that is cut off."""

    def checked(self, entry: Entry) -> Entry:
        """Return the entry, with all of its text kept from models if it is cut off.

        The file then counts as missing, so the user is asked whether to restore it.
        """
        if not (self._is_undecided or entry.line == self._last_line):
            return entry
        old = next((old for old in self._lost[entry.anchor] if _is_start_of(entry, old)), None)
        if old is None:
            return entry
        lost_more = any(other.line > old.line for lost in self._lost.values() for other in lost)
        if self._is_undecided or self._ends_mid_line or lost_more:
            self.found = True
            self._db.execute("INSERT OR IGNORE INTO missing VALUES (?)", [self._path])
            return entry._replace(
                text="", untrusted_tail=entry.text + entry.untrusted_tail, invalid=True
            )
        if old.anchor and old.content[len(entry.content)] == "\n":
            # Only whole lines at the end of the file are gone, which is most likely an edit. It
            # stands, and a new anchor has the earlier text put in the trash, with a notice.
            self._db.execute(
                "UPDATE vanished SET anchor = ? WHERE key = ? AND anchor = ?",
                [new_id(), old.key, old.anchor],
            )
        return entry


def _is_start_of(entry: Entry, old: Entry) -> bool:
    new, earlier = entry.content.rstrip(), old.content.rstrip()
    return new != earlier and earlier.startswith(new)
