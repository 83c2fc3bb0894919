"""Saying why each memory comes with a tool call, stops it, or does neither."""

import time
from collections.abc import Sequence

from memark.hosts.tool_calls import ToolCall
from memark.index import filters, orders
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.injection.reasons import BUILT_IN, Outcome, Reason, Verdict
from memark.injection.triggers import CallRequest, CallResponder, Response, Withheld
from memark.messages import tr
from memark.sessions.selection import ALL, selected
from memark.text.triggers.wording import condition

MAX_UNMATCHED = 20
"""How many memories are listed whose triggers do not match, besides those that were asked about."""


def explain_call(
    index: Index,
    request: CallRequest,
    responder: CallResponder,
    response: Response,
    asked: Sequence[Entry] = (),
) -> list[Verdict]:
    visible = selected(ALL, request.project, time.time())
    known = filters.UNSHADOWED & filters.WITH_TEAM
    found = [
        *responder.matcher.matches(known),
        *responder.matcher.matches(visible),
    ]
    matched = {match.reason.id: match.reason for match in found}
    matched |= {reason.id: reason for reason in (*response.reasons, *response.stopped_by)}
    wanted = filters.with_ids([*matched, *response.withheld])
    entries = [*index.select(visible & wanted, orders.BY_PRIORITY), *asked]
    entries += index.select(known & wanted)
    others = index.select(visible & filters.TRIGGERED & ~wanted, orders.BY_PRIORITY)
    entries += [entry for entry in others if _is_about(entry, request.call)][:MAX_UNMATCHED]
    stopping = {reason.id for reason in response.stopped_by}
    coming = {reason.id for reason in response.reasons}

    verdicts: dict[str, Verdict] = {}
    if BUILT_IN in stopping:
        cause = tr("The call would review memories, or change the library or its settings.")
        verdicts[BUILT_IN] = Verdict(BUILT_IN, tr("The built-in guard"), "asks", cause)
    for entry in entries:
        reason = matched.get(entry.id)
        outcome: Outcome = "withheld" if reason or entry.id in response.withheld else "no-match"
        sentences = [matching(reason) if reason else ""]
        if entry.id in stopping:
            outcome = "denies" if response.guard == "deny" else "asks"
        elif entry.id in coming:
            outcome = "comes"
        elif entry.id in response.withheld:
            sentences.append(withholding(response.withheld[entry.id]))
        elif reason:
            sentences.append(inactivity(entry, request.project))
        elif any(entry.when):
            sentences.append(
                tr("It applies only when {condition}.", condition=condition(entry.when))
            )
        else:
            sentences.append(tr("It has no triggers, so it belongs in the snapshot."))
        text = " ".join(filter(None, sentences))
        verdicts.setdefault(entry.id, Verdict(entry.id, entry.title, outcome, text))
    return list(verdicts.values())


def inactivity(entry: Entry, project: str | None) -> str:
    """Why a model that works in `project` cannot be sent a memory."""
    if entry.shelf == "inbox":
        return tr("It has not been reviewed yet.")
    if entry.shelf:
        return tr("It is archived.") if entry.shelf == "archive" else tr("It is in the trash.")
    if not entry.enabled:
        return tr("It is disabled.")
    if entry.project not in (None, project):
        return tr("It belongs to another project.")
    if entry.invalid:
        return tr("Its file has a problem that must be fixed first.")
    if entry.meta_value("expires"):
        return tr("It has expired.")
    return tr("It is withheld until you review it, or a team memory replaces it.")


def _is_about(entry: Entry, call: ToolCall) -> bool:
    when = entry.when
    return bool(
        (when.paths and (call.writes or call.command))
        or (when.commands and call.command)
        or (when.errors and call.output)
    )


def matching(reason: Reason) -> str:
    match reason.kind:
        case "path":
            return tr("The path trigger `{pattern}` matches.", pattern=reason.pattern)
        case "command":
            return tr("The command trigger `{pattern}` matches.", pattern=reason.pattern)
        case "error":
            return tr("The error trigger `{pattern}` matches.", pattern=reason.pattern)
        case "citation":
            return tr("It cites `{path}`.", path=reason.pattern)
        case "prompt":
            return tr("The prompt is about it: {words}.", words=reason.pattern)
    return tr("It quotes the same error.")


def withholding(cause: Withheld) -> str:
    return {
        "paused": tr("Memory is paused, which also suspends guards."),
        "not-loaded": tr("The session does not load it."),
        "host-loads": tr("The host loads the same text from its own files."),
        "sent": tr("The session has already been sent its text."),
        "no-room": tr("It does not fit this time, and comes with the next call that matches."),
        "refused": tr("Another guard stops the call, so it comes when a matching call runs."),
    }[cause]
