"""Telling that a tool call can trigger nothing, without opening the index or parsing a shell line.

Most calls end here. Importing `typing`, `re`, `json` or `sqlite3` would take longer than the whole
test. It may pass a call that then triggers nothing, but must never hold back one that would.
"""

import marshal
import os
from collections.abc import Iterable

from memark.hook import rough_reading
from memark.hosts.tool_calls import SUBAGENT_TOOL, ToolCall, read_tool_call
from memark.store.environment import locate, pointer_file, variable
from memark.store.json_file import loads

Signature = tuple[int, ...]
Words = dict[str, list[tuple[str, ...]]]
"""By kind of trigger, and for each pattern, the words that any text that it matches contains.
`guarded` has an empty item if any path has a guard."""

_SESSION_KEYS = ("conversation_id", "session_id", "sessionId")
_RECURSING = frozenset(
    (
        *("rm", "mv", "rmdir", "unlink", "shred", "trash", "rimraf", "del", "remove-item"),
        *("move-item", "cp", "scp", "rsync", "copy-item", "chmod", "chown", "chgrp"),
    )
)
"""Programs that can change the files in a folder that they name."""
_DISCARDING = frozenset(("restore", "checkout", "switch", "reset", "stash", "clean"))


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
    if (names := rough_reading.words_of(call.command)) is None:
        return True
    if has_any(words["commands"], line := " ".join(names)):
        return True
    if (named := rough_reading.files_of(names, call.folder)) is None:
        return True
    programs = {os.path.basename(name).lower().removesuffix(".exe") for name in names}
    named += [
        os.path.join(call.folder, path) for path in (*call.reads, *call.writes, *call.removes)
    ]
    files = [*named, call.folder] if names else named
    paths = "\n".join([*files, *map(os.path.realpath, files)])
    if call.output is None:
        own = (os.path.realpath(root), pointer_file(), *(variable("CONFIG") or ())[1:])
        if "memark" in line.lower() or any(path in paths for path in own):
            return True
        if words["guarded"] and "git" in programs and programs & _DISCARDING:
            return True
        if (call.removes or programs & _RECURSING) and any(
            os.path.isdir(path) and (words["guarded"] or own[0].startswith(os.path.realpath(path)))
            for path in named
        ):
            return True
    return has_any(words["paths"], f"{line}\n{paths}")


def has_any(patterns: Iterable[tuple[str, ...]], text: str) -> bool:
    """The text is folded at least as far as `text.triggers.matching.folded` folds it."""
    if "\x1b[" in text:
        first, *coloured = text.split("\x1b[")
        text = first + "".join(map(_after_colour, coloured))
    text = text.casefold()
    if not text.isascii():
        import unicodedata

        text = unicodedata.normalize("NFC", text)
    text = "".join(text.split())
    return bool(text) and any(all(map(text.__contains__, pattern)) for pattern in patterns)


def _after_colour(part: str) -> str:
    """Text that follows the start of an escape sequence, without the rest of a complete one."""
    rest = part.lstrip("0123456789;?")
    return rest[1:] if rest[:1].isascii() and rest[:1].isalpha() else f"\x1b[{part}"
