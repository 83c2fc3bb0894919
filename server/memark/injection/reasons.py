"""Why a memory is sent, stops a call, or does neither."""

from typing import Literal

from memark.sessions.sent import ReasonKind as ReasonKind
from memark.tuples import NamedTuple

BUILT_IN = "built-in"
"""Stands for a memory's id in the reason of the built-in guard."""

Outcome = Literal["comes", "denies", "asks", "withheld", "no-match"]


class Reason(NamedTuple):
    """What brought a memory. It has none of the call's own text, which may hold a secret."""

    id: str
    kind: ReasonKind
    pattern: str = ""


class Verdict(NamedTuple):
    """One line of an explanation."""

    id: str
    title: str
    outcome: Outcome
    reason: str
    """A sentence for the user."""
