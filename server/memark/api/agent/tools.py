"""The work of each tool. Each function returns the text that the model gets as its reply."""

from collections.abc import Sequence

from memark.api.agent import replies
from memark.api.agent.caller import Caller
from memark.citations.refresh import refresh
from memark.connect.upgrades import session_limits
from memark.hosts.registry import host_limits
from memark.injection.delivery import Request, deliver
from memark.library.agent import notes, reads, writes
from memark.library.memories import daily_logs, usage
from memark.messages import MemarkError, tr
from memark.sessions.store import open_sessions
from memark.text.triggers.changes import TriggerChanges
from memark.text.types import Strength

Scope = notes.Scope
OLD_DAYS = daily_logs.OLD_DAYS

_DEFAULT_HITS = 5


def context(caller: Caller, seen: str | int | None) -> str:
    library, project, host = caller.library, caller.library.project(), caller.host
    key, root = (project.key, project.root) if project else (None, None)
    host_id = host.id if host else None
    refresh(library.index, project)
    with open_sessions(library.layout) as sessions:
        session = sessions.record(
            caller.reader(sessions).id, host=host_id, cwd=library.cwd, project=key
        )
        limits = host_limits(host_id, library.cwd, root)
        if host and any(call[:2] == (host.id, "hook") for call in sessions.calls()):
            tool_hooks = session_limits(library.layout, host, library.cwd).tool_hooks
            limits = limits._replace(tool_hooks=tool_hooks)
        marker = str(seen) if seen else None
        may_be_new = not marker and caller.connection.lookup.is_process(session.id)
        sessions.inherit_default(session.id, library.settings(), renew=may_be_new)
        request = Request(
            session.id,
            key,
            limits,
            fresh=not marker,
            seen=marker,
            cwd=library.cwd,
            own_proposals=False,  # one server can serve subagents and later conversations
        )
        # The caller may be a subagent, and must not use up its parent's next update.
        hooked = bool(session.title and host and host.takes_updates)
        return replies.context(
            deliver(
                library.index, sessions, library.settings(), request, preview=hooked, is_sent=True
            )
        )


def search(caller: Caller, query: str, limit: int | None) -> str:
    return replies.hits(
        reads.find(caller.library, query, _DEFAULT_HITS if limit is None else limit)
    )


def read(caller: Caller, id: str) -> str:
    versions = caller.connection.versions
    if scope := _scope(id):
        file = notes.notes(caller.library, scope)
        versions[scope] = file.version
        text = file.for_model()
        usage.note_read(caller.library, file.shown)
        return replies.notes(text)
    found = reads.read(caller.library, id)
    versions[found.entry.id] = found.entry.text_digest
    usage.note_read(caller.library, [found.entry])
    return replies.reading(found)


def write(
    caller: Caller,
    title: str,
    body: str,
    tags: Sequence[str],
    scope: Scope | None,
    strength: Strength | None,
    triggers: TriggerChanges,
    expires: str | None = None,
    reason: str | None = None,
    cites: Sequence[str] | None = None,
) -> str:
    return replies.proposed(
        writes.write(
            caller.library,
            caller.writer(),
            title,
            body,
            tags,
            scope,
            strength,
            triggers,
            expires,
            reason,
            cites,
        )
    )


def revise(
    caller: Caller,
    id: str,
    body: str | None,
    title: str | None,
    tags: Sequence[str],
    triggers: TriggerChanges,
    expires: str | None = None,
    reason: str | None = None,
    cites: Sequence[str] | None = None,
) -> str:
    library, writer, versions = caller.library, caller.writer(), caller.connection.versions
    if scope := _scope(id):
        if body is None or triggers.given or expires or cites:
            raise MemarkError(
                "bad-request",
                tr(
                    "A notes file takes a body, and no triggers, citations or expiry. Set those on one memory, by its id."
                ),
            )
        return replies.proposed(
            writes.rewrite(library, writer, scope, body, versions.get(scope), reason)
        )
    target = reads.visible(library, id).id
    return replies.proposed(
        writes.revise(
            library,
            writer,
            target,
            body,
            title,
            tags,
            versions.get(target),
            triggers,
            expires,
            reason,
            cites,
        )
    )


def log(caller: Caller, note: str) -> str:
    return replies.written(daily_logs.log(caller.library, note, caller.writer().author))


def reflect(caller: Caller, text: str | None, day: str | None) -> str:
    if text is None:
        return replies.daily_log(reads.journal(caller.library, day))
    return replies.written(daily_logs.reflect(caller.library, text, day, caller.writer().author))


def consolidate(
    caller: Caller, log: Sequence[str], project: Sequence[str], user: Sequence[str]
) -> str:
    return replies.consolidated(
        writes.consolidate(caller.library, caller.writer(), log, project, user)
    )


def maintain(caller: Caller, summary: str | None, digest: str | None, days: int | None) -> str:
    library, writer = caller.library, caller.writer()
    days = OLD_DAYS if days is None else days
    if summary is None:
        return replies.old_logs(daily_logs.old_logs(library, days, writer.author))
    if not digest:
        raise MemarkError(
            "bad-request", tr("Call this without a summary first, to get the digest.")
        )
    return replies.written(writes.summarise(library, writer, summary, digest, days))


def _scope(memory_id: str) -> Scope | None:
    scopes: dict[str, Scope] = {"project": "project", "global": "global"}
    return scopes.get(memory_id.strip().lower())
