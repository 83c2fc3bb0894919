"""Writing daily logs, reflections, notes, and the summaries that replace old logs.

Each function takes an `Author`. A model's text is cleaned first, and its notes and summaries wait
in the inbox for review.
"""

import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, datetime, timedelta
from typing import Literal

from attrs import evolve, frozen

from memark.index import filters, orders, redacted
from memark.index.entry import Entry
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lookup import editable, meta_of
from memark.messages import MemarkError, tr, trn
from memark.store import files
from memark.text import dates
from memark.text.conflicts import require_clean
from memark.text.edits import append
from memark.text.ids import digest, new_id
from memark.text.memory import Memory, checked, compose, outline, tidy
from memark.text.meta import Meta
from memark.text.parser import anchor_line, parse
from memark.text.safety import redaction
from memark.text.types import Home, Journal, Shelf

OLD_DAYS = 30
BATCH_CHARS = 30_000
"""Old logs are summarised in batches of about this size, which fits in one reply to a model."""
BATCH_RECORDS = 500

Kind = Literal["log", "reflection", "note", "summary"]


@frozen
class Author:
    model: bool = False
    session: str | None = None
    """The model's session, if it is known."""


USER = Author()


@frozen
class Written:
    id: str | None
    """The new id, or null if the text was appended without one because `anchors` is off."""
    kind: Kind
    project: str | None
    shelf: Shelf | None
    """`inbox` if the record is waiting for the user's review."""
    cleaned: bool
    """Whether invisible characters or reserved syntax in a model's text were removed or rewritten."""


@frozen
class Consolidated:
    records: list[Written]


@frozen
class OldLog:
    id: str
    day: str
    text: str


@frozen
class OldLogs:
    logs: list[OldLog]
    digest: str
    """A digest of these logs. A summary passes it back to show which logs it was made from."""
    remaining: int
    """The number of old log entries that are left for later summaries."""
    unanchored: list[str]
    """The old log files that are left out until they are migrated."""


def log(library: Library, note: str, author: Author = USER) -> Written:
    """Add an entry to the project's log for today."""
    with _writing(library, author, tr("write to the log")) as writer:
        return writer.log(note)


def note(
    library: Library,
    text: str,
    title: str | None = None,
    project: bool = False,
    author: Author = USER,
) -> Written:
    """Add a note to the global memory, or to the project's."""
    with _writing(library, author, tr("add a note")) as writer:
        return writer.note(text, title, project)


def reflect(library: Library, text: str, day: str | None = None, author: Author = USER) -> Written:
    """Set a day's reflection. It keeps its id, and its earlier text goes to the trash."""
    with _writing(library, author, tr("write a reflection")) as writer:
        return writer.reflect(text, day)


def consolidate(
    library: Library,
    log: Sequence[str] = (),
    project: Sequence[str] = (),
    user: Sequence[str] = (),
    author: Author = USER,
) -> Consolidated:
    """Write each group of points as one record. If one group is refused, nothing is written."""
    log, project, user = (
        [point for point in group if point.strip()] for group in (log, project, user)
    )
    if not (log or project or user):
        raise MemarkError("empty-record", tr("Give at least one point to keep."))
    with _writing(library, author, tr("consolidate")) as writer:
        records = [writer.log(*log)] if log else []
        for points, in_project in ((project, True), (user, False)):
            if points:
                records.append(writer.points(points, in_project))
    return Consolidated(records)


def old_logs(library: Library, days: int = OLD_DAYS, author: Author = USER) -> OldLogs:
    """List the project's oldest log entries that are older than `days` and have no summary yet."""
    old = _old_entries(library, days)
    batch = _batch(old)
    shown = map(redacted.for_model, batch) if author.model else batch
    return OldLogs(
        [OldLog(entry.id, entry.day or "", entry.text) for entry in shown],
        _digest(batch),
        sum(entry.anchor is not None for entry in old) - len(batch),
        sorted({library.layout.absolute(entry.path) for entry in old if entry.anchor is None}),
    )


def maintain(
    library: Library,
    summary: str,
    digest: str,
    days: int = OLD_DAYS,
    title: str | None = None,
    author: Author = USER,
) -> Written:
    """Save a summary of the entries that `old_logs` returned, as a new memory.

    The entries are archived under their own ids. That happens at once for the user's summary, and
    on acceptance for a model's.
    """
    library.require_anchors()
    with _writing(library, author, tr("summarise old logs")) as writer:
        batch = _batch(_old_entries(library, days))
        if _digest(batch) != digest:
            raise MemarkError(
                "stale", tr("The old logs have changed since they were read. Read them again.")
            )
        if not batch:
            raise MemarkError(
                "nothing-to-summarise",
                trn(
                    "No log is older than {count} day.", "No log is older than {count} days.", days
                ),
            )
        return writer.summary(summary, title, batch)


def require_global_allowed(library: Library, author: Author) -> None:
    """Refuse a model's global memory in a local-only project, because global memories sync."""
    if author.model and (project := library.project()) and project.local_only:
        raise MemarkError(
            "local-only",
            tr(
                "{name} is local only, so a model cannot write a global memory here. Write it for the project.",
                name=project.name,
            ),
        )


@contextmanager
def _writing(library: Library, author: Author, label: str) -> Iterator["_Writer"]:
    with library.change(label, undoable=not author.model) as change:
        change.author = "agent" if author.model else "user"
        yield _Writer(library, change, author)


class _Writer:
    def __init__(self, library: Library, change: Change, author: Author) -> None:
        self._library = library
        self._change = change
        self._author = author
        self._now = datetime.fromtimestamp(change.now)
        self._today = self._now.date().isoformat()
        self._cleaned = False

    def log(self, *entries: str) -> Written:
        lines = (_bullet(self._clean(entry), f"{self._now:%H:%M} ") for entry in entries)
        return self._add("log", checked("\n".join(lines)), self._log_home("log", self._today))

    def note(self, text: str, title: str | None, project: bool) -> Written:
        if title is not None:
            text = compose(self._clean(title), self._clean(text) if text.strip() else "")
        else:
            text = self._clean(text)
            if not self._change.settings.anchors and not outline(text).level:
                # Without an anchor, only a heading starts a new block.
                text = compose(self._today, text)
        if not project:
            require_global_allowed(self._library, self._author)
        key = self._library.require_project().key if project else None
        return self._add("note", text, Home(key))

    def points(self, points: Sequence[str], project: bool) -> Written:
        """Write the points as one note, with a title made from the points instead of a date."""
        cleaned = [_unbulleted(self._clean(point)) for point in points]
        if len(cleaned) == 1:
            return self.note(cleaned[0], None, project)
        title = "; ".join(outline(point).title.rstrip(".。") for point in cleaned)
        title = title if len(title) <= 80 else title[:79] + "…"
        return self.note("\n".join(map(_bullet, cleaned)), title, project)

    def reflect(self, text: str, day: str | None) -> Written:
        change, home = self._change, self._log_home("reflection", _day(day or self._today))
        text = self._clean(text)
        earlier = change.index.select(
            filters.having(shelf=None, journal="reflection", project=home.project, day=home.day),
            orders.IN_FILES,
        )
        if not earlier or not change.settings.anchors:
            return self._add("reflection", text, home)
        last = earlier[-1]
        if last.anchor:
            old = editable(change.index, last)
            meta = evolve(
                old.meta,
                source=self._meta().source,
                session=self._author.session,
                updated=dates.timestamp(change.now),
            )
            new = evolve(old, meta=meta).with_text(text)
            if old.text != text:
                change.put(new)
        else:
            old, new = Memory("", checked(last.text), home=home), self._memory(text, home)
            self._replace_plain(last, new)
        if old.text != text:
            change.put(change.shelved(evolve(old, id=new_id()), "trash"))
        return Written(new.id, "reflection", home.project, None, self._cleaned)

    def summary(self, text: str, title: str | None, logs: Sequence[Entry]) -> Written:
        change, text = self._change, self._clean(text)
        if title is not None or not outline(text).level:
            default = tr("Log summary, {first} to {last}", first=logs[0].day, last=logs[-1].day)
            text = compose(default if title is None else self._clean(title), text)
        sources = [editable(change.index, entry) for entry in logs]
        written = self._add(
            "summary", text, Home(logs[0].project), [memory.id for memory in sources]
        )
        for memory in () if self._author.model else sources:
            merged = evolve(memory, meta=evolve(memory.meta, merged_into=written.id))
            change.put(change.shelved(merged, "archive"))
        return written

    def _add(self, kind: Kind, text: str, home: Home, sources: Sequence[str] = ()) -> Written:
        change, pending = self._change, self._author.model and home.journal is None
        if pending:
            self._library.require_anchors()
        if not change.settings.anchors:
            change.append_plain(home, text)
            return Written(None, kind, home.project, None, self._cleaned)
        memory = self._memory(text, home)
        memory = evolve(memory, meta=evolve(memory.meta, source_memory_ids=tuple(sources)))
        memory = change.put(change.shelved(memory, "inbox") if pending else memory)
        return Written(memory.id, kind, home.project, memory.shelf, self._cleaned)

    def _replace_plain(self, entry: Entry, memory: Memory) -> None:
        path = self._library.layout.absolute(entry.path)
        document = parse(files.read_existing(path), single=True)
        require_clean(document, path)
        block = f"{anchor_line(memory.id)}\n{memory.content}"
        kept = document.data[: document.records[0].start]
        self._change.replace_file(
            entry.path, document.data, append(kept, [block], document.newline)
        )

    def _memory(self, text: str, home: Home) -> Memory:
        return Memory(new_id(), "", self._meta(), home).with_text(text)

    def _meta(self) -> Meta:
        return Meta(
            source="auto" if self._author.model else "manual",
            session=self._author.session,
            created=dates.timestamp(self._change.now),
        )

    def _log_home(self, journal: Journal, day: str) -> Home:
        if (project := self._library.project()) is None:
            raise MemarkError(
                "no-project",
                tr("Logs and reflections belong to a project. Change to a project's folder."),
            )
        return Home(project.key, journal=journal, day=day)

    def _clean(self, text: str) -> str:
        if not self._author.model:
            return checked(text)
        cleaned = checked(redaction.from_model(text))
        self._cleaned |= cleaned != tidy(text)
        return cleaned


def _old_entries(library: Library, days: int) -> list[Entry]:
    if not 0 <= days <= 36_500:
        raise MemarkError("bad-request", tr("days must be a number from 0 to 36500."))
    index, key = library.index, library.require_project().key
    waiting = index.select(filters.having(shelf="inbox", project=key) & filters.UNSHADOWED)
    covered = {source for entry in waiting for source in meta_of(entry).source_memory_ids}
    logs = filters.having(journal="log", project=key, pinned=False) & filters.INTACT
    old = filters.at_most("day", (date.today() - timedelta(days + 1)).isoformat())
    entries = index.select(logs & old & filters.visible(key, time.time()), orders.BY_DAY)
    return [entry for entry in entries if entry.id not in covered]


def _batch(entries: Sequence[Entry]) -> list[Entry]:
    batch: list[Entry] = []
    size = 0
    for entry in entries:
        if entry.anchor == entry.id:
            size += len(entry.text)
            if batch and (size > BATCH_CHARS or len(batch) == BATCH_RECORDS):
                break
            batch.append(entry)
    return batch


def _digest(entries: Sequence[Entry]) -> str:
    return digest(" ".join(entry.id + entry.text_digest for entry in entries))[:16]


def _day(given: str) -> str:
    try:
        return date.fromisoformat(given).isoformat()
    except ValueError as error:
        raise MemarkError(
            "bad-date", tr("{day} is not a date. Write it as 2026-12-25.", day=given[:40])
        ) from error


def _bullet(text: str, prefix: str = "") -> str:
    """Format a list item. Later lines are indented, so that a heading among them starts no block."""
    return f"- {prefix}" + re.sub(r"\n(?=.)", "\n  ", _unbulleted(text))


def _unbulleted(text: str) -> str:
    return re.sub(r"\A[-*+][ \t]+", "", text)
