"""Finding the memories that need not be sent, because the host loads their text from a file itself."""

import os
import re
from collections.abc import Iterable, Mapping

from memark.hosts.base import read_start
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import CITING, GLOBAL, Filter, unedited_imports, with_ids, with_titles
from memark.text import applies_to
from memark.text.types import RULE_PREFIX

_BLOCK_START = "<!-- memark:begin"


def loaded_already(
    index: Index, condition: Filter, own_files: tuple[str, ...], cwd: str | None = None
) -> set[str]:
    """The ids of the unedited imports and the exported memories whose text is in one of `own_files` now.

    A project's memory is recognised in any clone, on any device. A global memory is recognised
    only in the file that it came from, so that a repository cannot stop it from being sent. One that
    is stale in the checkout at `cwd` is left out, since the host's file has no warning.
    """
    if not own_files:
        return set()
    imports = index.select(condition & unedited_imports(map(os.path.basename, own_files)))
    raw = _texts(own_files)
    texts = {path: _words(text) for path, text in raw.items() if imports}
    found = {entry.id for entry in imports if _is_in(entry, texts)}
    found.update(_exported_in(index, condition, raw))
    return found - _stale(index, condition & with_ids(found), cwd) if found and cwd else found


def _stale(index: Index, condition: Filter, cwd: str) -> set[str]:
    if not (citing := index.select(condition & CITING)):
        return set()
    from memark.citations import results  # most memories cite nothing
    from memark.store.projects import root_at

    checked = results.of_entries(index.layout, root_at(index.layout, cwd), citing)
    return {key for key, found in checked.items() if any(one.is_stale for one in found.values())}


def path_rules_of(index: Index, condition: Filter, own_files: Iterable[str]) -> dict[str, str]:
    """By id, the exported path rule from which the host loads a memory."""
    return _exported_in(index, condition, _texts(filter(_is_path_rule, own_files)))


def _texts(paths: Iterable[str]) -> dict[str, str]:
    return {path: read_start(path).decode("utf-8-sig", "replace") for path in paths}


def _is_path_rule(path: str) -> bool:
    return os.path.basename(path).startswith(RULE_PREFIX)


def _exported_in(index: Index, condition: Filter, texts: Mapping[str, str]) -> dict[str, str]:
    """By id, the file whose exported block has one of the project's memories, as it is now."""
    blocks: dict[str, list[tuple[str, str]]] = {}
    for path, text in texts.items():
        if _BLOCK_START in text:
            from memark.text.team import exported  # most projects export nothing

            block, end, _ = text.partition(_BLOCK_START)[2].partition(exported.END)
            # A section counts only if it is whole, and a host may load only the start of a file.
            words = _words(_BLOCK_START + block) + ("## " if end else "")
            for title in re.findall(r"(?m)^## (.*?)\r?$", block):
                blocks.setdefault(title, []).append((path, words))
    found: dict[str, str] = {}
    for entry in index.select(condition & ~GLOBAL & with_titles(blocks)) if blocks else ():
        expires = entry.meta_value("expires")
        section = exported.section(entry.title, entry.body, entry.when, entry.guard, expires)
        for path, words in blocks.get(entry.title, ()):
            can_hold = not _is_path_rule(path) or exported.fits_path_rule(entry.when)
            if can_hold and f"{_words(section)}## " in words:
                found.setdefault(entry.id, path)
    return found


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
