"""Reading what a failed command printed."""

import re

from memark.text.language import tokens

_MAX_OUTPUT_CHARS = 40_000
_MAX_LINE_CHARS = 400
_MAX_LINES = 40

_COLOUR = re.compile(r"\x1b\[[0-9;?]*+[A-Za-z]")
_FAILURE = re.compile(
    r"err(?:or|no|!)|fail|fatal|exception|panic|cannot|can't|could not|couldn't|unable|denied"
    r"|refused|invalid|unknown|missing|not found|no such|crash|timed out|错|失败|异常|无法|找不到"
)
_BOILERPLATE = re.compile(
    r"traceback \(most recent|^at \S+.*:\d|^exit (?:code|status)|^(?:process|command) (?:exited|failed)"
    r"|for more information|^did you mean|most similar command|a complete log of this run"
    r"|^make\S* \*\*\* \[|during handling of the above|the above exception was"
    r"|aborting due to|compilation terminated|^raise |^throw |\[<options>\]$"
)
"""Lines that come with all kinds of errors."""
_STOCK_PHRASE = re.compile(
    r"no such file or directory|command not found|permission denied|operation not permitted"
    r"|(?:is|not) a directory"
)
"""Messages that every program prints. Each counts as one word, so it is not a match by itself."""
_WRAPPERS = frozenset("sudo env time timeout npx uv run exec xargs".split())  # noqa: SIM905
_PUNCTUATION = "\"'`‘’“”.,:;!?()[]{}<>*-=|"


def telling_lines(output: str) -> list[str]:
    """The lines that may tell which error it is. Those that speak of a failure come first."""
    if len(output) > _MAX_OUTPUT_CHARS:
        output = f"{output[: _MAX_OUTPUT_CHARS // 2]}\n{output[-_MAX_OUTPUT_CHARS // 2 :]}"
    lines, in_frame = [], False
    for raw in _COLOUR.sub("", output).splitlines():
        line = raw.strip()[:_MAX_LINE_CHARS]
        # A frame of a Python traceback is followed by indented source code.
        in_frame = line.startswith('File "') or (in_frame and raw.startswith("    "))
        if line and not in_frame and not _BOILERPLATE.search(line.lower()):
            lines.append(line)
    return sorted(
        _both_ends([line for line in dict.fromkeys(lines) if mentions_failure(line)])
        | _both_ends(lines),
        key=lambda line: (not mentions_failure(line), line),
    )


def mentions_failure(text: str) -> bool:
    return bool(_FAILURE.search(text.lower()))


def words(text: str) -> list[str]:
    """The words in lower case, without paths and numbers. Each Chinese character is one word."""
    found: list[str] = []
    text = _STOCK_PHRASE.sub(lambda phrase: phrase[0].replace(" ", "\0"), text.lower())
    for piece in text.split():
        word = piece.strip(_PUNCTUATION)
        if not word.isascii():
            for part in tokens.words(word):
                found += part if tokens.is_unspaced(part) else [part]
        elif word and "/" not in word and "\\" not in word and not word[0].isdigit():
            found.append(word.replace("\0", " "))
    return found


def programs(command: str) -> list[str]:
    """A rough list of the programs that a shell line runs."""
    found = []
    for part in re.split(r"[;&|\n]+", command):
        names = (word.rpartition("/")[2] for word in part.split() if "=" not in word)
        candidates = (word for name in names if name[:1] != "-" for word in words(name))
        if program := next((word for word in candidates if word not in _WRAPPERS), None):
            found.append(program)
    return list(dict.fromkeys(found))


def _both_ends(lines: list[str]) -> set[str]:
    return {*lines[: _MAX_LINES // 2], *lines[-_MAX_LINES // 2 :]}
