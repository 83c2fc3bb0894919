"""The values that every reader returns, and the limits that all readers share."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal, NamedTuple

from attrs import Factory, define, evolve, frozen

from memark.hosts.registry import ImportKind
from memark.messages import MemarkError, tr
from memark.text.citations import MAX_CITATIONS
from memark.text.ids import digest
from memark.text.memory import (
    MAX_BODY_CHARS,
    MAX_TAG_CHARS,
    MAX_TAGS,
    MAX_TITLE_CHARS,
    clean_tags,
    compose,
    escape_reserved,
    outline,
    tidy,
)
from memark.text.meta import Meta
from memark.text.triggers.validation import usable
from memark.text.types import Home, Shelf

FORMAT_VERSION = 1
"""The version of the export format. Adding a field keeps it; changing or removing one raises it."""

PORTABLE_KEY = "dsh-memory-center:"
"""The prefix of a key that identifies the same memory in any file."""

MAX_BYTES = 128 * 1024 * 1024
MAX_RECORDS = 200_000
MAX_RECORD_BYTES = 4 * 1024 * 1024
"""A record that keeps its id is not split, so it has to fit in one library file."""
MAX_PLACES = 10_000

Kind = Literal["memark", "library", "dsh-memory-center", "server-memory", ImportKind]


@frozen
class Incoming:
    """One memory as it was read from its source."""

    text: str
    meta: Meta = Factory(Meta)
    id: str | None = None
    home: Home | None = Factory(Home)
    shelf: Shelf | None = None
    key: str | None = None
    """Identifies the part of the source that it came from, so that a later import can match it."""
    reviewed: bool = True
    """If false, restoring the memory from the archive or the trash moves it to the inbox."""
    package: str = ""
    """What was put before the title to name the file's package, with its separator."""

    def in_package(self, package: str) -> "Incoming":
        """Start a section's title with its package, unless the title has that name or no room."""
        title = outline(self.text).title
        name = escape_reserved(" ".join(package.split()))
        names = (name.casefold(), name.casefold().rpartition("/")[2])
        has_name = title.partition(" › ")[0].casefold() in names
        prefix = f"{name} › "
        fits = self.text.startswith("## ") and len(prefix + title) <= MAX_TITLE_CHARS
        if self.id or not name or has_name or not fits:
            return self
        return evolve(self, text=self.text.replace(" ", f" {prefix}", 1), package=prefix)

    def without_package(self) -> "Incoming":
        """The section as Memark 0.1.0 imported it, by which such an import is recognised."""
        if not self.package:
            return self
        text = self.text.replace(f" {self.package}", " ", 1)
        meta = evolve(self.meta, origin_digest=digest(text))
        return evolve(self, text=text, meta=meta, package="")


class FolderFacts(NamedTuple):
    id: str
    name: str
    order: float
    scopes: tuple[str | None, ...] = (None,)
    """The projects in which the folder has a file. None is the global scope."""


class ProjectFacts(NamedTuple):
    key: str
    name: str
    local_only: bool = False
    linked_to: str | None = None


@define
class Batch:
    """Everything that was read from one file or folder."""

    kind: Kind
    records: list[Incoming] = Factory(list)
    folders: list[FolderFacts] = Factory(list)
    projects: list[ProjectFacts] = Factory(list)
    warnings: list[str] = Factory(list)
    files: frozenset[str] = frozenset()
    """For a folder, the real paths of all the files that are read."""
    untrusted: bool = False
    """Whether the source is in a repository, so that its format gives it no privileges."""

    @property
    def exact(self) -> bool:
        """Whether these are a library's records, which are imported with all of their fields."""
        return self.kind in ("memark", "library") and not self.untrusted


def sanitised(record: Incoming, key: str) -> Iterator[Incoming]:
    """Limit a record from a file that anybody could have written to what a new memory may have.

    It cannot dismiss warnings or name other memories, and text that is too long is split.
    """
    given = record.meta
    meta = Meta(
        tags=tags_from(given.tags),
        pinned=given.pinned,
        enabled=given.enabled,
        strength=given.strength,
        when=usable(given.when),
        guard=given.guard,
        cites=given.cites[:MAX_CITATIONS],
        expires=given.expires,
        created=given.created,
        updated=given.updated,
    )
    title, level, body_at = outline(record.text)
    parts = [record.text]
    if len(record.text) - body_at > MAX_BODY_CHARS or len(title) > MAX_TITLE_CHARS:
        parts = texts(title if level else "", record.text[body_at:])
    for number, (name, text) in enumerate(keyed(key, parts)):
        yield Incoming(text, meta, None if number else record.id, record.home, record.shelf, name)


def texts(title: str, body: str) -> list[str]:
    """Return the text of one memory, or of several if the body is too long for one."""
    title, body = escape_reserved(" ".join(title.split())), escape_reserved(tidy(body))
    if len(title) > MAX_TITLE_CHARS:
        title, body = shorten(title, MAX_TITLE_CHARS), f"{title}\n\n{body}"
    parts = [escape_reserved(tidy(part)) for part in _parts(body) if part.strip()] or [""]
    if not title:
        return [part for part in parts if part]
    return [
        compose(f"{shorten(title, MAX_TITLE_CHARS - 10)} ({number})" if number > 1 else title, part)
        for number, part in enumerate(parts, 1)
    ]


def keyed(key: str, parts: Iterable[str]) -> list[tuple[str, str]]:
    """Give a key to each of the texts that one part of a source was split into."""
    key = key[-300:]
    return [(f"{key} ({n})" if n > 1 else key, text) for n, text in enumerate(parts, 1)]


def tags_from(given: Iterable[str]) -> tuple[str, ...]:
    return clean_tags([tag[:MAX_TAG_CHARS] for tag in given][:MAX_TAGS])


def shorten(text: str, limit: int) -> str:
    return text if len(text) <= limit else text[: limit - 1].rstrip() + "…"


def decode(data: bytes, first_line: int = 1) -> str:
    """Decode UTF-8 text and convert its line ends to LF. Raises `not-utf8`."""
    try:
        text, bad = data.decode("utf-8-sig"), data.find(b"\0")
    except UnicodeDecodeError as error:
        text, bad = "", error.start
    if bad >= 0:
        raise MemarkError(
            "not-utf8",
            tr(
                "Line {line} is not UTF-8 text. Save the file as UTF-8, and import it again.",
                line=data.count(b"\n", 0, bad) + first_line,
            ),
        )
    return re.sub(r"\r\r?\n", "\n", text) if "\n" in text else text.replace("\r", "\n")


def require_version(version: object) -> None:
    """Refuse a newer format, since reading it anyway would silently drop fields."""
    if version is None:
        return
    if not re.fullmatch(r"\d{1,9}(\.\d{1,9})?", str(version), re.A):
        raise malformed(tr("{key} cannot be {value}", key="version", value=str(version)[:60]))
    if float(str(version)) > FORMAT_VERSION:
        raise MemarkError(
            "newer-format",
            tr(
                "This export has format version {version}, and this Memark reads up to {known}. Upgrade Memark.",
                version=version,
                known=FORMAT_VERSION,
            ),
        )


def require_bytes(size: int, limit: int = MAX_BYTES) -> None:
    if size > limit:
        raise too_large(tr("{limit} MiB", limit=limit >> 20))


def require_record(text: str, where: str) -> None:
    if len(text.encode()) > MAX_RECORD_BYTES:
        limit = tr(
            "{limit} MiB for one memory ({where})", limit=MAX_RECORD_BYTES >> 20, where=where
        )
        raise too_large(limit)


def require_count(count: int) -> None:
    if count > MAX_RECORDS:
        raise too_large(tr("{limit} memories", limit=f"{MAX_RECORDS:,}"))


def malformed(cause: str) -> MemarkError:
    return MemarkError(
        "malformed-import", tr("Nothing was imported: {cause}.", cause=cause.rstrip(".。"))
    )


def too_large(limit: str) -> MemarkError:
    return MemarkError(
        "import-too-large",
        tr("The source exceeds the limit of {limit}. Import it in smaller parts.", limit=limit),
    )


def _parts(body: str) -> list[str]:
    """Split a body between paragraphs where possible, and otherwise between lines or words."""
    parts, start = [], 0
    while len(body) - start > MAX_BODY_CHARS:
        limit = start + MAX_BODY_CHARS
        cuts = (body.rfind(gap, start + MAX_BODY_CHARS // 2, limit) for gap in ("\n\n", "\n", " "))
        cut = next((position for position in cuts if position >= 0), limit)
        parts.append(body[start:cut])
        start = cut
    return [*parts, body[start:]]
