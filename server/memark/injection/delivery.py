"""Working out the text that a session's model gets next. Previews use the same code."""

import json
import time
from binascii import crc32
from collections.abc import Iterable
from functools import partial
from typing import TYPE_CHECKING, Literal

from memark.hosts.base import HostLimits
from memark.index import filters, queries
from memark.index.connection import Index
from memark.injection import already_loaded, lessons
from memark.injection.budget import RemainingBudget, budget_chars
from memark.injection.change_token import library_token
from memark.injection.reasons import Reason, Verdict
from memark.injection.templates import words_for
from memark.messages import trn
from memark.sessions import database
from memark.sessions.selection import Selection, default_selection, selected
from memark.sessions.sent import Limit, SentState
from memark.sessions.store import LastText, Session, Sessions
from memark.store.settings import Settings
from memark.text.types import Guard
from memark.tuples import NamedTuple

if TYPE_CHECKING:
    from memark.injection.render import Block, Source
    from memark.injection.snapshot import Snapshot
    from memark.sessions.log import EventKind, Part

Kind = Literal["full", "delta", "matches", "rules", "triggers", "note", "ask", "none"]
"""`full` is a snapshot, `delta` an update, `triggers` the answer to a tool call, and `note` a
line about a lesson with no memory."""
Silence = Literal["paused", "off", "undecided", "unchanged", "dry"]

_EVENT_OF_KIND: "dict[Kind, EventKind]" = {
    "full": "snapshot",
    "delta": "update",
    "matches": "prompt",
    "rules": "subagent",
}


class Request(NamedTuple):
    session: str | None = None
    """The session's id. To mark the text as sent, record the session first."""
    project: str | None = None
    limits: HostLimits = HostLimits()
    prompt: str = ""
    fresh: bool = False
    """Send a snapshot, because the model may have lost what it was sent."""
    seen: str | None = None
    """The marker that the model says it saw last. An unknown marker gives a snapshot."""
    selection: Selection | None = None
    """A selection to use instead of the session's own."""
    subagent: bool = False
    """A subagent gets the session's rules only, and does not change the session's sent state."""
    note: str = ""
    """A line for the model about what the hook did with the prompt."""
    cwd: str | None = None
    own_proposals: bool = True
    """Whether the reader is known to be the session's own agent, so it may see what it proposed."""


class Stats(NamedTuple):
    """Figures about a text. `total` and the fields after it are counted for a snapshot only."""

    chars: int = 0
    budget: int = 0
    saving: float = 0.0
    """The share of the last snapshot's size that did not have to be sent again."""
    paused: bool = False
    total: int = 0
    whole: int = 0
    titles: int = 0
    folders: int = 0
    compressed: bool = False
    rules_left_out: int = 0
    stale: int = 0
    """Memories that are marked as older versions."""
    topics: int = 0
    loaded_by_host: int = 0
    """Imports that are left out, because the host loads their file by itself."""
    limit: Limit | None = None
    """What kept some memories from being sent in full."""
    waiting: int = 0
    """Memories that wait for their triggers, and that `total` leaves out."""


class Delivery(NamedTuple):
    text: str
    kind: Kind
    marker: str | None = None
    """What the model can pass as `seen` next."""
    silence: Silence | None = None
    """Why there is no text. Under `dry`, a preview still has the text that would have been sent."""
    stats: Stats = Stats()
    guard: Guard | None = None
    """How a previewed tool call would be stopped. `text` is then the reason."""
    explanation: tuple[Verdict, ...] = ()


def deliver(
    index: Index,
    sessions: Sessions,
    settings: Settings,
    request: Request,
    *,
    preview: bool = False,
    is_sent: bool = False,
) -> Delivery:
    """Return a snapshot, or only what is new to the session.

    Unless `preview` is set, the text is marked as sent. A preview that a model gets all the same
    `is_sent`, and is logged. The caller refreshes the index first.
    """
    if sessions.write_error and sessions.write_error.code != "read-only":
        index.layout.errors.record_once("sessions", sessions.write_error.message)
    if preview or request.session is None or request.subagent:
        composer = _Composer(index, sessions, settings, request)
        delivery, _ = composer.compose()
        if is_sent or not preview:
            composer.log(sessions, delivery)
    else:
        with sessions.writing():
            composer = _Composer(index, sessions, settings, request)
            delivery, sent = composer.compose()
            if delivery.text or sent != composer.sent or request.seen is not None:
                sessions.save_sent_state(request.session, sent, _last_text(delivery, settings))
            composer.log(sessions, delivery)
            if composer.reminder and delivery.text.endswith(composer.reminder):
                lessons.count_reminder(index.layout, request.session)
    if not (settings.recall_dry and delivery.text):
        return delivery
    if preview:
        return delivery._replace(silence="dry")
    index.layout.errors.record(
        "recall",
        trn(
            "Dry run: {count} character ({kind}) was not sent.",
            "Dry run: {count} characters ({kind}) were not sent.",
            len(delivery.text),
            kind=delivery.kind,
        ),
        "notice",
    )
    return Delivery("", "none", silence="dry", stats=delivery.stats)


def _state_owner(sessions: Sessions, session: Session | None, request: Request) -> Session | None:
    """The session whose sent state applies. A hook and an MCP server may use different ids."""
    if request.seen is None:
        return session
    digits = "".join(filter(str.isdigit, request.seen))
    owners = sessions.with_marker(digits, request.project) if digits else []
    return session if session in owners else next(iter(owners), None)


def _last_text(delivery: Delivery, settings: Settings) -> LastText | None:
    if not delivery.text:
        return None
    chars, saving = delivery.stats.chars, delivery.stats.saving
    return LastText(delivery.kind, chars, time.time(), delivery.marker, saving, settings.recall_dry)


class _Composer:
    """Works out one delivery, and only `log` writes. It imports the renderer only for a text."""

    def __init__(
        self, index: Index, sessions: Sessions, settings: Settings, request: Request
    ) -> None:
        self._index, self._settings, self._request = index, settings, request
        session = sessions.get(request.session) if request.session else None
        owner = _state_owner(sessions, session, request)
        self.sent = sessions.sent_state(owner.id) if owner and not request.fresh else None
        self._follows = None
        if owner and self.sent and not (session and (session.choice or session.paused)):
            leader = sessions.get(self.sent.follows or owner.id)
            if leader and leader != session:
                session, self._follows = leader, leader.id
        self._paused = settings.paused or bool(session and session.paused)
        self._selection = request.selection or (
            session.selection(settings) if session else default_selection(settings)
        )
        self._condition = selected(
            self._selection, request.project, queries.last_expiry(index, time.time())
        )
        self._chars = budget_chars(settings)
        self._stats = Stats(budget=self._chars, paused=self._paused)
        self.reminder = lessons.after_prompt(
            index.layout, settings, request.session, request.prompt
        )
        self._note = request.note or self.reminder
        self._parts: list[Part] = []

    def compose(self) -> tuple[Delivery, SentState]:
        """Return the delivery, and the session's sent state after it."""
        if self._paused or self._selection.mode == "none":
            delivery, sent = (
                self._silent("paused" if self._paused else "off"),
                self._empty_state("off"),
            )
        elif self._selection.mode == "ask":
            delivery, sent = self._ask(), self._empty_state("ask")
        else:
            with self._index.reading():
                if self._request.subagent:
                    delivery, sent = self._rules(), self._empty_state("rules")
                else:
                    delivery, sent = self._memories()
        return delivery, sent._replace(follows=self._follows)

    def log(self, sessions: Sessions, delivery: Delivery) -> None:
        if delivery.text and self._request.session and not self._settings.recall_dry:
            event = _EVENT_OF_KIND.get(delivery.kind, "note")
            with sessions.writing():
                sessions.log.add(self._request.session, event, len(delivery.text), self._parts)

    def _empty_state(self, cache_key: str) -> SentState:
        """A state that no update builds on. It keeps the marker, which the model may send back."""
        marker = self.sent.marker if self.sent else ""
        return SentState(marker, cache_key, "", self._condition, 0, True, 0, 0, {})

    def _silent(self, silence: Silence, marker: str | None = None) -> Delivery:
        return Delivery("", "none", marker, silence, self._stats)

    def _ask(self) -> Delivery:
        if self._request.subagent or (self.sent and self.sent.cache_key == "ask"):
            return self._silent("undecided")
        text = words_for(self._settings).ask
        return Delivery(text, "ask", stats=self._stats._replace(chars=len(text)))

    def _rules(self) -> Delivery:
        from memark.injection.snapshot import snapshot

        self._condition &= filters.having(strength="rule")
        self._leave_out_loaded()
        made = snapshot(self._source(), self._chars, self._request.limits, for_subagent=True)
        if not (made.total or made.waiting):
            return self._silent("unchanged")
        self._parts = made.parts({})
        return Delivery(made.text, "rules", stats=self._snapshot_stats(made))

    def _memories(self) -> tuple[Delivery, SentState]:
        settings, request = self._settings, self._request
        epoch = (
            self._index.revision().partition(":")[0],
            database.invalidation_token(self._index.layout),
        )
        chinese = settings.language == "zh"
        cache_key = json.dumps(
            [
                epoch,
                self._chars,
                request.limits.cap,
                chinese,
                settings.recall_dry,
                request.limits.tool_hooks,
            ]
        )
        choice = json.dumps(
            [self._condition, already_loaded.change_token(request.limits.own_files)]
        )
        token = f"{library_token(self._index)} {crc32(choice.encode())}"
        sent = self.sent
        if sent is None or sent.cache_key != cache_key:
            self._leave_out_loaded()
            return self._snapshot(cache_key, token)

        text = ""
        if sent.change_token == token:
            self._condition = sent.condition
        else:
            from memark.injection.update import delta

            self._leave_out_loaded(sent.records)
            update = delta(self._source(), sent, settings, self._chars, request.limits)
            if update is None:
                return self._snapshot(cache_key, token)
            text, self._parts = update.text, list(update.parts)
            sent = sent._replace(
                marker=update.marker,
                change_token=token,
                condition=self._condition,
                last_key=self._index.last_key(),
                updates=sent.updates + bool(text),
                records=update.records,
            )
        kind: Kind = "delta" if text else "matches"
        if not sent.complete and self._has_prompt:
            from memark.injection import prompt_matches

            source = self._source()
            found = prompt_matches.candidates(
                source, settings, request.prompt, sent.records, request.cwd
            )
            remaining = RemainingBudget(self._chars, request.limits)
            more, records, parts = prompt_matches.section(source, settings, found, remaining, text)
            self._parts += parts
            text, sent = text + more, sent._replace(records={**sent.records, **records})
        if self._note and RemainingBudget(self._chars, request.limits).fits(text + self._note):
            text, kind = text + self._note, kind if text else "note"
        if not text:
            return self._silent("unchanged", sent.marker), sent
        saving = round(max(0.0, 1 - len(text) / sent.snapshot_chars), 3)
        stats = self._stats._replace(chars=len(text), saving=saving)
        return Delivery(text, kind, sent.marker, stats=stats), sent

    def _leave_out_loaded(self, sent: Iterable[str] = ()) -> None:
        """Exclude what the host loads itself, except for memories that were already `sent`.

        An update would otherwise tell the model that those no longer apply.
        """
        own_files = self._request.limits.own_files
        loaded = already_loaded.loaded_already(
            self._index, self._condition, own_files, self._request.cwd
        ) - set(sent)
        self._condition &= filters.without_ids(loaded)
        self._stats = self._stats._replace(loaded_by_host=len(loaded))

    def _snapshot(self, cache_key: str, token: str) -> tuple[Delivery, SentState]:
        from memark.injection.snapshot import snapshot

        source, request = self._source(), self._request
        ending = self._ending()
        make = partial(
            snapshot, source, self._chars, request.limits, request.project, followed_by=ending
        )
        made = make()
        found: dict[Block, Reason] = {}
        if not made.is_complete and self._has_prompt:
            from memark.injection import prompt_matches

            found = prompt_matches.candidates(
                source, self._settings, request.prompt, {}, request.cwd
            )
            if any(block not in made.whole for block in found):
                wanted = prompt_matches.within_allowance(found, self._settings)
                made = make(wanted)
        self._parts = made.parts(found)
        sent = SentState(
            marker=made.marker,
            cache_key=cache_key,
            change_token=token,
            condition=self._condition,
            last_key=self._index.last_key(),
            complete=made.is_complete,
            snapshot_chars=len(made.text),
            updates=0,
            records=made.records,
            limit=made.limit,
        )
        stats = self._snapshot_stats(made._replace(text=made.text + ending))
        return Delivery(made.text + ending, "full", made.marker, stats=stats), sent

    def _ending(self) -> str:
        """What follows a snapshot: the session's own proposals, and the note."""
        request = self._request
        budget = RemainingBudget(self._chars, request.limits)
        note = f"\n{self._note}" if self._note else ""
        author = request.session if request.own_proposals else None
        proposals = lessons.own_proposals(
            self._index, self._settings, author, request.project, budget
        )
        return proposals + (note if budget.share(note) <= lessons.MAX_SHARE else "")

    def _snapshot_stats(self, made: "Snapshot") -> Stats:
        newer = [block.newer for block in made.whole if block.newer]
        return self._stats._replace(
            chars=len(made.text),
            total=made.total,
            whole=len(made.whole),
            titles=len(made.titled),
            folders=len({block.entry.folder for block in made.whole} - {None}),
            compressed=made.total > len(made.whole),
            rules_left_out=made.rules_left_out,
            stale=len(newer),
            topics=len(set(newer)),
            limit=made.limit,
            waiting=made.waiting,
        )

    @property
    def _has_prompt(self) -> bool:
        return bool(self._settings.prompt_chars and self._request.prompt.strip())

    def _source(self) -> "Source":
        from memark.injection.render import Source

        return Source(
            self._index,
            self._condition,
            words_for(self._settings),
            tool_hooks=self._request.limits.tool_hooks,
            cwd=self._request.cwd,
        )
