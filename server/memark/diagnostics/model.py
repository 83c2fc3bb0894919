"""What a rule is, what it is given, and what it reports. Nothing here knows an editor's types."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Generic, Literal, NamedTuple, TypeVar

from attrs import frozen

from memark.diagnostics.repository import Repositories
from memark.index.entry import Entry
from memark.index.similarity import is_compared
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.parser import Document, Record
from memark.text.records import with_front_matter

MAX_COMPARED = 2000
"""Comparing a memory with the others takes about a millisecond, so one request does this many."""

Severity = Literal["error", "warning", "info", "hint"]
T = TypeVar("T")


class Fix(NamedTuple):
    title: str
    edits: list[Edit]
    is_safe: bool = False
    """It needs no judgement, so `memark check --fix` applies it."""


class Related(NamedTuple):
    """Another place that a diagnostic is about."""

    path: str | None
    """An absolute path, or None for the same file."""
    line: int
    message: str
    memory_id: str | None = None


class Diagnostic(NamedTuple):
    code: str
    severity: Severity
    message: str
    start: int = 0
    end: int = 0
    """A half-open range of the file's bytes. `Rule.check_memories` leaves it out."""
    fixes: Callable[[], list[Fix]] = list
    """A function, because rules run on every keystroke and fixes are seldom asked for."""
    related: Related | None = None


class File(NamedTuple):
    """A file to check, with its text from the disk or from an editor."""

    library: Library
    source: Source
    brief: bool = False
    """Nobody has the file open, so a rule reports a harmless problem only once."""

    @property
    def document(self) -> Document:
        return self.source.document

    @property
    def blocks_for_models(self) -> Sequence[Record]:
        """The records and, outside the library, the front matter, which a host loads as well."""
        return self.document.records if self.source.place else with_front_matter(self.document)


class Memories(NamedTuple):
    """Saved memories to check, as the index holds them."""

    library: Library
    entries: Sequence[Entry]
    found: Mapping[str, list[Diagnostic]]
    """What the rules earlier in the registry have reported, by memory id."""

    @property
    def sent(self) -> list[Entry]:
        """The memories that models get."""
        return list(filter(is_compared, self.entries))

    def related(self, other: Entry) -> Related:
        path = self.library.layout.absolute(other.path)
        return Related(path, other.line, tr("The other memory is here."), other.id)


@frozen
class SlowCheck(Generic[T]):
    """A check that needs Git or other files, and so cannot run on every keystroke."""

    gather: Callable[[File, Repositories], T]
    """Runs in the background when a file is opened or saved. Its result must stay usable while
    the text is edited, so it holds no offsets."""
    report: Callable[[File, T], Iterable[Diagnostic]]
    """Runs on every keystroke, with the last result of `gather`."""


@frozen
class Rule:
    """One diagnostic code. A rule gives at least one of the three kinds of check."""

    code: str
    check: Callable[[File], Iterable[Diagnostic]] | None = None
    """Checks a file's text. It runs on every keystroke, and for the library's closed files."""
    slow_check: SlowCheck[Any] | None = None
    check_memories: Callable[[Memories], Iterable[tuple[Entry, Diagnostic]]] | None = None
    """Checks whole memories, for the panel. If the rule has no other check, editors and
    `memark check` show these diagnostics on the memory's title."""
    memory_fixes: Callable[[Document, Record, Diagnostic], list[Fix]] = lambda *_: []
    """The fixes for a diagnostic that is shown on a title."""
    dismissals: Callable[[Library, Entry], Iterable[str]] | None = None
    """What to add to a memory's `dismissed` list when the user calls this a false alarm."""
    refresh: Callable[[Library], None] | None = None
    """Checks the whole library and stores the results, for the hook, which cannot wait for Git."""
    blocks_team: bool = False
    """Makes what `check` reports an error in a team file, so that it fails a pull request."""
    per_record: bool = False
    """What `check` reports in a record depends on no other record. While the user types, it is then
    given a document without the records that are known to pass."""
