"""Characters that a reviewer cannot see but a model reads.

The hook imports this module and seldom needs a pattern, so `re` compiles each on first use.
"""

import re

_INVISIBLE = (
    "\0-\x08\x0b\x0e-\x1f\x7f-\x84\x86-\x9f\u034f\u061c\u115f\u1160\u17b4\u17b5\u180e\u200b-\u200f\u202a-\u202e"
    "\u2060-\u206f\u3164\ufe00-\ufe0f\ufeff\uffa0\ufff9-\ufffb\U0001d173-\U0001d17a\U000e0000-\U000e0fff"
)
_RUN = f"[{_INVISIBLE}]+"
_FLAG_TAGS = "[\U000e0030-\U000e0039\U000e0061-\U000e007a]{3,6}\U000e007f"
_JOINER_OR_VARIANT = "[\ufe00-\ufe0f\U000e0100-\U000e01ef]?[\u200c\u200d]?"
_RIGHT_TO_LEFT = "[\u0590-\u061b\u061d-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]"
_UNSPACED_SCRIPT = "[\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff]"


def find_invisible(text: str) -> list[tuple[int, int]]:
    """The ranges of invisible characters, except those that emoji and some scripts need."""
    return [run.span() for run in re.finditer(_RUN, text) if not _is_needed(text, run)]


def strip_invisible(text: str) -> str:
    if text.isascii() and text.replace("\n", "").isprintable():  # a fast path for most text
        return text
    return re.sub(_RUN, lambda run: run[0] if _is_needed(text, run) else "", text)


def spell_out(run: str) -> str:
    """Make a run readable: tag characters become their letters, and others their code points."""
    return "".join(
        chr(code - 0xE0000) if 0xE0020 <= code <= 0xE007E else f"<U+{code:04X}>"
        for code in map(ord, run)
    )


def _is_needed(text: str, run: re.Match[str]) -> bool:
    before = text[run.start() - 1 : run.start()]
    if before == "\U0001f3f4" and re.fullmatch(_FLAG_TAGS, run[0]):
        return True
    if re.fullmatch(_JOINER_OR_VARIANT, run[0]):
        return not before.isascii() or text[run.end() : run.end() + 1] == "\u20e3"  # a keycap
    if run[0] in ("\u200e", "\u200f", "\u061c"):
        return bool(re.search(_RIGHT_TO_LEFT, text[max(0, run.start() - 80) : run.end() + 80]))
    return run[0] == "\u200b" and bool(re.match(_UNSPACED_SCRIPT, before))
