"""The notes that quote the error of a failed command. They need no trigger.

Search proposes notes. Each is then compared with the output line by line, without the parts that
differ between two occurrences of an error: paths, numbers and the command's arguments.
"""

import errno
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import EVERYTHING, Filter
from memark.search.bm25 import Ranking
from memark.search.query import MAX_QUERY_CHARS, parse
from memark.text.language import error_lines, tokens
from memark.text.language.word_lists import STOP_WORDS
from memark.tuples import NamedTuple

MAX_NOTES = 2
_CANDIDATES = 15
_MAX_NOTE_CHARS = 8000
_COVERED_SHARE = 0.7
"""This much of the output's line, or of the note's quotation, must be in the other."""
_WORDS_SAME_PROGRAM, _WORDS_OTHER_PROGRAM = 1.5, 3
_RUNNER_UP_SHARE = 0.8

_QUOTATION = re.compile(r"`([^`\n]+)`|\"([^\"\n]+)\"|[“「]([^”」\n]{1,300})")
_CODE = re.compile(r"\b(?:ERR_[A-Z_]+|E[A-Z]{4,}|[A-Z]{1,3}[0-9]{4})\b")
_EVERYDAY_CODES = {"ENOENT", "EACCES", "EPERM", "EEXIST", "EINVAL"}
_FRAMING = frozenset("error err fatal warning usage failed exception".split())  # noqa: SIM905
"""Words that frame all kinds of errors, and so do not tell one from another."""


class Quoted(NamedTuple):
    entry: Entry
    words: str
    """The words of the error that the note has too."""


def quoting(index: Index, command: str, output: str, *, where: Filter = EVERYTHING) -> list[Quoted]:
    """The few notes that quote an error in `output`, best first."""
    failure = _Failure(command, output)
    text = " ".join([*failure.programs, *failure.lines])[:MAX_QUERY_CHARS]
    best = Ranking(index, parse(text, literal=False), where).best(_CANDIDATES)
    entries = index.by_keys([record.key for record in best[: 2 * _CANDIDATES]])
    compared = [(*failure.compare(entry.text[:_MAX_NOTE_CHARS]), entry) for entry in entries]
    compared.sort(key=lambda note: (-note[0], -note[2].changed, note[2].id))
    return [
        Quoted(entry, words)
        for score, words, entry in compared[:MAX_NOTES]
        if score and score >= _RUNNER_UP_SHARE * compared[0][0]
    ]


class _Failure:
    def __init__(self, command: str, output: str) -> None:
        self.lines = error_lines.telling_lines(output)
        self._arguments = set(error_lines.words(command[:MAX_QUERY_CHARS]))
        self.programs = error_lines.programs(command[:MAX_QUERY_CHARS])
        # A program that another one ran puts its name before its message, as in "mkdir: …".
        speakers = {line.partition(":")[0].strip().lower() for line in self.lines if ":" in line}
        self.programs += sorted(speakers & self._arguments - set(self.programs))
        self._arguments -= set(self.programs)
        self._words = [self._fixed_words(line) for line in self.lines]
        self._codes = {code for line in self.lines for code in _codes(line)}

    def compare(self, note: str) -> tuple[float, str]:
        """How much of the output the note quotes, and the words of the line that it quotes best."""
        is_same_program = not set(self.programs).isdisjoint(error_lines.words(note))
        found = [(float(_WORDS_OTHER_PROGRAM), code) for code in self._codes & set(_codes(note))]
        if is_same_program or error_lines.mentions_failure(note):
            least = _WORDS_SAME_PROGRAM if is_same_program else _WORDS_OTHER_PROGRAM
            quotations = [
                (words, set(words)) for words in map(self._fixed_words, _quotations(note))
            ]
            for line in self._words:
                shared = [
                    _shared(line, words)
                    for words, distinct in quotations
                    if len(distinct.intersection(line)) > 1
                ]
                best = max(shared, key=self._evidence, default=[])
                if (evidence := self._evidence(best)) >= least:
                    found.append((evidence, " ".join(best)))
        if not found:
            return 0, ""
        return sum(evidence for evidence, _ in found) * (1 + is_same_program), max(found)[1]

    def _fixed_words(self, line: str) -> list[str]:
        return [word for word in error_lines.words(line)[:60] if word not in self._arguments]

    def _evidence(self, words: list[str]) -> float:
        """The number of words that tell this error from others."""
        return sum(
            0.5 if word in self.programs or word in STOP_WORDS or tokens.is_unspaced(word) else 1
            for word in set(words) - _FRAMING
        )


def _shared(line: list[str], quotation: list[str]) -> list[str]:
    """The words that both have in the same order, if they make up most of either."""
    blocks = SequenceMatcher(None, line, quotation, autojunk=False).get_matching_blocks()
    words = [word for start, _, size in blocks for word in line[start : start + size]]
    longest_run = max(size for _, _, size in blocks)
    is_quoted = len(words) >= _COVERED_SHARE * min(len(line), len(quotation))
    return words if is_quoted and longest_run > 1 else []


def _quotations(note: str) -> Iterator[str]:
    """Each line of a note, and each text that it has in quotation marks or backticks."""
    for line in note.splitlines():
        yield line
        yield from ("".join(groups) for groups in _QUOTATION.findall(line))


def _codes(text: str) -> Iterator[str]:
    """Codes such as EADDRINUSE, ERR_REQUIRE_ESM and TS2307, each of which names one error."""
    for code in _CODE.findall(text):
        if code not in _EVERYDAY_CODES and (not code.isalpha() or hasattr(errno, code)):
            yield code
