"""Answering a tool call: which memories come, and whether a guard stops it. Previews use the same code."""

import time
from binascii import crc32
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Literal

from memark.hosts import registry
from memark.hosts.base import HostLimits
from memark.hosts.tool_calls import ToolCall
from memark.index import filters, orders
from memark.index.connection import Index
from memark.injection.already_loaded import loaded_already, path_rules_of
from memark.injection.budget import RemainingBudget, budget_chars
from memark.injection.call_matches import CallMatcher, Match
from memark.injection.reasons import Reason
from memark.injection.render import Block, Legends, Source
from memark.injection.templates import words_for
from memark.sessions.approvals import StoppedCall
from memark.sessions.selection import ALL, Selection, default_selection, selected
from memark.sessions.sent import Extent, SentState, SentVersion
from memark.sessions.store import Sessions
from memark.store.settings import Settings
from memark.text.safety.escaping import escape_line
from memark.text.types import Guard
from memark.tuples import NamedTuple

Withheld = Literal["paused", "not-loaded", "host-loads", "sent", "no-room", "refused"]


class CallRequest(NamedTuple):
    call: ToolCall
    folder: str
    """Where the session started."""
    project: str | None
    session: str | None = None
    subagent: str | None = None
    limits: HostLimits = HostLimits()
    can_ask: bool = True
    takes_context: bool = True
    """Whether the model gets text that is added at this moment of the call."""
    hook: str = ""
    """The host for which the running hook was installed."""
    selection: Selection | None = None
    """A selection to use instead of the session's own."""


class Response(NamedTuple):
    text: str = ""
    """What is added to the model's context."""
    guard: Guard | None = None
    refusal: str = ""
    """Why the guard stops the call."""
    code: str | None = None
    """With this, the user can let a call through that an `ask` has stopped."""
    reasons: tuple[Reason, ...] = ()
    """For each memory that is in `text`."""
    stopped_by: tuple[Reason, ...] = ()
    withheld: Mapping[str, Withheld] = {}
    """By id, why a memory that matches does nothing."""
    is_suspended: bool = False
    """A guard would have stopped the call, but for a pause."""


class CallResponder:
    """Creating one does the matching, so that the sessions need to be locked only for `respond`."""

    def __init__(self, index: Index, settings: Settings, request: CallRequest) -> None:
        self._index, self._settings, self._request = index, settings, request
        self._words = words_for(settings)
        self._visible = selected(ALL, request.project, time.time())
        self._source = Source(index, self._visible, self._words, cwd=request.folder)
        self.matcher = CallMatcher(index, request.call, request.project, request.folder)
        self._parts: dict[str, tuple[Extent, int]] = {}
        """By id, how much of each memory a section holds, and in how many characters."""
        self._built_in = self.matcher.built_in(settings)
        with index.reading():
            self._matches = {match.key: match for match in self.matcher.matches(self._visible)}
            if request.call.failed is not False:
                self._matches = {
                    match.key: match for match in self._after_failure()
                } | self._matches
            keys = filters.with_keys(self._matches)
            entries = (
                index.select(self._visible & keys, orders.BY_PRIORITY) if self._matches else []
            )
            self._blocks = list(map(self._source.block, entries))

    @property
    def is_silent(self) -> bool:
        return not (self._blocks or self._built_in)

    def respond(self, sessions: Sessions, *, preview: bool = False) -> Response:
        """Unless `preview` is set, what is sent is marked as sent. Call it in `sessions.writing()`."""
        request, settings = self._request, self._settings
        session = sessions.get(request.session) if request.session else None
        preview = preview or session is None
        is_paused = settings.paused or bool(session and session.paused)
        guarding = [block for block in self._blocks if self._match(block).guard]
        response, sent = self._stop(sessions, [] if is_paused else guarding, preview=preview)
        withheld: dict[str, Withheld] = {}
        if is_paused:
            withheld = dict.fromkeys((block.entry.id for block in self._blocks), "paused")
            response = response._replace(is_suspended=bool(guarding))
        elif response.guard == "deny" or (response.guard and not request.can_ask):
            withheld = {block.entry.id: "refused" for block in self._blocks}
        elif request.takes_context:
            selection = session.selection(settings) if session else default_selection(settings)
            withheld = self._withheld(request.selection or selection, self._sent(sessions))
            due = [block for block in self._blocks if block.entry.id not in withheld]
            is_change = any(self._match(block).is_change for block in due)
            heading = self._words.triggered + self._words.check_change * is_change
            text, sent = self._section(heading, due)
            if settings.recall_dry and not preview:
                text = ""
            withheld |= {block.entry.id: "no-room" for block in due if block.entry.id not in sent}
            reasons = tuple(self._match(block).reason for block in due if block.entry.id in sent)
            response = response._replace(text=text if sent else "", reasons=reasons if text else ())
            if not settings.recall_dry or preview:
                reminder, named = self._path_rules(withheld, response.text)
                response, sent = response._replace(text=response.text + reminder), sent | named
        if sent and not preview:
            self._mark_sent(sessions, sent)
        if session and not preview:
            self._log(sessions, session.id, response)
        return response._replace(withheld=withheld)

    def _log(self, sessions: Sessions, session: str, response: Response) -> None:
        if not (response.guard or response.text):
            return
        from memark.sessions.log import Part

        def parts(reasons: Sequence[Reason]) -> list[Part]:
            return [Part(*reason, *self._parts.get(reason.id, ("title", 0))) for reason in reasons]

        if response.guard:
            sessions.log.add(
                session, response.guard, len(response.refusal), parts(response.stopped_by)
            )
        if response.text:
            sessions.log.add(session, "tool", len(response.text), parts(response.reasons))

    def _after_failure(self) -> list[Match]:
        """The memories that a failed command's output brings without a trigger."""
        from memark.search.failures import quoting  # only a failure needs the search

        call = self._request.call
        found = quoting(self._index, call.command, call.output or "", where=self._visible)
        return [Match(quoted.entry.key, Reason(quoted.entry.id, "failure")) for quoted in found]

    def _path_rules(
        self, withheld: Mapping[str, Withheld], before: str
    ) -> tuple[str, dict[str, SentVersion]]:
        """Name the exported rules that a change is about, and return them as sent.

        No host loads its path rules for every kind of change. If Memark sent their text, the host
        would send it again when the model next reads such a file.
        """
        blocks = {
            block.entry.id: block
            for block in self._blocks
            if withheld.get(block.entry.id) == "host-loads" and self._match(block).is_change
        }
        if not blocks:
            return "", {}
        rules = path_rules_of(
            self._index, self._visible & filters.with_ids(blocks), self._own_files
        )
        remaining = RemainingBudget(budget_chars(self._settings), self._request.limits)
        remaining.take(before + self._words.path_rules)
        lines = {key: f"- {escape_line(path)}\n" for key, path in rules.items()}
        lines = {key: line for key, line in lines.items() if remaining.take(line)}
        text = self._words.path_rules + "".join(lines.values()) if lines else ""
        return text, {key: blocks[key].sent_version("whole") for key in lines}

    @cached_property
    def _own_files(self) -> tuple[str, ...]:
        return registry.host_limits(self._request.limits.host, self._request.folder).own_files

    def _match(self, block: Block) -> Match:
        return self._matches[block.entry.key]

    def _stop(
        self, sessions: Sessions, guarding: list[Block], *, preview: bool
    ) -> tuple[Response, dict[str, SentVersion]]:
        """Apply the strictest guard. Also return the memories that the model gets as the reason."""
        request, words = self._request, self._words
        guarding = [block.as_binding() for block in guarding]
        if denying := [block for block in guarding if self._match(block).guard == "deny"]:
            refusal, sent = self._section(words.denied, denying)
            reasons = tuple(self._match(block).reason for block in denying)
            return Response(guard="deny", refusal=refusal, stopped_by=reasons), sent
        if not (guarding or self._built_in):
            return Response(), {}
        call = request.call
        identity = repr((request.session, call.command, list(call.writes), list(call.removes)))
        code = f"{crc32(identity.encode()):08x}"
        if sessions.approvals.is_granted(code, request.hook):
            if not preview:
                sessions.approvals.use(code, request.hook)
            return Response(), {}
        if request.session and not preview:
            titles = [block.title for block in guarding]
            sessions.approvals.request(StoppedCall(code, request.session, titles))
        heading = (words.asking if request.can_ask else words.unapproved).format(code=code)
        refusal, sent = self._section(heading + words.built_in * bool(self._built_in), guarding)
        reasons = (
            *(self._match(block).reason for block in guarding),
            *filter(None, [self._built_in]),
        )
        response = Response(guard="ask", refusal=refusal, code=code, stopped_by=reasons)
        # A host that asks shows the reason to the user, and not always to the model.
        return response, {} if request.can_ask else sent

    def _withheld(
        self, selection: Selection, sent: Mapping[str, SentVersion]
    ) -> dict[str, Withheld]:
        request = self._request
        chosen = selected(selection, request.project, time.time()) & filters.with_keys(
            self._matches
        )
        loaded = {block.entry.id for block in self._blocks}
        if selection.mode != "all":
            loaded = set(self._index.column("id", chosen))
        withheld: dict[str, Withheld] = dict.fromkeys(
            loaded_already(self._index, chosen, self._own_files, request.folder), "host-loads"
        )
        for block in self._blocks:
            before = sent.get(block.entry.id)
            if block.entry.id not in loaded:
                withheld[block.entry.id] = "not-loaded"
            elif (
                before
                and before.extent != "title"
                and before.text_digest == block.sent_version("whole").text_digest
            ):
                withheld[block.entry.id] = "sent"
        return withheld

    def _section(self, heading: str, blocks: Sequence[Block]) -> tuple[str, dict[str, SentVersion]]:
        """As many memories as fit. One that is too long on its own is shortened."""
        remaining = RemainingBudget(budget_chars(self._settings), self._request.limits)
        remaining.take(heading)
        legends, texts = Legends(self._words), []
        sent: dict[str, SentVersion] = {}
        for block in self._source.noted(blocks, cache=False):
            forms = (
                [block] if sent else [block, *(block.shortened(n, self._words) for n in (2000, 0))]
            )
            for shown in forms:
                if remaining.take(legends.missing(block) + shown.text):
                    legends.add(block)
                    texts.append(shown.text)
                    sent[block.entry.id] = block.sent_version("whole" if shown is block else "part")
                    self._parts[block.entry.id] = sent[block.entry.id].extent, len(shown.text)
                    break
        return heading + legends.text + "".join(texts), sent

    def _sent(self, sessions: Sessions) -> Mapping[str, SentVersion]:
        session, subagent = self._request.session or "", self._request.subagent
        if subagent:
            return sessions.subagents.sent(session, subagent) or {}
        state = sessions.sent_state(session)
        return state.records if state else {}

    def _mark_sent(self, sessions: Sessions, sent: dict[str, SentVersion]) -> None:
        session, records = self._request.session or "", {**self._sent(sessions), **sent}
        if self._request.subagent:
            sessions.subagents.save(session, self._request.subagent, records)
        else:
            # No update builds on the second state, so the next prompt still brings a snapshot.
            state = sessions.sent_state(session) or SentState(
                "", "tools", "", filters.NOTHING, 0, True, 0, 0, {}
            )
            sessions.save_sent_state(session, state._replace(records=records))
