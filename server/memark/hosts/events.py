"""Hook events: those that Memark subscribes to, and the payload of one that has happened."""

import json
from typing import Any, Literal

from memark.hosts.tool_calls import MAX_INPUT_BYTES
from memark.messages import MemarkError, tr
from memark.tuples import NamedTuple

EventKind = Literal[
    "start",
    "resume",
    "prompt",
    "subagent",
    "subagent-end",
    "compaction",
    "compaction-check",
    "mcp-call",
    "before-tool",
    "after-tool",
]
"""`start` and `compaction` mean that the model has lost what it was sent, and `compaction-check`
that it may have. `subagent-end` means that a subagent has ended or lost its context. `mcp-call` means
that the session is about to call one of Memark's tools."""


class Subscription(NamedTuple):
    """An event for which `memark connect` installs the hook."""

    name: str
    """The host's name for the event."""
    kind: EventKind
    matcher: str | None = None
    """The host's filter for the event, such as a pattern of tool names."""
    optional: bool = False
    """An install without this hook still works. Set it on every event that is added later."""


class Payload:
    """The JSON object that a host writes to the hook's stdin. Raises `bad-payload`."""

    def __init__(self, data: bytes) -> None:
        if len(data) > MAX_INPUT_BYTES:
            raise bad_payload(tr("it is larger than {limit} MiB", limit=MAX_INPUT_BYTES >> 20))
        try:
            # Cursor on Windows has been seen to send two BOMs.
            fields = json.loads(data.decode(errors="replace").lstrip("\ufeff"))
        except (ValueError, RecursionError) as error:
            raise bad_payload(tr("it is not JSON in UTF-8")) from error
        if not isinstance(fields, dict):
            raise bad_payload(tr("it is not a JSON object"))
        self.fields: dict[str, Any] = fields

    def has(self, *keys: str) -> bool:
        """Whether any of the keys is present."""
        return any(key in self.fields for key in keys)

    def text(self, *keys: str) -> str | None:
        """Return the first of the keys' values that is a string and is not blank."""
        for key in keys:
            if isinstance(value := self.fields.get(key), str) and value.strip():
                return storable(value)
        return None


class Event(NamedTuple):
    """What has happened, in the same terms for every host."""

    name: str
    kind: EventKind
    session: str | None
    cwd: str | None
    prompt: str
    title: str | None
    transcript: str | None
    subagent: str | None
    is_clear: bool
    payload: Payload

    @property
    def begins_session(self) -> bool:
        return self.kind in ("start", "resume")

    @property
    def is_tool_call(self) -> bool:
        return self.kind in ("before-tool", "after-tool")

    @property
    def source(self) -> str | None:
        """Why a session begins, if the host says: `startup`, `resume`, `clear` or `compact`."""
        return self.payload.text("source")


def storable(text: str) -> str:
    """Replace lone surrogates and NULs, which JSON can carry but SQLite and paths cannot."""
    return text.encode(errors="replace").decode().replace("\0", " ")


def bad_payload(cause: str) -> MemarkError:
    return MemarkError("bad-payload", tr("The host's input cannot be used: {cause}.", cause=cause))
