"""Signs that a prompt teaches something that should outlast the session.

The hook reads every prompt with this module, so it loads `re` only if a cue's words are there.
"""

_REQUESTS = ("remember:", "remember：", "记住：", "记住:")
_MAX_CHARS = 600
"""Only the start of a prompt is read. The rest of a long one is mostly pasted text."""

_START = r"(?:^|[.!?;]\s+|\n)(?:(?:no|nope|ok|and|also|but|so|please)\b[\s,.!-]*){0,3}"
_CUES: tuple[tuple[tuple[str, ...], str], ...] = (
    (
        ("always", "never", "ever "),
        _START + r"(?:(?:we|you|you should|you must|we should|we must) )?"
        r"(?:always|never|do(?:n't| not) ever) "
        r"(?!(?:mind|been|seen|was|were|had|did|got|made|said|saw|ran|wrote|\w+[^e]ed)\b)\w",
    ),
    (
        ("now on", "forward", "future", "next time"),
        r"\b(?:from now on|going forward|in (?:the )?future,|next time,)|(?:^|[.!?] )next time\b",
    ),
    (
        ("told", "many times", "you keep", "stop ", "i said"),
        r"\b(?:(?:i|i've|i have)(?: already| just)? told you|you were told|how many times|you keep \w+ing)"
        rf"|{_START}(?:stop (?:using|adding|doing|making|writing|putting|running)|i said)\b",
    ),
    (
        ("\0no", "\0actually", "wrong", "not how", "not what"),
        r"^(?:no|nope|wrong|actually)\b[\s,.!—-]+(?:wait\b[\s,.!—-]*)?"
        r"(?:(?:that|this|it)(?: approach)?(?:'s| is) (?:wrong|incorrect|not (?:right|how|what))"
        r"|(?:we|i) (?:use|prefer|don't use)|use|do(?:n't| not))\b"
        r"|^(?:that|this)(?:'s| is) (?:wrong|not (?:how we|what i))\b",
    ),
    (
        ("n't use ", "not use ", "we use "),
        _START + r"(?:do(?:n't| not) use [^\n]{1,60}\buse |we use \S+(?: here)?,? not )",
    ),
    (
        ("remember", "keep in mind"),
        _START + r"(?:remember(?: that|,)|keep in mind) [^?\n]*(?:\n|$)",
    ),
    (
        ("以后", "今后", "下次", "永远", "一律", "说过", "说了", "不对", "错了", "记住", "再"),
        r"(?:^|[，。！；,\s])(?:(?:以后|今后|下次).{0,12}(?:都|要|别|不|请|记得|用)|永远不|不要再|别再|请?记住[，,])"
        r"|一律|(?:跟你|我|都)(?:说过|说了多少)|^(?:不对|错了)[，,。！!].{0,20}(?:用|应该|不要|别)",
    ),
)
"""Each pattern, with words of which any text that it matches has one. `\\0` stands for the start."""


def asked_to_remember(prompt: str) -> str | None:
    """What follows "remember:" at the start of a prompt, if anything does."""
    text = prompt.lstrip()
    start = text[:10].lower()
    request = next(filter(start.startswith, _REQUESTS), None)
    return (text[len(request) :].strip() or None) if request else None


def teaches(prompt: str) -> bool:
    """Whether a prompt reads like a correction or a standing instruction."""
    text = prompt.strip()[:_MAX_CHARS].lower().replace("’", "'").partition("```")[0]
    patterns = [pattern for words, pattern in _CUES if any(word in f"\0{text}" for word in words)]
    if not patterns:
        return False
    import re

    return any(re.search(pattern, text) for pattern in patterns)
