"""What each host says to a hook, and how it wants to be answered."""

import json
import os
from typing import Any, Literal, NamedTuple

from memark.hosts.base import MAX_ID_CHARS
from memark.hosts.caps import hears_updates
from memark.messages import MemarkError, tr

MAX_INPUT_BYTES = 32 << 20
MAX_PROMPT_CHARS = 4000

Occasion = Literal["start", "resume", "prompt", "subagent", "compaction", "compaction-check"]

_OCCASIONS: dict[str, Occasion] = {
    "sessionstart": "start",
    "userpromptsubmit": "prompt",
    "beforeagent": "prompt",
    "beforesubmitprompt": "prompt",
    "subagentstart": "subagent",
    "precompact": "compaction",
    "postcompact": "compaction",
    "precompress": "compaction",
}


class Event(NamedTuple):
    host: str
    """The one that is calling, which may be running another host's hooks."""
    name: str
    occasion: Occasion
    session: str | None
    cwd: str | None
    prompt: str
    title: str | None
    transcript: str | None
    subagent: str | None
    is_clear: bool

    @property
    def takes_context(self) -> bool:
        if not hears_updates(self.host):
            return self.occasion in ("start", "resume")
        return self.occasion in ("start", "resume", "prompt", "subagent")

    @property
    def shows_notices(self) -> bool:
        return self.host != "cursor"


def read_event(configured: str, data: bytes) -> Event | None:
    """None for an event that is no business of ours. Raises `bad-payload`."""
    fields = _fields(data)
    name = _text(fields, "hook_event_name", "hookEventName")
    if name is None:
        raise _bad(tr("it names no event"))
    occasion, subagent = _OCCASIONS.get(name.lower()), _text(fields, "agent_id")
    host = _caller(configured, fields)
    if occasion == "start" and fields.get("source") == "resume":
        # Gemini CLI does not restore what a hook added at the start.
        occasion = "start" if host == "gemini" else "resume"
    elif name == "PreCompress" and fields.get("trigger") != "manual":
        # Gemini CLI sends this on every turn, before it looks whether there is anything to compress.
        occasion = "compaction-check"
    if occasion is None or (subagent and occasion != "subagent"):
        return None
    session = _text(fields, "conversation_id", "session_id", "sessionId")
    if session and len(session) > MAX_ID_CHARS:
        raise _bad(tr("its session id has more than {limit} characters", limit=MAX_ID_CHARS))
    return Event(
        host=host,
        name=name,
        occasion=occasion,
        session=session,
        cwd=_workspace(fields) or _text(fields, "cwd"),
        prompt=(_text(fields, "prompt") or "")[:MAX_PROMPT_CHARS],
        title=_text(fields, "session_title"),
        transcript=_text(fields, "transcript_path"),
        subagent=subagent,
        is_clear=fields.get("source") == "clear",
    )


def reply(event: Event, context: str, notice: str) -> bytes:
    """`context` is for the model and `notice` for the person. ASCII, so no code page garbles it."""
    output: dict[str, object] = {}
    if context and event.host == "cursor":
        output["additional_context"] = context
    elif context:
        output["hookSpecificOutput"] = {"hookEventName": event.name, "additionalContext": context}
    if notice and event.shows_notices:
        output["systemMessage"] = notice
    return json.dumps(output).encode() + b"\n" if output else b""


def _fields(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_INPUT_BYTES:
        raise _bad(tr("it is larger than {limit} MiB", limit=MAX_INPUT_BYTES >> 20))
    try:
        # Cursor on Windows has been seen to send two BOMs.
        fields = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
    except (ValueError, RecursionError) as error:
        raise _bad(tr("it is not JSON in UTF-8")) from error
    if not isinstance(fields, dict):
        raise _bad(tr("it is not a JSON object"))
    return fields


def _caller(configured: str, fields: dict[str, Any]) -> str:
    """Cursor and VS Code also run the hooks in Claude Code's settings."""
    if "cursor_version" in fields or "conversation_id" in fields:
        return "cursor"
    if configured == "claude-code" and fields.keys() & {"sessionId", "hookEventName", "timestamp"}:
        return "vscode"
    return configured


def _workspace(fields: dict[str, Any]) -> str | None:
    match fields.get("workspace_roots"):
        case [str(root), *_]:
            # On Windows, Cursor gives a URI's path: /c:/work.
            return _clean(root[1:] if os.name == "nt" and root[2:3] == ":" else root)
    return None


def _text(fields: dict[str, Any], *keys: str) -> str | None:
    values = (fields.get(key) for key in keys)
    return next((_clean(each) for each in values if isinstance(each, str) and each.strip()), None)


def _clean(text: str) -> str:
    """JSON can carry lone surrogates and NULs, which neither SQLite nor a path can."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def _bad(cause: str) -> MemarkError:
    return MemarkError("bad-payload", tr("The host's input cannot be used: {cause}.", cause=cause))
