"""One kind of reason why a memory may no longer be true."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from attrs import frozen

from memark.index.entry import Entry
from memark.library.library import Library
from memark.text.memory import Memory


@frozen
class StaleReason:
    kind: str
    message: str
    on_confirm: str
    """A sentence that says what confirming the memory does about this reason."""
    diff: str | None = None
    """A unified diff of what has changed, if the earlier text is known."""
    path: str | None = None
    """The file to look at, if there is one."""
    line: int = 1
    token: str = ""
    """Changes whenever the evidence does, so that only what the user saw can be confirmed."""


class Kind(NamedTuple):
    find: Callable[[Library, str | None], Iterable[tuple[Entry, StaleReason]]]
    """The reasons for the memory with this id or, for None, for all live memories."""
    confirm: Callable[[Library, Entry, Memory], Memory]
    """The memory as it is once the user has said that it still holds."""
