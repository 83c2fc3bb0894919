"""Operations for daily logs, import, export and settings."""

from collections.abc import Sequence
from typing import BinaryIO

from memark.api.operation import Operation
from memark.library.admin import configuration, errors
from memark.library.library import Library
from memark.library.memories import daily_logs, links, samples
from memark.library.memories.daily_logs import OLD_DAYS, Consolidated, OldLogs, Written
from memark.transfer import conversion, discovery, export, importer, incoming, location


def read_text(stream: BinaryIO) -> str:
    """Read piped text for a request, with the same size limit and decoding as an imported file."""
    data = stream.read(incoming.MAX_BYTES + 1)
    incoming.require_bytes(len(data))
    return incoming.decode(data)


# Only the user calls operations, so these wrappers leave the author out of the request.


def _log(library: Library, note: str) -> Written:
    """Add one entry to today's log for the project."""
    return daily_logs.log(library, note)


def _note(library: Library, text: str, title: str | None = None, project: bool = False) -> Written:
    """Add a note, global unless `project` is true. It needs no title, and works without anchors."""
    return daily_logs.note(library, text, title, project)


def _reflect(library: Library, text: str, day: str | None = None) -> Written:
    """Set the project's reflection for a day, by default today. Its old text goes to the trash."""
    return daily_logs.reflect(library, text, day)


def _consolidate(
    library: Library, log: Sequence[str] = (), project: Sequence[str] = (), user: Sequence[str] = ()
) -> Consolidated:
    """Save points to the daily log, to project memory and to global memory, as one record each."""
    return daily_logs.consolidate(library, log, project, user)


def _old_logs(library: Library, days: int = OLD_DAYS) -> OldLogs:
    """List the project's oldest logs that are over `days` days old and have no summary yet."""
    return daily_logs.old_logs(library, days)


def _maintain(
    library: Library, summary: str, digest: str, days: int = OLD_DAYS, title: str | None = None
) -> Written:
    """Save a summary of the logs that `journal.old` returned with `digest`, and archive them."""
    return daily_logs.maintain(library, summary, digest, days, title)


OPERATIONS = (
    Operation("journal.log", _log),
    Operation("journal.note", _note),
    Operation("journal.reflect", _reflect),
    Operation("journal.consolidate", _consolidate),
    Operation("journal.old", _old_logs),
    Operation("journal.maintain", _maintain),
    Operation("links.add", links.add_link),
    Operation("links.list", links.list_links),
    Operation("links.remove", links.remove_link),
    Operation("import", importer.import_memories),
    Operation("import.convert", conversion.convert),
    Operation("import.discover", discovery.discover, slow=True),
    Operation("export", export.export),
    Operation("location.get", location.get_location, refresh=False),
    Operation("location.set", location.set_location, refresh=False),
    Operation("samples.seed", samples.seed),
    Operation("config.get", configuration.get_config),
    Operation("config.set", configuration.set_config),
    Operation("errors.list", errors.list_errors),
    Operation("errors.clear", errors.clear_errors),
)
