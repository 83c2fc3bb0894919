"""Imported memories that a host has already, because it loads their file by itself."""

import json
import os
import re

from memark.hosts.base import read_start
from memark.index.connection import Index
from memark.index.entry import IMPORTED, Entry
from memark.sessions.selection import Condition
from memark.text import applies_to

_IMPORTED = f"key IN (SELECT key FROM records WHERE {IMPORTED})"
"""As a query of its own, so that the index of imports serves it."""
_IMPORTED_HERE = """instr(meta_line, text_digest)
    AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(meta_line, value))"""
_IMPORTED_ELSEWHERE = """project IS NOT NULL
    AND NOT instr(meta_line, '"origin"') AND NOT instr(meta_line, '"updated"')"""
"""Where an import came from is not synced."""


def loaded_already(index: Index, condition: Condition, own_files: tuple[str, ...]) -> set[str]:
    """The ids of the unedited imports whose text is in one of `own_files` now.

    A project's memory is recognised in any clone, on any device. A global one counts only in the
    very file that it came from, so that no repository can keep it from being sent.
    """
    if not own_files:
        return set()
    names = json.dumps([os.path.basename(path) for path in own_files])
    wanted = f"{_IMPORTED} AND ({_IMPORTED_HERE} OR {_IMPORTED_ELSEWHERE})"
    imports = index.select(*condition.also(wanted, names))
    texts = {
        path: _words(read_start(path).decode("utf-8-sig", "replace"))
        for path in own_files
        if imports
    }
    return {entry.id for entry in imports if _is_in(entry, texts)}


def stamp(own_files: tuple[str, ...]) -> list[tuple[str, int, int]]:
    """Differs whenever one of the files does."""
    stamps = []
    for path in own_files:
        try:
            info = os.stat(path)
        except OSError:
            continue
        stamps.append((path, info.st_size, info.st_mtime_ns))
    return stamps


def _is_in(entry: Entry, texts: dict[str, str]) -> bool:
    line = entry.meta_line
    origin = json.loads(line[line.index("{") : line.rindex("}") + 1]).get("origin")
    body = _words(applies_to.without(entry.body))
    return bool(body.strip()) and any(
        body in text for path, text in texts.items() if entry.project or path == origin
    )


def _words(text: str) -> str:
    """Spaced alike, and without comments, which some hosts leave out."""
    return " " + " ".join(re.sub(r"(?s)<!--.*?(?:-->|\Z)", " ", text).split()) + " "
