"""Secrets that are known by the text around them: a label, a table's header, or a command's option.

A label counts only if it names the value. "Staging DB password" does, and "Password policy" does
not. The further a value is from its label, the more it must look like a secret.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from memark.text.safety.key_formats import looks_random

Span = tuple[int, int, str]
"""A range of characters, and the kind of secret in it."""

# The hook checks folder names, so these patterns are strings, which `re` compiles on first use.
# Most read lower-case text and start with plain letters, which makes a search ten times faster.
_NAME = (
    r"(?P<name>password|passwd|passphrase|passcode|pass(?<![a-z-]pass)(?<![a-z] pass)\b|pwd(?<![a-z$]pwd)|pw(?<![a-z$]pw)\b|密码|口令"
    r"|secret(?:[ _-]?key)?|token|密钥|令牌|api[ _-]?key|access[ _-]?key|account[ _-]?key|private[ _-]?key)"
)
_NAME_CUES = "pass", "pw", "secret", "token", "key", "密", "令"
"""Each name contains one of these, which are much faster to look for."""
_PASSWORD_NAMES = "pass", "pw", "密码", "口令"
_QUALIFIER = r"(?: (?:for|of|to|on|in|at) [\w .@-]{1,40}?)?(?: ?[(（][^)）\n]{1,40}[)）])?"
_MARKUP = r"(?:[\"'`*_\]]|</\w{1,6}>){0,3}"
_VALUE = (
    r"(?:<(?:br ?/?|code|kbd|b)>){0,2}[\"'`*“「]{0,3}"
    r"(?P<value>(?:(?!</)[!#-&(-_a-~À-ÿ]){6,500})"  # Latin letters and symbols, but no quotes
)

_SEPARATOR = (
    r"(?:[ \t]{0,20}(?::=|=>|->|[:=：是为→])| is:?(?= )| [-–—](?= ))(?:(?:\*{1,3}|__?|</\w{1,6}>)(?=[ \t`]))?[ \t]{0,20}"
    r"|(?<=\*\*)[ \t]{1,20}(?=`)| (?=[`'\"][^\s`'\"]{6,500}[`'\"])|>(?=[^<\s]{6,500}</)"
)
_SAME_LINE = rf"{_NAME}{_QUALIFIER}{_MARKUP}(?:{_SEPARATOR}){_VALUE}"
_AFTER_A_SPACE = rf"(?:--(?:[a-z]{{1,20}}-){{0,3}}|login \S{{1,60}}\s{{1,20}}){_NAME} {_VALUE}"
"""A long option, or an entry of .netrc."""
_HEADER = rf"(?:bearer (?<!\wbearer )|authorization: basic ){_VALUE}"
_WORD_IN_CODE = r"(?m)(?:password|密码)[:：]?\*\*[:：]? ?`(?P<value>[a-z]{6,200})`[ \r]*$"
"""A bold label and a value in backticks, which is the one layout where a plain word counts."""
_DESCRIBES_A_FIELD = r"string|required|optional|hidden|masked|hashed|crypt|random|prompt|password|vault|keychain|keyring|bitwarden|lastpass|keepass"
_SECTION_TITLE = r"#+ .*(?:passwords?|credentials|密码)(?: (?:for|of|to) .{1,40})?[ #]*$"
_SECTION_LINES = 10
_UNMISTAKABLE = (
    r"(?<![^\s:=`'\"*])(?=[A-Za-z\d!#%&+@^]{8,40}(?:$|[\s`'\"*]|[.,;](?!\S)))"
    r"(?=\S*[a-z])(?=\S*[A-Z])(?=\S*\d[^\d\s]+\d|\S*\d\S*[!#%&^]|\S*[!%&^]\S*\d)[A-Za-z\d!#%&+@^]+"
)
"""A word in mixed case with scattered digits, or with a digit and a symbol."""
_IN_URL = r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{3,200})@"

_LABEL = (
    rf"{_NAME}{_MARKUP}{_QUALIFIER}(?:(?: [-–—]|,) [\w .-]{{1,30}}| (?:prod(?:uction)?|staging|dev|test|value))?"
    rf"{_MARKUP} ?(?P<colon>: [|>]-?|[:：=是为]|如下[:：]?|is:?)?{_MARKUP}[ #]*$"
)
"""The end of a line or of a table's cell that names a secret."""
_MAX_LABEL_CHARS = 200
_NO_CONTENT = r"[\s>]*(?:(?:```|~~~).*|[-=]+\s*)?$"
_LIST_ITEM = r"\s*(?:[-*+]|\d+[.)])\s"
_FIRST_WORD = rf"[\s>]*(?:[-*+:]\s+)?{_VALUE}"
_POINTED_AT = rf"(?:(?=`\S+`)|\bis |'s |[是为]\s?){_VALUE}"
_CELL = r"(?:[^|\\]|\\.?)+"
_WHOLE_CELL = rf"\s*{_VALUE}[\"'`*”」]{{0,3}}(?:\s+[(（].*)?\s*$"
_DELIMITER_ROW = r"[\s:|]*-[\s:|-]*$"

_COMMANDS = (
    (r"mysql[a-z]{0,8}|mariadb(?:-[a-z]{1,8})?|7z[az]?", r"-p"),
    (r"curl", r"(?:-[a-zA-Z]{0,5}[uU]\s*|--(?:proxy-)?user[\s=]+)[\"']?[^\s:\"']{0,100}:"),
    (r"http|https|xh", r"(?:-a|--auth)[\s=]+[\"']?[^\s:\"']{1,100}:"),
    (r"mongo(?:sh|dump|restore|import|export)?", r"-p\s*"),
    (r"docker login|podman login|az login|oc login|cf login", r"-p\s*"),
    (r"sshpass(?= -p)", r"-p\s*"),
    (r"redis-cli", r"-a\s+"),
    (r"sqlcmd|mosquitto_[ps]ub|ipmitool", r"-P\s*"),
    (r"ldap(?:search|add|modify|whoami)", r"-w\s+"),
    (r"smbclient", r"-U\s*[\"']?[^\s%]{1,100}%"),
)
"""Programs that take a password in a short option, and what stands before the password."""
_ANY_PROGRAM = rf"(?:{'|'.join(program for program, _ in _COMMANDS)})(?:\.exe)?\s"
_ARGUMENTS = r"(?:[^\n|;&`]|(?<=\\)\n|(?<=\\\r)\n){0,400}?\s"
_ARGUMENT = r"[\"']?(?P<value>(?:(?<=[\"'])[^\n\"']{4,200}(?=[\"'])|[!#-&(-:<-_a-{}~]{4,200}))"
_SQL = r"identified (?:with \w{1,40} )?by ['\"](?P<value>[^\s'\"]{4,200})['\"]"

_PLACEHOLDER = (
    r"(?i)^[<\[{%/~.]|^\$(?!\w*\d\w*[!#%^])|[(\[{]\S*$(?<=[)\]}(])|^(?:pass(?:word|wd)?|pwd|secret|token|user|postgres|root|test)$|^\w+://"
    r"|your|example|placeholder|changeme|redacted|dummy|xxx|\*\*\*|\.\.\.|^(?-i:[A-Z]+(?:_[A-Z0-9]+)+)$"
    r"|^(?:process\.env|os\.|env\.|self\.|settings\.|config\.|secrets\.)|^1password$|^(?:argon|sha|base|utf|aes|pbkdf)-?\d|^\d+[-+](?!.*[!#%&^@])"
)
_NAMES_SOMETHING_ELSE = (
    r"(?i):$|^[-#@]|^[\w-]+=[^=]|^v?\d+(?:[./:]\d+)+|^(?-i:[A-Z]{2,10}-\d+|[A-Z\d]+(?:_[A-Z\d]+)+)$|^(?:mem|blk)_|^n?varchar|^oauth|^\d+[a-z]+$"
    r"|^[\w.-]+@[\w-]+\.[a-z.]+$|^(?-i:[\w./-]+\.[a-z]{1,5}(?::\d+)?|[a-z\d_.-]+(?:/[a-z\d_.-]*)+)$"
)
"""A key, an option, a version, a date, a ticket, a variable, a type, an amount, an address, a file or a folder."""
_NOT_AN_ARGUMENT = r"^(?:[A-Z]+|\d{1,5}(?::\d+)?|(?i:(?:my|api)?[_-]?(?:pass\w*|token|key)))$|^-"
_PASSPHRASE = r"[a-z]{3,}(?:-[a-z]{3,}){3,}|(?=[a-z]{20})[a-z]+"


class _Line(NamedTuple):
    start: int
    text: str
    """In lower case, and without its line end."""


def find(text: str) -> Iterator[Span]:
    # Only ASCII changes its case, so the offsets stay the same.
    lowered = text.encode(errors="replace").lower().decode()
    lowered = lowered.replace("\xa0", " ").replace("\u3000", " ")
    if "#" in text and ("password" in lowered or "credentials" in lowered or "密码" in text):
        yield from _in_sections(text, _lines(lowered))
    if any(map(lowered.__contains__, _NAME_CUES)) and re.search(_NAME, lowered):
        yield from _on_the_same_line(text, lowered)
        lines = _lines(lowered)
        yield from _on_the_next_line(text, lines)
        if "|" in text:
            yield from _in_tables(text, lines)
    if "bearer " in lowered or "authorization" in lowered:
        for match in re.finditer(_HEADER, lowered):
            yield from _if_secret(text, *match.span("value"), "token")
    for match in re.finditer(_IN_URL, lowered) if "@" in text else ():
        yield from _unless_placeholder(text, *match.span("value"), "password")
    for match in re.finditer(_SQL, lowered) if "identified " in lowered else ():
        yield from _argument(text, match)
    if " -" in text and re.search(_ANY_PROGRAM, text):
        yield from _in_commands(text)


def _on_the_same_line(text: str, lowered: str) -> Iterator[Span]:
    for match in re.finditer(_SAME_LINE, lowered):
        between = lowered[match.end("name") : match.start("value")]
        # "The password `x`" and "the password - x" are as often about something else.
        is_distant = not re.search(r"[:=：是为]| is ", between)
        yield from _if_secret(text, *match.span("value"), _kind(match), is_distant=is_distant)
    for match in re.finditer(_WORD_IN_CODE, lowered) if "**" in text else ():
        if not re.search(_DESCRIBES_A_FIELD, match["value"]):
            yield from _unless_placeholder(text, *match.span("value"), "password")
    for match in re.finditer(_AFTER_A_SPACE, lowered):
        yield from _if_secret(text, *match.span("value"), _kind(match), is_distant=True)


def _on_the_next_line(text: str, lines: list[_Line]) -> Iterator[Span]:
    """Under a title or a line that ends in a label. Blank lines and a fence may stand between."""
    kind, starts_paragraph = None, True
    for line in lines:
        if re.match(_NO_CONTENT, line.text):
            starts_paragraph = True
            continue
        if kind:
            for match in (
                re.match(_FIRST_WORD, line.text),
                *re.compile(_POINTED_AT).finditer(line.text, 0, 1000),
            ):
                if match:
                    start, end = (line.start + offset for offset in match.span("value"))
                    yield from _if_secret(text, start, end, kind, is_distant=True)
        label = _label(line.text)
        is_title = line.text.startswith("#") or (
            starts_paragraph and not re.match(_LIST_ITEM, line.text)
        )
        kind = _kind(label) if label and (label["colon"] or is_title) else None
        starts_paragraph = line.text.startswith("#")


def _in_sections(text: str, lines: list[_Line]) -> Iterator[Span]:
    """Anywhere in the first lines below a heading such as "Staging passwords"."""
    remaining, is_fenced = 0, False
    for line in lines:
        is_fenced ^= line.text.lstrip().startswith(("```", "~~~"))
        if line.text.startswith("#") and not is_fenced:
            remaining = _SECTION_LINES if re.match(_SECTION_TITLE, line.text[:200]) else 0
        elif remaining:
            remaining -= 1
            end = line.start + min(len(line.text), 1000)
            for match in re.compile(_UNMISTAKABLE).finditer(text, line.start, end):
                yield from _unless_placeholder(text, *match.span(), "password")


def _in_tables(text: str, lines: list[_Line]) -> Iterator[Span]:
    """In a cell to the right of a label, or in a column whose header is one."""
    header: dict[int, str] = {}
    previous: dict[int, str] = {}
    for line in lines:
        if "|" not in line.text:
            header, previous = {}, {}
        elif re.match(_DELIMITER_ROW, line.text):
            header = previous
        else:
            previous, row_kind = {}, None
            first = len(line.text) - len(line.text.lstrip(" >").removeprefix("|"))
            for column, cell in enumerate(re.compile(_CELL).finditer(line.text, first)):
                kind = header.get(column) or row_kind
                if kind and (match := re.compile(_WHOLE_CELL).match(line.text, *cell.span())):
                    start, end = (line.start + offset for offset in match.span("value"))
                    yield from _if_secret(text, start, end, kind, is_distant=True)
                if label := _label(cell[0]):
                    previous[column] = row_kind = _kind(label)


def _in_commands(text: str) -> Iterator[Span]:
    for program, option in _COMMANDS:
        pattern = rf"(?<![\w-])(?:{program})(?:\.exe)?(?=\s){_ARGUMENTS}{option}{_ARGUMENT}"
        for match in re.finditer(pattern, text, re.A):
            yield from _argument(text, match)


def _argument(text: str, match: re.Match[str]) -> Iterator[Span]:
    """The command says that this is a password, so a plain word counts too."""
    start, end = match.span("value")
    if not re.search(_NOT_AN_ARGUMENT, text[start:end].rstrip(".,;*")):
        yield from _unless_placeholder(text, start, end, "password")


def _if_secret(
    text: str, start: int, end: int, kind: str, *, is_distant: bool = False
) -> Iterator[Span]:
    value = text[start:end].rstrip(".,;*")
    if kind == "password":
        # Unlike the next word of a sentence, a password has a digit or a symbol, or is very long.
        plausible = len(value) >= 6 and bool(
            re.search(r"\d|[!@#$%^&+]", value) or re.fullmatch(_PASSPHRASE, value)
        )
    else:
        plausible = (
            len(value) >= 16
            and looks_random(value)
            and not (is_distant and not re.search(r"\d", value))
        )
    if plausible and not (is_distant and re.search(_NAMES_SOMETHING_ELSE, value)):
        yield from _unless_placeholder(text, start, end, kind)


def _unless_placeholder(text: str, start: int, end: int, kind: str) -> Iterator[Span]:
    value = text[start:end].rstrip(".,;*")
    if value and not re.search(_PLACEHOLDER, value):
        yield start, start + len(value), kind


def _label(text: str) -> re.Match[str] | None:
    return re.search(_LABEL, text.rstrip()[-_MAX_LABEL_CHARS:])


def _kind(match: re.Match[str]) -> str:
    return "password" if match["name"].startswith(_PASSWORD_NAMES) else "key"


def _lines(lowered: str) -> list[_Line]:
    texts = lowered.split("\n")
    starts = accumulate((len(line) + 1 for line in texts), initial=0)
    return [_Line(start, line.rstrip()) for start, line in zip(starts, texts, strict=False)]
