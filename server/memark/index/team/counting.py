"""Making a team's rows from the versions of its files that count for this user."""

import json
import time
from collections.abc import Iterator, Mapping
from functools import cache
from typing import TYPE_CHECKING, NamedTuple

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.fulltext import TermWriter
from memark.index.redacted import for_model
from memark.index.team import clones, tables
from memark.index.team.copies import link_copies
from memark.index.team.tables import CountedFile, MergedFile, News
from memark.store.layout import Place
from memark.text.ids import digest
from memark.text.types import Home

if TYPE_CHECKING:
    from memark.text.meta import Meta
    from memark.text.team.team_files import TeamFile, TeamMemory


class _Source(NamedTuple):
    version: str
    is_merged: bool
    data: bytes | None
    time: float


def recount(
    index: Index,
    clone_id: str,
    project: str,
    merged: Mapping[str, MergedFile],
    accepted: Mapping[str, bytes | None],
    authors: Mapping[str, str | None],
) -> list[News]:
    """Rewrite the rows of the files that changed, inside the caller's transaction.

    `authors` has the files that the trusted ref has just changed. Returns what that changed.
    """
    sources = dict(_sources(merged, accepted))
    muted = clones.muted(index.layout, clone_id)
    old = tables.counted_files(index, clone_id)
    read = cache(lambda path: _read(path, sources[path].data))
    owners: dict[str, str] = {}
    new: dict[str, CountedFile] = {}
    for path, source in sources.items():
        if path in old and old[path].version == source.version:
            ids, problem = old[path].ids.split(), old[path].problem
        else:
            ids = [found.memory.id for found in read(path).memories]
            problem = next((problem.code for problem in read(path).problems), None)
        repeated = [key for key in ids if owners.setdefault(key, path) != path]
        if problem in (None, "duplicate-id"):
            problem = "duplicate-id" if repeated else None
        treatment = f"{project} {repeated} {[key for key in ids if key in muted]}"
        new[path] = CountedFile(source.version, source.is_merged, " ".join(ids), treatment, problem)
    stale = [path for path in old.keys() | new.keys() if old.get(path) != new.get(path)]
    if not stale:
        return []
    before = index.select(filters.having(team=clone_id) & filters.in_paths(stale))
    added = [
        _entry(clone_id, project, path, found, sources[path].time, muted)
        for path in sorted(new.keys() & stale)
        for found in read(path).memories
        if owners[found.memory.id] == path
    ]
    _replace_rows(index, before, added)
    for path in stale:
        index.db.execute("DELETE FROM team_counted WHERE team = ? AND path = ?", [clone_id, path])
        if path in new:
            statement = "INSERT INTO team_counted VALUES (?, ?, ?, ?, ?, ?, ?)"
            index.db.execute(statement, [clone_id, path, *new[path]])
    # A memory that is only hidden by a broken file has not been removed.
    removed = [
        entry
        for entry in before
        if entry.path in authors
        and entry.id not in owners
        and not (entry.path in new and new[entry.path].problem)
    ]
    index.db.execute(
        """INSERT OR IGNORE INTO team_retired SELECT anchor FROM records
        WHERE anchor IN (SELECT value FROM json_each(?)) AND shelf IS NULL AND project = ?""",
        [json.dumps([entry.id for entry in removed]), project],
    )
    return list(_news(before, [entry for entry, _ in added], authors))


def _sources(
    merged: Mapping[str, MergedFile], accepted: Mapping[str, bytes | None]
) -> Iterator[tuple[str, _Source]]:
    """Merged files come first, so that they keep an id that an accepted file repeats."""
    for path in sorted(merged.keys() - accepted.keys()):
        yield path, _Source(merged[path].blob, True, merged[path].data, merged[path].time)
    for path, data in sorted(accepted.items()):
        if data is not None:
            yield path, _Source(digest(data), False, data, time.time())


def _read(path: str, data: bytes | None) -> "TeamFile":
    from memark.text.parser import Problem
    from memark.text.team import team_files

    if data is None:
        return team_files.TeamFile((), (Problem("link", 1, 0, 0),))
    return team_files.read(path, data)


def _entry(
    clone_id: str, project: str, path: str, found: "TeamMemory", modified: float, muted: set[str]
) -> "tuple[Entry, Meta]":
    from attrs import evolve

    from memark.index import rows
    from memark.text.parser import anchor_line, parse
    from memark.text.team.team_writing import for_team

    # A committed `meta` line must not pose as a proposal, an import or a session's memory.
    given = found.memory.meta
    meta = evolve(for_team(given), source_memory_ids=given.source_memory_ids)
    memory = evolve(found.memory, meta=meta)
    document = parse(f"{anchor_line(memory.id)}\n{memory.content}\n".encode())
    place = Place("notes", project, "")
    entry, meta = rows.entry_of(
        memory.id, path, place, Home(project), document, document.records[0], modified
    )
    enabled = entry.enabled and memory.id not in muted
    line = found.record.anchor_line
    return entry._replace(team=clone_id, anchor=None, line=line, enabled=enabled), meta


def _replace_rows(index: Index, before: list[Entry], added: "list[tuple[Entry, Meta]]") -> None:
    db, terms = index.db, TermWriter(index.db)
    keys = [(entry.key,) for entry in before]
    db.executemany("DELETE FROM records WHERE key = ?", keys)
    db.executemany("DELETE FROM similar WHERE key = ?", keys)
    terms.drop([entry.key for entry in before])
    if added:
        from memark.index import rows

        rows.Batch.of(added).insert(db, terms)
    terms.finish()
    link_copies(db)
    db.execute("UPDATE state SET revision = revision + 1")


def _news(
    before: list[Entry], after: list[Entry], authors: Mapping[str, str | None]
) -> Iterator[News]:
    old = {entry.id: entry for entry in before}
    for entry in after:
        earlier = old.pop(entry.id, None)
        if entry.path in authors and not (earlier and earlier.content == entry.content):
            change = News("changed", for_model(entry).title, authors[entry.path])
            yield change if earlier else change._replace(change="added")
    for entry in old.values():
        if entry.path in authors:
            yield News("removed", for_model(entry).title, authors[entry.path])
