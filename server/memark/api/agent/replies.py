"""The text of each tool's reply. Stored text is escaped, so that it cannot pose as Memark's own."""

from collections.abc import Iterator, Sequence

from memark.index.entry import Entry
from memark.injection.delivery import Delivery
from memark.library.agent.reads import MAX_READ_CHARS, Found
from memark.library.agent.writes import Consolidation, Proposed
from memark.library.memories.daily_logs import BATCH_CHARS, OldLogs, Written
from memark.messages import tr, trn
from memark.text.safety.escaping import escape, escape_line
from memark.text.triggers.wording import field_lines

_LINE_CHARS = 300


def context(delivery: Delivery) -> str:
    if delivery.text and delivery.silence != "dry":
        return delivery.text
    if delivery.silence == "unchanged":
        return tr("Nothing has changed since {marker}.", marker=delivery.marker)
    return tr("The user has not loaded memory into this session. memory_search still works.")


def hits(found: Sequence[Found]) -> str:
    return "\n\n".join("\n".join(_hit(hit)) for hit in found) or tr("No memory matches.")


def reading(found: Found) -> str:
    entry = found.entry
    tags = " ".join(f"#{tag}" for tag in map(escape_line, entry.tags))
    heading = f"{_heading(entry)} {_line(tags)}".rstrip()
    triggers = map(escape_line, [*field_lines(entry.when, entry.guard), *found.citations])
    return "\n".join(
        [heading, *triggers, *_warnings(found), "", _bounded(entry.text, MAX_READ_CHARS)]
    )


def notes(text: str) -> str:
    advice = tr(
        "To revise this file, keep each anchor line above its memory, and put new memories, each under a heading, before the first anchor. The file follows."
    )
    return f"{advice}\n\n{text}"


def daily_log(entries: Sequence[Entry]) -> str:
    blocks = [f"{_heading(entry)}\n{escape(entry.text)}" for entry in entries]
    return "\n\n".join(blocks) or tr("That day has no log and no reflection.")


def proposed(result: Proposed) -> str:
    return _pending(result.id, result.project) + _cleaning(result.cleaned)


def written(result: Written) -> str:
    if result.shelf:
        return _pending(result.id, result.project) + _cleaning(result.cleaned)
    done = tr("Logged.") if result.kind == "log" else tr("The reflection is saved.")
    return " ".join(filter(None, (done, result.id))) + _cleaning(result.cleaned)


def consolidated(result: Consolidation) -> str:
    left_out = [tr("A point was left out. {reason}", reason=reason) for reason in result.known]
    return "\n".join([*map(written, result.records), *map(escape_line, left_out)])


def old_logs(result: OldLogs) -> str:
    lines = [tr("No old logs need a summary.")]
    if result.logs:
        logs = "\n".join(f"{log.day} {log.text}" for log in result.logs)
        lines = [
            f"digest: {result.digest}",
            trn(
                "Unreviewed logs follow. {count} more entry is left for later.",
                "Unreviewed logs follow. {count} more entries are left for later.",
                result.remaining,
            ),
            "",
            _bounded(logs, BATCH_CHARS + 10_000),
        ]
    if result.unanchored:
        lines.append(tr("Some old logs are left out until the user runs memark migrate on them."))
    return "\n".join(lines)


def _hit(found: Found) -> Iterator[str]:
    title, snippet = _line(found.entry.title), _line(found.snippet)
    yield f"{_heading(found.entry)} {title}"
    if snippet.removeprefix("- ") != title:
        yield snippet
    yield from _warnings(found)


def _heading(entry: Entry) -> str:
    if entry.journal == "log":
        label = tr("unreviewed log, {day}", day=entry.day)
    elif entry.journal:
        label = tr("unreviewed reflection, {day}", day=entry.day)
    else:
        label = f"{entry.strength}, {'project' if entry.project else 'global'}"
    return f"{entry.id} ({label})"


def _warnings(found: Found) -> Iterator[str]:
    if found.superseded:
        yield found.superseded
    if found.stale_paths:
        paths = ", ".join(" → ".join(filter(None, move)) for move in found.stale_paths)
        yield tr("[Stale path: {paths}]", paths=_line(paths))
    yield from map(str.strip, found.stale_citations)


def _bounded(text: str, limit: int) -> str:
    cut = "\n" + tr("(The rest is cut off: it is too long for one reply.)")
    return escape(text[:limit]) + cut * (len(text) > limit)


def _line(text: str) -> str:
    return escape_line(text[:_LINE_CHARS])


def _pending(memory_id: str | None, project: str | None) -> str:
    if project:
        return tr("{id} waits in the inbox for the user's review, for this project.", id=memory_id)
    return tr("{id} waits in the inbox for the user's review, for all projects.", id=memory_id)


def _cleaning(cleaned: bool) -> str:
    notice = tr('Hidden text was removed, or reserved syntax was rewritten as "<!--memory:".')
    return f" {notice}" if cleaned else ""
