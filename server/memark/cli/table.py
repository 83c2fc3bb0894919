"""The table that `list` draws in a terminal. No other module imports rich."""

from collections.abc import Sequence
from datetime import UTC, datetime

from rich.console import Console
from rich.table import Table
from rich.text import Text

from memark.cli.console import Json, short_id
from memark.cli.render import strength_name, visible
from memark.messages import tr

_COLOURS = {"rule": "red", "preference": "yellow", "fact": None}
_SHOWN_PATTERNS = 3
_HOUR, _DAY = 3600, 86_400


def print_table(items: Sequence[Json], notes: Sequence[str]) -> None:
    """Print a row for each memory, with its note below the title. An empty column is left out."""
    columns = {
        tr("Id"): [visible(short_id(item["id"]), fg="cyan") for item in items],
        tr("Title"): [
            visible(item["title"]) + (note and "\n" + visible(note, dim=True))
            for item, note in zip(items, notes, strict=True)
        ],
        tr("Strength"): [
            visible(strength_name(item["strength"]), fg=_COLOURS[item["strength"]])
            for item in items
        ],
        tr("Triggers"): list(map(_triggers, items)),
        tr("Tags"): [
            " ".join(visible(f"#{tag}", fg="blue") for tag in item["tags"]) for item in items
        ],
        tr("Age"): [visible(_age(item["updated"]), dim=True) for item in items],
    }
    columns = {heading: cells for heading, cells in columns.items() if any(cells)}
    table = Table(box=None, pad_edge=False)
    for heading in columns:
        is_short = heading in (tr("Id"), tr("Strength"), tr("Age"))
        table.add_column(heading, no_wrap=is_short, overflow="fold")
    for row in zip(*columns.values(), strict=True):
        table.add_row(*map(Text.from_ansi, row))  # a plain string would be read as markup
    Console().print(table)


def _triggers(item: Json) -> str:
    patterns = [pattern for kind in item["when"].values() for pattern in kind]
    lines = [visible(pattern, fg="cyan") for pattern in patterns[:_SHOWN_PATTERNS]]
    if more := patterns[_SHOWN_PATTERNS:]:
        lines.append(visible(tr("and {count} more", count=len(more)), dim=True))
    if item["guard"]:
        lines.append(visible(tr("guard: {guard}", guard=item["guard"]), fg="red"))
    return "\n".join(lines)


def _age(timestamp: str) -> str:
    seconds = max(0, int((datetime.now(UTC) - datetime.fromisoformat(timestamp)).total_seconds()))
    if seconds < _HOUR:
        return tr("{minutes}min", minutes=seconds // 60)
    if seconds < _DAY:
        return tr("{hours}h", hours=seconds // _HOUR)
    if seconds < 365 * _DAY:
        return tr("{days}d", days=seconds // _DAY)
    return tr("{years}y", years=seconds // (365 * _DAY))
