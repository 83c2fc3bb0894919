"""Finding the memories that need not be sent, because the host loads their text from a file itself."""

import os
import re
from collections.abc import Iterable

from memark.hosts.base import Host, read_start
from memark.hosts.instructions import is_within
from memark.hosts.tool_calls import ToolCall
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import CITING, GLOBAL, Filter, unedited_imports, with_ids, with_titles
from memark.text import applies_to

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
    raw = {path: read_start(path).decode("utf-8-sig", "replace") for path in own_files}
    texts = {path: _words(text) for path, text in raw.items() if imports}
    found = {entry.id for entry in imports if _is_in(entry, texts)}
    found |= _exported_in(index, condition, raw.values())
    return found - _stale(index, condition & with_ids(found), cwd) if found and cwd else found


def _stale(index: Index, condition: Filter, cwd: str) -> set[str]:
    if not (citing := index.select(condition & CITING)):
        return set()
    from memark.citations import results  # most memories cite nothing
    from memark.store.projects import root_at

    checked = results.of_entries(index.layout, root_at(index.layout, cwd), citing)
    return {key for key, found in checked.items() if any(one.is_stale for one in found.values())}


def loaded_by_call(
    index: Index, condition: Filter, host: Host, folder: str, call: ToolCall
) -> set[str]:
    """The ids of the memories whose exported path rule the host loads because of this call.

    `condition` selects memories whose path triggers match the call. The session started in `folder`.
    """
    reads = [os.path.join(call.folder, path) for path in call.reads]
    if not (reads and all(host.loads_path_rules(folder, path) for path in reads)):
        return set()
    rules, ending = os.path.join(folder, host.path_rules[0]), host.path_rules[1]
    if not (os.path.isdir(rules) and is_within(rules, folder)):
        return set()
    from memark.text.team.exported import rule_name

    paths = (
        os.path.join(rules, rule_name(entry.id, entry.title) + ending)
        for entry in index.select(condition)
    )
    return _exported_in(
        index, condition, (read_start(path).decode(errors="replace") for path in paths)
    )


def _exported_in(index: Index, condition: Filter, texts: Iterable[str]) -> set[str]:
    """The ids of the project's memories that one of these files' exported blocks has, as they are now."""
    found = set()
    for text in {text for text in texts if _BLOCK_START in text}:
        from memark.text.team import exported  # most projects export nothing

        block, end, _ = text.partition(_BLOCK_START)[2].partition(exported.END)
        titles = re.findall(r"(?m)^## (.*?)\r?$", block)
        # A section counts only if it is whole, and a host may load only the start of a file.
        words = _words(_BLOCK_START + block) + ("## " if end else "")
        for entry in index.select(condition & ~GLOBAL & with_titles(titles)):
            expires = entry.meta_value("expires")
            section = exported.section(entry.title, entry.body, entry.when, entry.guard, expires)
            if f"{_words(section)}## " in words:
                found.add(entry.id)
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
