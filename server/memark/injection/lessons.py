"""Helping a lesson outlast its session. Memark only reminds: judging a lesson is the agent's work."""

import os

from memark.index import filters, orders
from memark.index.connection import Index
from memark.injection.budget import RemainingBudget
from memark.injection.templates import words_for
from memark.sessions import tallies
from memark.sessions.store import Session
from memark.store.layout import Layout
from memark.store.settings import Settings
from memark.text.language.lessons import asked_to_remember, teaches

MAX_REMINDERS = 3
FAILURES_BEFORE_REMINDER = 2
MAX_SHARE = 0.25
"""The largest share of a snapshot's budget that the session's own proposals, or a note, take."""


def after_prompt(layout: Layout, settings: Settings, session: str | None, prompt: str) -> str:
    """The reminder, if the prompt reads like a lesson. Call `count_reminder` if it is sent."""
    is_due = teaches(prompt) and _may_remind(layout, settings, session)
    return words_for(settings).lesson_in_prompt if is_due and not asked_to_remember(prompt) else ""


def after_command(
    layout: Layout, settings: Settings, session: Session, command: str, *, failed: bool
) -> str:
    """Count a failure, or return the reminder if a command that kept failing has now worked."""
    is_silent = settings.paused or session.paused or settings.recall_dry
    tally = tallies.failures(layout.root, session.id, command)
    if tally is None or not settings.reminders:
        return ""
    if failed:
        tally.add()
        return ""
    kept_failing = tally.count() >= FAILURES_BEFORE_REMINDER
    is_due = (
        tally.reset()
        and kept_failing
        and not is_silent
        and session.selection(settings).mode in ("all", "custom")
        and _may_remind(layout, settings, session.id)
    )
    return words_for(settings).lesson_in_command if is_due else ""


def count_reminder(layout: Layout, session: str) -> None:
    _reminders(layout, session).add()


def own_proposals(
    index: Index,
    settings: Settings,
    session: str | None,
    project: str | None,
    budget: RemainingBudget,
) -> str:
    """The session's pending proposals, for a model that has lost the context in which it made them.

    They carry no label such as `[rule]`, and are not tracked as sent.
    """
    where = filters.having(shelf="inbox", session=session, source="auto", plan=None, conflict=None)
    where &= filters.in_scope(project) & filters.UNSHADOWED & filters.INTACT
    if not session or not (entries := index.select(where, orders.IN_FILES)):
        return ""
    from memark.injection.render import block_of

    words = words_for(settings)
    blocks = [block_of(entry._replace(strength="fact"), words) for entry in entries]
    blocks = [block._replace(name=words.unreviewed + block.title) for block in blocks]
    # Where their texts do not fit, their titles may. No tool reads a proposal, so a cut is final.
    for texts in (
        [block.text for block in blocks],
        [block._replace(body=_start(block.body, settings)).text for block in blocks],
        [block._replace(label=words.unreviewed).title_line for block in blocks],
    ):
        if budget.share(text := words.proposals + "".join(texts)) <= MAX_SHARE:
            return text
    return ""


def _start(body: str, settings: Settings) -> str:
    return body[: settings.delta_body_chars] + "…" * (len(body) > settings.delta_body_chars)


def _may_remind(layout: Layout, settings: Settings, session: str | None) -> bool:
    """In a read-only library, nothing could be proposed and reminders could not be counted."""
    return (
        settings.reminders
        and settings.anchors
        and os.access(layout.root, os.W_OK)
        and _reminders(layout, session or "").count() < MAX_REMINDERS
    )


def _reminders(layout: Layout, session: str) -> tallies.Tally:
    return tallies.Tally(layout.root, session, "reminders")
