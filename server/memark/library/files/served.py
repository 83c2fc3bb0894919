"""The files that Memark serves: the library's, a team's, instruction files, and any with anchors."""

import os
import re
from collections.abc import Iterator, Sequence
from typing import Literal, NamedTuple

from memark.hosts.registry import all_hosts
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import conflict_copies, files, team_folder
from memark.store.layout import Layout, Place, place_of
from memark.store.team_folder import Location
from memark.text.conflicts import require_clean
from memark.text.parser import META_LINE, Document, Problem, has_anchor, parse
from memark.text.team import team_files

Role = Literal["library", "team", "instructions", "anchored"]

_FILE_PATTERNS = (
    r"(?:agents|memory)(?:\.local|\.override)?\.md",
    *(host.file_pattern for host in all_hosts() if host.file_pattern),
)
_INSTRUCTIONS = re.compile(rf"(?:^|/)(?:{'|'.join(_FILE_PATTERNS)})$", re.I)
_MARKDOWN_ENDINGS = (
    *(".md", ".markdown", ".mdx"),
    *(ending for host in all_hosts() for ending in host.markdown_endings),
)
_SKIPPED_FOLDERS = frozenset(
    {"node_modules", "index-pre", "__pycache__", "venv", "target", "vendor"}
)
_AGENT_FOLDERS = frozenset(host.folder for host in all_hosts())


class Source(NamedTuple):
    """A file's text, from the disk or from an editor, and what kind of file it is."""

    path: str
    name: str
    """The file's name as `Layout.name` gives it."""
    place: Place | None
    role: Role | None
    document: Document
    copy_of: str | None = None
    """For a conflict copy, which has no `place`, the library file that it is a copy of."""
    team: Location | None = None
    """Where the file is in its checkout, if it holds team memory."""


def source(layout: Layout, path: str, data: bytes) -> Source:
    name = layout.name(path)
    if team := _team_file(layout, path):
        return Source(path, name, None, "team", _team_document(team.path, data), team=team)
    if not os.path.isabs(name) and (original := conflict_copies.original_of(layout, name, data)):
        document = Document(data, "conflict", (), (Problem("conflict-copy", 1, 0, 0),))
        return Source(path, name, None, "library", document, original)
    place = None if os.path.isabs(name) else place_of(name)
    role: Role | None = "library" if place else _outside_role(path, data)
    return Source(
        path, name, place, role, parse(data, single=bool(place and place.kind == "reflection"))
    )


def is_served(layout: Layout, path: str, data: bytes) -> bool:
    """Whether `source(...)` would give the file a role. This does not parse the file."""
    in_library = not os.path.isabs(layout.name(path))
    return in_library or bool(_team_file(layout, path) or _outside_role(path, data))


def read_source(library: Library, path: str) -> Source:
    path = library.resolve(path)
    if (team := team_folder.locate(library.layout, path)) and team_folder.is_skipped(*team):
        unread = Document(b"", "clean", (), (Problem("skipped-file", 1, 0, 0),))
        return Source(path, path, None, None, unread)
    return source(library.layout, path, files.read_existing(path))


def require_changeable(layout: Layout, file: Source) -> None:
    """Refuse a file that has a conflict, is read-only, or is the calendar of dsh-auto-memory."""
    inside = os.path.realpath(file.path).startswith(os.path.realpath(layout.root) + os.sep)
    if inside and os.path.basename(file.path) == "CALENDAR.md":
        raise MemarkError(
            "not-a-memory-file",
            tr("{path} is not a memory file, and Memark never changes it.", path=file.path),
        )
    require_clean(file.document, file.path)
    files.require_writable(file.path)


def sources(library: Library, paths: Sequence[str]) -> Iterator[Source]:
    """Read the named files and the served files in the named folders, without repeats."""
    named = [library.resolve(path) for path in paths]
    layout = library.layout
    found = {
        file if team_folder.locate(layout, file) else layout.name(file): file
        for path in named
        for file in _expand(layout, path)
    }
    for done, path in enumerate(found.values(), 1):
        if len(found) > 20:
            library.progress(tr("Reading"), done, len(found))
        yield read_source(library, path)


def instruction_files(folder: str) -> list[str]:
    """Agents' instruction files at the top of a project and in the agents' own folders."""
    paths = [entry.path for entry in os.scandir(folder) if entry.is_file()]
    paths += [path for name in sorted(_AGENT_FOLDERS) for path in _walk(os.path.join(folder, name))]
    return sorted(path for path in paths if _INSTRUCTIONS.search(path.replace(os.sep, "/")))


def _team_file(layout: Layout, path: str) -> Location | None:
    team = team_folder.locate(layout, path)
    return team if team and team_files.is_memory_file(team.path) else None


def _team_document(path: str, data: bytes) -> Document:
    """A team file may start with a `meta` line. Rules read that line only in a record with an id."""
    document = team_files.document(path, data)
    records = (
        record._replace(id=key) if META_LINE.match(data, record.start, record.end) else record
        for key, record in team_files.with_ids(path, document)
    )
    return document._replace(records=tuple(records))


def _outside_role(path: str, data: bytes) -> Role | None:
    if _INSTRUCTIONS.search(path.replace(os.sep, "/")):
        return "instructions"
    return (
        "anchored"
        if is_markdown(path) and os.path.basename(path) != "CALENDAR.md" and has_anchor(data)
        else None
    )


def is_markdown(path: str) -> bool:
    return path.lower().endswith(_MARKDOWN_ENDINGS)


def _expand(layout: Layout, path: str) -> list[str]:
    if not os.path.isdir(path):
        return [path]
    if team := team_folder.locate(layout, path):
        listed = sorted(name for names in team_folder.listing(team.root) for name in names)
        inside = [name for name in listed if f"{name}/".startswith(f"{team.path}/")]
        return [Location(team.root, name).absolute for name in inside]
    return [file for file in _walk(path) if is_served(layout, file, files.read(file) or b"")]


def _walk(top: str) -> Iterator[str]:
    for folder, children, names in os.walk(top):
        children[:] = sorted(
            name
            for name in children
            if name in _AGENT_FOLDERS or not (name.startswith(".") or name in _SKIPPED_FOLDERS)
        )
        paths = (os.path.join(folder, name) for name in sorted(names) if is_markdown(name))
        yield from filter(os.path.isfile, paths)
