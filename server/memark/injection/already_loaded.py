"""Finding the imported memories that need not be sent, because the host loads their file itself."""

import os
import re

from memark.hosts.base import read_start
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter, unedited_imports
from memark.text import applies_to


def loaded_already(index: Index, condition: Filter, own_files: tuple[str, ...]) -> set[str]:
    """The ids of the unedited imports whose text is in one of `own_files` now.

    A project's memory is recognised in any clone, on any device. A global memory is recognised
    only in the file that it came from, so that a repository cannot stop it from being sent.
    """
    if not own_files:
        return set()
    imports = index.select(condition & unedited_imports(map(os.path.basename, own_files)))
    texts = {
        path: _words(read_start(path).decode("utf-8-sig", "replace"))
        for path in own_files
        if imports
    }
    return {entry.id for entry in imports if _is_in(entry, texts)}


def change_token(own_files: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """A value that changes whenever one of the files does."""
    token = []
    for path in own_files:
        try:
            info = os.stat(path)
        except OSError:
            continue
        token.append((path, info.st_size, info.st_mtime_ns))
    return token


def _is_in(entry: Entry, texts: dict[str, str]) -> bool:
    origin = entry.meta_value("origin")
    body = _words(applies_to.without(entry.body))
    return bool(body.strip()) and any(
        body in text for path, text in texts.items() if entry.project or path == origin
    )


def _words(text: str) -> str:
    """Normalise whitespace, and remove comments, which some hosts leave out."""
    return " " + " ".join(re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", text).split()) + " "
