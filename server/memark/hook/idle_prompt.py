"""Telling that a prompt has nothing to be sent, without opening a database.

After the handler has found nothing for a prompt, it notes what that answer depended on. While all of
that is unchanged, the next prompt of the session needs no handler. That includes the sessions'
database, so the session is still the one that was active last, and nothing has to be recorded.
Like `quick_test`, this module imports nothing slow.
"""

import marshal
import os
import time
from collections.abc import Iterable, Sequence
from contextlib import suppress

from memark.hook import quick_test
from memark.store.environment import locate
from memark.store.json_file import loads
from memark.text.language.lessons import asked_to_remember, teaches

_MAX_SECONDS = 300
"""The time at which a session was last active is recorded at least this often."""
_EVENT_KEYS = (
    "hook_event_name",
    "hookEventName",
    "session_id",
    "sessionId",
    "session_title",
    "cwd",
)
_PUNCTUATION = ".,!?;，。！？"


def is_idle(arguments: Sequence[str], data: bytes) -> bool:
    try:
        payload = loads(data)
        if not isinstance(payload, dict) or not isinstance(prompt := payload.get("prompt"), str):
            return False
        root = locate().path
        with open(_note_file(root), "rb") as file:
            identity, (start, end), signatures, is_complete = marshal.load(file)
        return (
            identity == _identity(arguments, payload)
            and start <= time.time() < end
            and all(quick_test.signature(path) == old for path, old in signatures)
            and (words := quick_test.load(root)) is not None
            and (is_complete or _is_small_talk(prompt, words))
            and not (asked_to_remember(prompt) or teaches(prompt))
        )
    except Exception:
        return False  # there is no note, or the handler meets the same failure and reports it


class Note:
    """Create it before working out the answer. `paths` are the files that the answer depends on,
    besides the sessions and the files that `quick_test` watches.
    """

    def __init__(
        self, root: str, hook: str, payload: dict[str, object], paths: Iterable[str]
    ) -> None:
        self.span = time.time(), time.time() + _MAX_SECONDS
        self._root, self._identity = root, _identity([hook], payload)
        self._signatures = [
            (path, quick_test.signature(path)) for path in (quick_test.cache_file(root), *paths)
        ]

    def store(self, sessions_file: str, *, is_complete: bool) -> None:
        """Call it while the sessions are locked. With `is_complete`, no prompt can bring a memory."""
        with suppress(OSError):  # without the note, the next prompt only takes longer
            # With an older time, a write within the same tick of the clock changes the signature.
            os.utime(sessions_file, (self.span[0] - 5,) * 2)
            signatures = [*self._signatures, (sessions_file, quick_test.signature(sessions_file))]
            with open(temporary := f"{_note_file(self._root)}.{os.getpid()}", "wb") as file:
                marshal.dump((self._identity, self.span, signatures, is_complete), file)
            os.replace(temporary, _note_file(self._root))


def _is_small_talk(prompt: str, triggers: quick_test.Words) -> bool:
    """Whether a prompt is like "ok, go ahead", with no word that could match a memory."""
    from memark.text.language.word_lists import FILLER_WORDS, GENERAL_WORDS, STOP_WORDS

    common = {*STOP_WORDS, *FILLER_WORDS, *GENERAL_WORDS}
    words = prompt.lower().translate(dict.fromkeys(map(ord, _PUNCTUATION), " ")).split()
    named = (triggers[kind] for kind in ("paths", "commands", "errors"))
    return (
        "\n" not in prompt.strip()
        and all(word in common or word.removesuffix("s") in common for word in words)
        and not any(quick_test.has_any(patterns, prompt) for patterns in named)
    )


def _identity(arguments: Sequence[str], payload: dict[str, object]) -> str:
    """The same for two prompts of one session. A subagent's prompt has other keys."""
    settings = sorted(
        item for item in os.environ.items() if item[0].startswith(("MEMARK_", "DSH_"))
    )
    return repr((list(arguments), sorted(payload), list(map(payload.get, _EVENT_KEYS)), settings))


def _note_file(root: str) -> str:
    return os.path.join(root, ".state", "idle-prompt-1.cache")
