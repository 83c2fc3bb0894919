"""Handling the events before and after a tool call."""

import os

from memark.hook.handler import Answer, Handler
from memark.hosts.base import HostLimits
from memark.hosts.tool_calls import read_tool_call
from memark.injection.budget import RemainingBudget, budget_chars
from memark.injection.triggers import CallRequest, CallResponder, Response
from memark.messages import tr
from memark.sessions.store import Session, Sessions, open_sessions
from memark.sessions.subagents import UNNAMED

_WAIT_SECONDS = 5.0
"""Parallel calls take turns with the sessions, and a guard must not give up on its turn."""


class ToolHandler(Handler):
    def _handle(self, answer: Answer) -> None:
        event, host = self._event, self._host
        if (call := read_tool_call(event.payload.fields)) is None:
            return
        with open_sessions(self._layout, _WAIT_SECONDS, durable=False) as sessions:
            session = self._session(sessions)
            folder = (session and session.cwd) or event.cwd or os.getcwd()
            self._refresh_unless_current(folder)
            request = CallRequest(
                call,
                folder,
                self._current_project(sessions, session) if session else self._project(folder),
                session.id if session else None,
                self._subagent(sessions, session),
                HostLimits(host.id, host.cap, host.cap_unit),
                host.can_ask,
                event.kind in host.takes_context_on,
                self._hook.id,
            )
            responder = CallResponder(self._index, self._settings, request)
            reminder = ""
            if session and call.output is not None:
                from memark.injection import lessons  # not needed before a call

                reminder = lessons.after_command(
                    self._layout,
                    self._settings,
                    session,
                    call.command,
                    failed=call.failed is not False,
                )
            if responder.is_silent and not reminder:
                return
            # The answer is written before the commit, so that unsent text never counts as sent.
            with sessions.writing():
                response = responder.respond(sessions)
                budget = RemainingBudget(budget_chars(self._settings), request.limits)
                if (
                    session
                    and reminder
                    and request.takes_context
                    and budget.fits(response.text + reminder)
                ):
                    response = response._replace(text=response.text + reminder)
                    lessons.count_reminder(self._layout, session.id)
                    sessions.log.add(session.id, "note", len(reminder), [])
                stop = (response.guard, response.refusal) if response.guard else None
                answer(response.text, self._notice_of(response), stop)

    def _session(self, sessions: Sessions) -> Session | None:
        """A call can be the first that Memark hears of a session, as after an update."""
        event = self._event
        if event.session is None:
            return None
        # In Copilot CLI, a subagent's subagent names only its parent.
        session_id = sessions.subagents.session_of(event.session) or event.session
        if session := sessions.get(session_id):
            return session
        project, self._has_new_folder = self._project(event.cwd), True
        with sessions.writing():
            sessions.record(session_id, host=self._host.id, cwd=event.cwd, project=project)
            sessions.inherit_default(session_id, self._settings)
        return sessions.get(session_id)

    def _subagent(self, sessions: Sessions, session: Session | None) -> str | None:
        if self._host.marks_subagent_calls or session is None:
            return self._event.subagent
        return None if sessions.subagents.sent(session.id, UNNAMED) is None else UNNAMED

    def _notice_of(self, response: Response) -> str:
        if response.code and not self._host.can_ask:
            return tr(
                "Memark: a guard stopped a call that needs your approval ({command})",
                command=f"memark session set --allow {response.code}",
            )
        if response.is_suspended:
            return tr(
                "Memark: memory is paused, so a guard did not stop this call (memark session resume)"
            )
        return ""
