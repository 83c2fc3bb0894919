"""Telling that a tool call can trigger nothing, without opening the index or parsing a shell line.

Most calls end here. Importing `typing`, `re`, `json` or `sqlite3` would take longer than the whole
test. It may pass a call that then triggers nothing, but must never hold back one that would.
"""

import marshal
import os
from collections.abc import Iterable, Iterator

from memark.hosts.tool_calls import SUBAGENT_TOOL, ToolCall, read_tool_call
from memark.store.environment import locate, pointer_file, variable
from memark.store.json_file import loads

Signature = tuple[int, ...]
Words = dict[str, list[tuple[str, ...]]]
"""By kind of trigger, and for each pattern, the words that any text that it matches contains.
`guarded` has an empty item if any path has a guard."""

_MAX_WORDS = 300
_SESSION_KEYS = ("conversation_id", "session_id", "sessionId")
_SEPARATORS = str.maketrans(";&|()<>`=", " " * 9, "'\"\\")
_REMOVING = frozenset(
    ("rm", "mv", "rmdir", "trash", "rimraf", "del", "remove-item", "move-item", "-delete")
)


def is_needed(data: bytes) -> bool:
    """Whether the hook has to handle the event in `data`. Any event but a tool call is needed."""
    try:
        payload = loads(data)
        if not isinstance(payload, dict) or payload.get("tool_name") in (None, SUBAGENT_TOOL):
            return True
        call, root = read_tool_call(payload), locate().path
        if call is None or not os.path.isdir(root):
            return False
        words = load(root)
        return words is None or _may_trigger(call, words, root) or _has_failed(call, payload, root)
    except Exception:
        return True  # the handler meets the same failure, and reports it


def cache_file(root: str) -> str:
    return os.path.join(root, ".state", "triggers-1.cache")


def load(root: str) -> Words | None:
    """The words that `trigger_cache` stored, or None if a file has changed since."""
    words: Words
    try:
        with open(cache_file(root), "rb") as file:
            stored_root, signatures, words = marshal.loads(file.read())
    except (OSError, EOFError, ValueError, TypeError):
        return None
    is_current = stored_root == root and all(signature(path) == old for path, old in signatures)
    return words if is_current else None


def signature(path: str) -> Signature:
    try:
        info = os.stat(path)
    except OSError:
        return ()
    return info.st_mtime_ns, info.st_ctime_ns, info.st_size, info.st_ino


def _has_failed(call: ToolCall, payload: dict[str, object], root: str) -> bool:
    """Whether a command that has just worked failed earlier, which may be worth a reminder."""
    if call.output is None or not call.command:
        return False
    from memark.sessions import tallies

    session = next(filter(None, map(payload.get, _SESSION_KEYS)), "")
    failures = tallies.failures(root, str(session), call.command)
    return bool(failures and failures.count())


def _may_trigger(call: ToolCall, words: Words, root: str) -> bool:
    if call.failed is not False or has_any(words["errors"], call.output or ""):
        return True
    line = call.command.replace("\\\n", "").translate(_SEPARATORS)
    if has_any(words["commands"], line):
        return True
    names = list(dict.fromkeys(line.split()))
    if len(names) > _MAX_WORDS or any(_has_wildcard(os.path.dirname(name)) for name in names):
        return True
    files = [os.path.join(call.folder, path) for path in (*call.reads, *call.writes, *call.removes)]
    files += _named_files(line.split(), call.folder) if line else []
    paths = "\n".join([*files, *map(os.path.realpath, files)])
    if call.output is None:
        own = (os.path.realpath(root), pointer_file(), *(variable("CONFIG") or ())[1:])
        if "memark" in line.lower() or any(path in paths for path in own):
            return True
        reaches_in = _reaches_into_folders(call, names)
        # With quotes, braces or expansions, the line's words are not the folders' names.
        if reaches_in and words["guarded"] and any(mark in call.command for mark in "'\"\\{$"):
            return True
        if reaches_in and any(
            os.path.isdir(path) and (words["guarded"] or root.startswith(os.path.realpath(path)))
            for path in files[: len(call.removes) or None]
            if path != call.folder
        ):
            return True
    return has_any(words["paths"], f"{line}\n{paths}")


def _named_files(names: list[str], start: str) -> Iterator[str]:
    """Each word as a path, in each folder that the line may be in."""
    yield start
    folders = [start]
    for previous, name in dict.fromkeys(zip(["", *names], names, strict=False)):
        head, slash, tail = name.partition("/")
        if head.startswith("$"):
            name = os.environ.get(head.strip("${}"), ".") + slash + tail
        for path in [os.path.join(folder, os.path.expanduser(name)) for folder in folders]:
            if _has_wildcard(name):
                yield from _similar_files(path)
            elif slash or os.path.lexists(path):
                yield path
            if previous in ("cd", "pushd", "-C") and os.path.isdir(path) and len(folders) < 20:
                folders.append(path)


def _similar_files(glob: str) -> list[str]:
    """The files that start and end like a pattern."""
    folder, name = os.path.split(glob)
    parts = name.translate(str.maketrans("?[]{}", "*****")).split("*")
    found = os.listdir(folder) if os.path.isdir(folder) else []
    similar = (other for other in found if other.startswith(parts[0]) and other.endswith(parts[-1]))
    return [glob, *(os.path.join(folder, other) for other in similar)]


def _reaches_into_folders(call: ToolCall, names: list[str]) -> bool:
    """Whether the call may change files that it names only by a folder above them."""
    programs = {os.path.basename(name).lower() for name in names}
    uses_found = not programs.isdisjoint(("xargs", "-exec", "-execdir", "while", "for", "$"))
    return bool(call.removes or programs & _REMOVING or ("find" in programs and uses_found))


def _has_wildcard(name: str) -> bool:
    return "*" in name or "?" in name or "[" in name


def has_any(patterns: Iterable[tuple[str, ...]], text: str) -> bool:
    """The text is folded at least as far as `text.triggers.matching.folded` folds it."""
    if "\x1b[" in text:
        first, *coloured = text.split("\x1b[")
        text = first + "".join(part.lstrip("0123456789;?")[1:] for part in coloured)
    text = "".join(text.casefold().split())
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    return bool(text) and any(all(map(text.__contains__, pattern)) for pattern in patterns)
