"""What a check reports, in byte offsets and with no editor's types."""

from collections.abc import Callable
from typing import Literal, NamedTuple

from memark.text.edits import Edit

Severity = Literal["error", "warning", "info", "hint"]


class Fix(NamedTuple):
    title: str
    edits: list[Edit]


class Related(NamedTuple):
    """Another line that a finding is about."""

    path: str | None
    """None for the same file."""
    line: int
    message: str


class Finding(NamedTuple):
    code: str
    severity: Severity
    start: int
    end: int
    message: str
    fixes: Callable[[], list[Fix]] = list
    """Worked out only when somebody asks, since checks run on every keystroke."""
    related: Related | None = None
