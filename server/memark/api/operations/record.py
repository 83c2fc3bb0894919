"""Operations on the record: each memory's versions and use, and what sessions were sent."""

from attrs import frozen

from memark.api.operation import Operation
from memark.api.operations.sessions import known
from memark.injection.reasons import BUILT_IN
from memark.library.library import Library
from memark.library.memories import history, usage
from memark.messages import tr
from memark.sessions.log import EventKind, Part, Why
from memark.sessions.sent import Extent
from memark.sessions.store import open_sessions
from memark.text import dates


@frozen
class LoggedMemory:
    id: str
    """`built-in` for the built-in guard."""
    title: str | None
    """Its title now, or null if it is gone."""
    reason: str
    """`why` and `pattern` in words."""
    why: Why
    pattern: str
    """The trigger's pattern, or the words of a prompt that matched."""
    extent: Extent
    chars: int


@frozen
class LoggedEvent:
    time: str
    event: EventKind
    chars: int
    memories: list[LoggedMemory]


@frozen
class SessionLog:
    session: str
    events: list[LoggedEvent]
    """The oldest first."""


def session_log(library: Library, session: str | None = None) -> SessionLog:
    """List each delivery and each stopped call of a session, by default the latest."""
    with open_sessions(library.layout) as sessions:
        session_id = known(library, sessions, session).id
        events = sessions.log.of_session(session_id)
    titles = usage.titles(library.index, {part.id for event in events for part in event.parts})
    titles[BUILT_IN] = tr("The built-in guard")
    return SessionLog(
        session_id,
        [
            LoggedEvent(
                dates.timestamp(event.at),
                event.kind,
                event.chars,
                [
                    LoggedMemory(part.id, titles.get(part.id), _reason(part), *part[1:])
                    for part in event.parts
                ],
            )
            for event in events
        ],
    )


def _reason(part: Part) -> str:
    pattern = part.pattern
    match part.why:
        case "loaded":
            return tr("The session loads it.")
        case "added":
            return tr("It is new to the session.")
        case "changed":
            return tr("It has changed.")
        case "removed":
            return tr("It no longer applies.")
        case "path":
            return tr("A path matched {pattern}", pattern=pattern)
        case "command":
            return tr("A command matched {pattern}", pattern=pattern)
        case "error":
            return tr("An error matched {pattern}", pattern=pattern)
        case "citation":
            return tr("It cites {pattern}", pattern=pattern)
        case "failure":
            return tr("It quotes the error.")
        case "prompt":
            return tr("The prompt matched {pattern}", pattern=pattern)


OPERATIONS = (
    Operation("history", history.list_versions),
    Operation("history.restore", history.restore_version),
    Operation("sessions.log", session_log),
    Operation("usage", usage.usage),
)
