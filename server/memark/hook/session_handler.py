"""Handling a start, a prompt or a compaction: recording it, and telling the model and the user."""

import os
from binascii import crc32

from memark.citations.refresh import refresh_in_child
from memark.connect.upgrades import session_limits
from memark.hook import idle_prompt, notice, team_notice
from memark.hook.handler import WAIT_SECONDS, Answer, Handler
from memark.index import filters, queries
from memark.injection import stale_paths
from memark.injection.delivery import Delivery, Request, deliver
from memark.messages import tr
from memark.sessions import database
from memark.sessions.store import Session, Sessions, open_sessions
from memark.sessions.subagents import UNNAMED
from memark.store import settings as saved_settings
from memark.text.language.lessons import asked_to_remember
from memark.transfer.following import follow_sources

TRIAL_PREFIX = "memark-doctor-"
"""A session whose id has this prefix is answered like a new one, and is not recorded."""

_TRANSCRIPT_STEP = 100_000
"""Where a host does not say whether it really compacted, the snapshot is sent again each time its
transcript has grown by this many bytes, in case its `removal_markers` have changed."""


class SessionHandler(Handler):
    _remembered = ("", "")
    """What the model and the user are told about a prompt that starts with "remember:"."""
    _was_lost = False
    """The session is running, but its record went with a damaged database."""

    def _handle(self, answer: Answer) -> None:
        with open_sessions(self._layout, 2 * WAIT_SECONDS, durable=False) as sessions:
            event, session, is_ignored = self._event, None, False
            if event.session and not event.session.startswith(TRIAL_PREFIX):
                session = self._record(sessions, event.session)
                is_ignored = session is None
            self._unrecorded = False
            if is_ignored:
                return
            cwd = session.cwd if session else event.cwd
            if session and event.kind == "prompt" and not any(self._remembered):
                self._remember(session)
            if event.kind not in self._host.takes_context_on:
                if event.begins_session and self._host.shows_notices:
                    self._refresh(cwd)
                    refresh_in_child(self._index, cwd, self._project(cwd))
                    answer("", self._notice(sessions, None), None)
                return
            is_running = bool(
                session and event.kind == "prompt" and sessions.sent_state(session.id)
            )
            if is_running:
                self._refresh_unless_current(cwd)
            else:
                self._refresh(cwd)
            request = Request(
                session=session.id if session else None,
                project=self._current_project(sessions, session) if session else self._project(cwd),
                limits=session_limits(self._layout, self._host, cwd, self._hook),
                prompt=event.prompt if event.kind == "prompt" else "",
                subagent=event.kind == "subagent",
                note=self._remembered[0],
                cwd=cwd,
            )
            cited_files = refresh_in_child(self._index, cwd, request.project)
            idle = (
                self._idle_note(request, cited_files)
                if is_running and session and session.title
                else None
            )
            follow_sources(self._index, self._library, filters.in_scope(request.project))
            # The answer is written before the commit, so that unsent text never counts as sent.
            with sessions.writing():
                delivery = deliver(self._index, sessions, self._settings, request)
                answer(delivery.text, self._notice(sessions, delivery), None)
                if (
                    idle
                    and not delivery.text
                    and (sent := sessions.sent_state(event.session or ""))
                ):
                    is_complete = sent.complete or not self._settings.prompt_chars
                    idle.store(database.current_path(self._layout), is_complete=is_complete)

    def _remember(self, session: Session) -> None:
        # The event has only the start of a long prompt.
        prompts = (self._event.payload.text("prompt") or "", self._event.prompt)
        if words := next(filter(None, map(asked_to_remember, prompts)), None):
            from memark.hook.remember import propose

            self._remembered = propose(self._layout, self._host, session, words)

    def _idle_note(self, request: Request, cited_files: list[str]) -> idle_prompt.Note | None:
        """Start a note of what the answer depends on, unless the next prompt needs the handler."""
        layout = self._layout
        note = idle_prompt.Note(
            layout.root,
            self._hook.id,
            self._event.payload.fields,
            [
                saved_settings.config_file(layout),
                database.invalidation_path(layout),
                stale_paths.results_file(layout),
                self._host.hooks_file(),
                self._hook.hooks_file(),
                *request.limits.own_files,
                *cited_files,
                *queries.followed_sources(self._index, filters.in_scope(request.project)),
            ],
        )
        start, end = note.span
        is_steady = (
            not self._host.removal_markers
            and queries.last_expiry(self._index, end) < start
            and saved_settings.load(layout) == self._settings
        )
        return note if is_steady else None

    def _record(self, sessions: Sessions, session_id: str) -> Session | None:
        """Record the event, so that a lost context is known even if nothing can be sent now.

        Return None if another of Memark's hooks has handled it, or if it is a subagent's prompt.
        """
        event = self._event
        known = sessions.get(session_id)
        cwd = event.cwd if self._sets_folder(known) else None
        if known is None and (not event.begins_session or event.source in ("compact", "resume")):
            self._was_lost = sessions.was_just_replaced()
        self._has_new_folder = cwd is not None
        project = self._project(cwd)
        with sessions.writing():
            if self._event.begins_session:
                sessions.expire(self._settings)
            identity = f"{event.kind}:{event.subagent}:{crc32(event.prompt.encode())}"
            if sessions.is_duplicate_event(session_id, identity, self._hook.id):
                return None
            if event.kind == "subagent":
                sessions.subagents.save(session_id, event.subagent or UNNAMED, {})
            elif event.kind in ("subagent-end", "prompt"):
                sessions.subagents.forget(session_id, event.subagent or UNNAMED)
            if event.kind == "subagent-end":
                return None
            if not self._host.marks_subagent_prompts:
                # A subagent's prompt follows its start at once, under its parent's session id.
                if event.kind == "subagent":
                    sessions.expect_subagent_prompt(session_id, event.subagent or "")
                elif event.kind == "prompt" and sessions.take_subagent_prompt(session_id):
                    return None
            sessions.note_call(self._host.id, "hook", event.name)
            session = sessions.record(
                session_id,
                host=self._host.id,
                cwd=cwd,
                project=project,
                title=event.title,
                prompt=event.prompt,
            )
            sessions.inherit_default(session_id, self._settings)
            if event.is_clear:
                sessions.note_clear(session_id, os.getppid())
            if self._lost_context(sessions, session_id):
                sessions.save_sent_state(session_id, None)
        return session

    def _sets_folder(self, known: Session | None) -> bool:
        """Whether the event's folder decides the session's project.

        An agent that changes into another folder has not changed project. But hosts report that
        folder in every event, also when they start the session again after a compaction.
        """
        event = self._event
        if not (known and known.cwd) or event.source == "startup":
            return True
        if not event.begins_session or event.source == "compact":
            return False
        is_inside = os.path.join(event.cwd or "", "").startswith(os.path.join(known.cwd, ""))
        return not (known.project and is_inside)

    def _lost_context(self, sessions: Sessions, session: str) -> bool:
        event = self._event
        markers = self._host.removal_markers
        if not markers or event.kind not in ("prompt", "compaction-check"):
            return event.kind in ("start", "compaction", "compaction-check")
        if not os.path.isfile(event.transcript or ""):
            return event.kind == "compaction-check"
        offset = sessions.transcript_offset(session)
        with open(event.transcript or "", "rb") as transcript:
            size = os.fstat(transcript.fileno()).st_size
            transcript.seek(offset)
            added = transcript.read(_TRANSCRIPT_STEP)
        is_lost = abs(size - offset) >= _TRANSCRIPT_STEP or any(mark in added for mark in markers)
        if is_lost:
            sessions.set_transcript_offset(session, size)
        return is_lost

    def _notice(self, sessions: Sessions, delivery: Delivery | None) -> str:
        if not self._host.shows_notices:
            if delivery:
                notice.log_rules_left_out(self._layout, f"hook {self._hook.id}", delivery)
            team_notice.log_changes(self._index)
            return ""
        parts = list(notice.about_delivery(delivery, sessions.write_error)) if delivery else []
        parts += filter(None, self._remembered[1:])
        if self._was_lost:
            parts.append(
                tr(
                    "the list of sessions was damaged, so this session uses the default (memark session show)"
                )
            )
        if not (self._event.session or "").startswith(TRIAL_PREFIX):
            parts += team_notice.about_changes(self._index, at_start=self._event.begins_session)
            if self._event.begins_session:
                parts += team_notice.about_trust(self._index, self._event.cwd)
        if self._event.begins_session:
            parts += notice.at_start(self._index, self._settings, self._hook)
            parts += notice.about_stale(self._index, self._event.cwd)
            parts += notice.about_project(
                self._layout, self._event.cwd if self._has_new_folder else None
            )
        return notice.line(parts)
