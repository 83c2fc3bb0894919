"""The files that an editor shows, and what the disk and the index say about them."""

import os
from typing import NamedTuple

from memark.library.files import served
from memark.library.library import Library
from memark.store import files
from memark.text.parser import parse

Source = served.Source


class IndexedFile(NamedTuple):
    digest: str
    size: int
    conflicted: bool


def source(library: Library, path: str, data: bytes) -> Source | None:
    """Parse a file's text. Return None, without parsing, if Memark does not serve the file."""
    layout = library.layout
    return served.source(layout, path, data) if served.is_served(layout, path, data) else None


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


def saved_record(path: str, memory_id: str) -> str | None:
    """A record's `meta` line and text as they are on disk, or None if it is not in that file."""
    document = parse(saved_bytes(path))
    record = document.anchored.get(memory_id)
    return document.content(record) if record else None


def locate(library: Library, memory_id: str) -> tuple[str, int] | None:
    """The path and line of a memory in the library."""
    library.refresh()
    entry = library.index.get(memory_id)
    return (library.layout.absolute(entry.path), entry.line) if entry else None


def save_preview(library: Library, diff: str) -> str:
    """Write a diff to a file that the editor can show, and return its path."""
    library.layout.create()
    path = os.path.join(library.layout.state, "preview.diff")
    files.write_private(path, diff.encode(), durable=False)
    return path
