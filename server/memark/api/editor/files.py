"""The files that an editor shows, and what the disk and the index say about them."""

import os
from itertools import islice
from typing import NamedTuple

from memark.library.files import resolution, served
from memark.library.library import Library
from memark.store import files, projects
from memark.text.front_matter import BOM

Source = served.Source
protecting = files.protecting
is_resolvable = resolution.is_resolvable

_MAX_LISTED = 2000


class IndexedFile(NamedTuple):
    digest: str
    size: int
    conflicted: bool


def source(
    library: Library, path: str, data: bytes, *, any_markdown: bool = False
) -> Source | None:
    """Parse a file's text. Return None, without parsing, if Memark does not serve the file."""
    layout = library.layout
    if (any_markdown and served.is_markdown(path)) or served.is_served(layout, path, data):
        return served.source(layout, path, data)
    return None


def library_files(library: Library) -> dict[str, IndexedFile]:
    """What the index knows of each library file, by its absolute path."""
    conflicted = set(library.index.conflicted_files())
    return {
        library.layout.absolute(file.path): IndexedFile(
            file.digest, file.size, file.path in conflicted
        )
        for file in library.index.files()
    }


def library_path(library: Library, path: str) -> str | None:
    """A file's path as `library_files` spells it, or None if it is outside the library."""
    name = library.layout.name(path)
    return None if os.path.isabs(name) else library.layout.absolute(name)


def saved_bytes(path: str) -> bytes:
    return files.read(path) or b""


def is_saved(path: str, data: bytes) -> bool:
    """Editors drop a BOM, unify line ends and add a last one, so those do not count as changes."""
    texts = (saved_bytes(path).removeprefix(BOM), data)
    return len({text.replace(b"\r\n", b"\n").removesuffix(b"\n") for text in texts}) == 1


def require_saved(source: Source) -> None:
    if not is_saved(source.path, source.document.data):
        raise files.unsaved_error(source.path)


def changed_bytes(path: str, data: bytes) -> bytes | None:
    """The file's bytes if it still exists and now differs from `data`."""
    return saved_bytes(path) if os.path.exists(path) and not is_saved(path, data) else None


def locate(library: Library, memory_id: str) -> tuple[str, int] | None:
    """The path and line of a memory in the library."""
    library.refresh()
    entry = library.index.in_effect(memory_id)
    return (library.index.file_of(entry), entry.line) if entry else None


def save_preview(library: Library, diff: str) -> str:
    """Write a diff to a file that the editor can show, and return its path."""
    library.layout.create()
    path = os.path.join(library.layout.state, "preview.diff")
    files.write_private(path, diff.encode(), durable=False)
    return path


def project_paths(library: Library, source: Source, folder: str) -> list[str]:
    """What a folder holds in the file's project, or else in the current one. Folders end with `/`."""
    key = source.place and source.place.project
    project = projects.describe(library.layout, key) if key else library.project()
    if not (project and project.root) or ".." in folder.split("/"):
        return []
    try:
        with os.scandir(os.path.join(project.root, folder.lstrip("/"))) as listing:
            names = [found.name + "/" * found.is_dir() for found in islice(listing, _MAX_LISTED)]
    except (OSError, ValueError):
        return []
    prefix = f"{folder}/" if folder else ""
    return sorted(prefix + name for name in names if name != ".git/" and name.isprintable())
