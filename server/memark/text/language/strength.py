"""Telling rules from preferences and facts by their wording, in English and Chinese."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from memark.text.types import Strength


class Inferred(NamedTuple):
    strength: Strength
    reason: str
    """The words that decided the strength. Empty for a fact."""


_FACT = Inferred("fact", "")
_READ_CHARS = 100_000

_CODE = re.compile(r"^ {0,3}(```|~~~).*+(?:\n(?! {0,3}\1).*+)*+(?:\n {0,3}\1)?|`[^`\n]+`", re.M)
_SENTENCE = re.compile(r"[\n。！？；]|[.!?;](?=\s)")

# An English imperative starts a clause and takes a bare verb: "never commit", but not "never finishes".
_CLAUSE_START = (
    r"(?:^|[,:(—–] ?| - |\b(?:and|but|so|then) )[\W\d_]{0,12}"
    r"(?:(?:please|you|we|also|just|agents?|from now on) ){0,3}"
)
_NOT_A_BARE_VERB = (
    r"(?:\w+(?<![su])(?<!ia)s|\w{2,}(?<!e)(?<!mb)ed|been|seen|got|had|ran|saw|mind|again"
    r"|knew|know|found|made|took|went|came|did|heard|understood|on|true|false|null|the|an?)\b"
)
_IMPERATIVE = rf"{_CLAUSE_START}((?:never|always|do not|don't|dont)) (?!{_NOT_A_BARE_VERB})(?<!we do not )(?<!we don't )[\w`]"
_RULES = re.compile(
    "|".join(
        (
            _IMPERATIVE,
            rf"{_CLAUSE_START}(only (?:ever )?(?:use|write|run|edit)|use only|make sure|be sure to|ensure"
            r"|remember to|under no circumstances|on no account)\b",
            r"\b(must(?: not| never|n't)?(?!'ve| have \w+(?:ed|en)\b|-)|shall(?: not)?"
            r"|should (?:never|always)|may never|(?:is|are) (?:strictly )?"
            r"(?:forbidden|prohibited|banned|mandatory|not (?:allowed|permitted))"
            r"|(?:you|we) have to|no exceptions|without exception)\b",
            r"^[\W\d_]{0,12}(never|always|do not|don't|don'ts|mandatory)(?::|\W*$)",
            r"(, never) (?!" + _NOT_A_BARE_VERB + ")",
            r"((?<!是否)(?<!是否是)(?<!不是)(?<!非)必须|禁止|严禁|只写|切记|务必|不得(?![不已而])|不许|不准(?![确备时])|不允许|一律|[绝决]不"
            r"|绝对不[要能可]|千万(?:不要|别)|切勿|请勿|一定要|只允许|只许|只准)",
            r"(?:^|[，,：:])[\W\d_]{0,12}请?(不要)",
        )
    )
)
_NEGATION = re.compile(r"不要|不能|不可以|别(?=[再用把写在])|\b(?:can't|cannot|may not)\b")
_FROM_NOW_ON = re.compile(
    r"以后|每次|一律|都要|凡是|只要|记得|记住|永远|始终|任何时候"
    r"|\b(?:from now on|going forward|at any time|in future|under any circumstances)\b"
)
_STANDING_INSTRUCTION = re.compile(
    r"(?:以后|每次|凡是|永远|始终|任何时候).{0,30}?(?:都要|都得|都用|要先|使用|只用)|记得|\b(?:from now on|going forward)\b"
)
_SECURITY = re.compile(
    r"密码|密钥|凭据|隐私|api[ _-]?key|access[ _-]key|secret|password|credential"
)
_SECURITY_BAN = re.compile(r"不要|不能|\b(?:never(?! \w+(?<!s)s\b)|do not|don't)\b")
_PREFERENCES = re.compile(
    r"(喜欢|偏好|尽量|统一|约定|默认|习惯|倾向|优先(?!级)|最好|建议|推荐|希望|避免|不要)"
    r"|\b(prefer(?:s|red|ably|ence)?|(?:my|our) preferences|(?:i|we) (?:don't |do not )?(?:like|love|hate|want)"
    r"|(?:dis)?likes|(?:would|'d) rather|by default|defaults? to|conventions?|try (?:not )?to"
    r"|(?:if|when|where|whenever|wherever) possible|ideally|should(?:n't)?|recommended"
    r"|favou?rs?|tends? to use|stick (?:to|with)|standardi[sz]ed? on)\b"
    rf"|{_CLAUSE_START}(avoid|use|keep)\b(?! cases?\b|-)"
)

# A line of a listing names a file or another piece of code, and then describes it.
_LISTING_LINE = re.compile(
    r"^[\W\d]{0,12}?(?:`code`|[\w.@-]{0,60}(?:/[\w.@*/-]{0,200}|\.[a-z]{1,5}))"
    r"[ \t]*(?:[-—–→#(（|:：]|//|  ).*",
    re.M,
)
_MIN_LISTING_LINES = 5

_ERROR_NAME = (
    r"\b(?:(?:\w{0,40}error|\w{1,40}exception)(?:\[\w+\]| \w{0,4}\d+)?:|fatal:|npm err!"
    r"|e(?:acces|perm|noent|nospc|notfound|addrinuse|conn[a-z]+|exist|mfile|resolve|timedout)\b)"
)
_QUOTED_ERROR = re.compile(
    rf'(?:{_ERROR_NAME}|报错[:：]).*?(?=[.;] |[。；]|$)|"[^"\n]{{0,300}}"|“[^”\n]{{0,300}}”', re.M
)
_ERROR_NOTE = re.compile(
    rf"{_ERROR_NAME}|\A\W*(?:fix(?:ing)?\b|\w+(?:error|exception)\b)|\A.*troubleshoot"
    r"|\b(?:fails|failed|crashes) with\b|报错|解决(?:方法|办法)"
    # "fix:" alone would also match a list of the types of commit.
    r"|^\W{0,12}(?:(?:symptom|solution|workaround):|fix: (?:you |we )?(?:must|make sure|ensure))",
    re.M,
)
_STATES_A_NEED = re.compile(r"must|make sure|be sure to|ensure|remember to|\w+ have to|必须|一定要")
"""In a note about an error, these words describe its fix."""

# Every English rule or preference contains one of these cues. Looking for them first lets most
# sentences skip the patterns, which would otherwise take half of the indexing time.
_RULE_CUES = (
    *("never", "always", "do not", "don't", "dont", "only", "sure", "remember to", "circumstances"),
    *("no account", "must", "shall", "forbidden", "prohibited", "banned", "mandatory", "not all"),
    *("not perm", "have to", "exception", "now on", "going forward", "any time", "in future"),
)
_PREFERENCE_CUES = (
    *("prefer", "like", " love", " hate", " want", "rather", "default", "convention", "try to"),
    *("try not", " possible", "ideally", "should", "recommended", "favo", "stick ", "standardi"),
    *("avoid", "use", "keep"),
)
_CHINESE = re.compile("[\u4e00-\u9fff]")


def infer(text: str, tags: Sequence[str] = ()) -> Inferred:
    """The strength that a memory's wording suggests. Code spans and fences are ignored."""
    prose = _without_code(text[:_READ_CHARS]).lower()
    prose = prose.replace("’", "'").replace("\xa0", " ").replace("**", "")
    untagged, prose = prose, "\n".join((prose, *map(str.lower, tags)))
    if sentences := _sentences(prose, _RULE_CUES):
        subject = " ".join((_SENTENCE.split(untagged, 1)[0].strip(), *tags)).lower()
        if any(_as_rule(sentence, subject) for sentence in sentences):
            prose = _without_listing(prose, subject)
            is_error_note = bool(_ERROR_NOTE.search(prose))
            prose = _QUOTED_ERROR.sub("", prose) if is_error_note else prose
            for reason in _rule_reasons(prose, subject):
                if not (is_error_note and _STATES_A_NEED.fullmatch(reason)):
                    return Inferred("rule", reason)
    for sentence in _sentences(prose, _PREFERENCE_CUES):
        if match := _PREFERENCES.search(sentence):
            return Inferred("preference", match[match.lastindex or 0])
    return _FACT


def _without_code(text: str) -> str:
    """The pattern is slow to skip over prose, so it starts at the first line that may have code."""
    first = min(len(text.partition(mark)[0]) for mark in ("`", "~~~"))
    if first == len(text):
        return text
    start = text.rfind("\n", 0, first) + 1
    return text[:start] + _CODE.sub("`code`", text[start:])


def _sentences(prose: str, cues: Sequence[str]) -> list[str]:
    """The sentences that contain a cue. Text with Chinese in it has no cues, so all are returned."""
    if not prose.isascii() and _CHINESE.search(prose):
        cues = [""]
    elif not (cues := [cue for cue in cues if cue in prose]):
        return []
    sentences = _SENTENCE.split(prose)
    return [sentence.strip() for sentence in sentences if any(map(sentence.__contains__, cues))]


def _rule_reasons(prose: str, subject: str) -> Iterator[str]:
    return filter(None, (_as_rule(sentence, subject) for sentence in _sentences(prose, _RULE_CUES)))


def _without_listing(prose: str, subject: str) -> str:
    """Leave out a long listing, unless more than a quarter of its lines are rules."""
    lines = _LISTING_LINE.findall(prose)
    rules = sum(any(_rule_reasons(line, subject)) for line in lines)
    is_listing = len(lines) >= _MIN_LISTING_LINES and rules * 4 <= len(lines)
    return _LISTING_LINE.sub("", prose) if is_listing else prose


def _as_rule(sentence: str, subject: str) -> str | None:
    if match := _RULES.search(sentence):
        return match[match.lastindex or 0].lstrip(", ")
    ban = _SECURITY_BAN.search(sentence)
    if ban and (topic := _SECURITY.search(sentence) or _SECURITY.search(subject)):
        return f"{topic[0]} + {ban[0]}"
    negation = _NEGATION.search(sentence)
    if negation and (standing := _FROM_NOW_ON.search(sentence)):
        return f"{standing[0]} + {negation[0]}"
    return match[0] if (match := _STANDING_INSTRUCTION.search(sentence)) else None
