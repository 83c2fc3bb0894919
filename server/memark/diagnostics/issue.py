"""What a check says about a whole memory."""

from typing import NamedTuple

from memark.diagnostics.model import Severity


class Issue(NamedTuple):
    code: str
    severity: Severity
    message: str
    related: str | None = None
    """The id of the other memory that it is about."""
