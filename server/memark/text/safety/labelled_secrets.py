"""Secrets that are known by the text around them: a label, a title or a table's header.

A label counts only if it names the value. "Staging DB password" does, and "Password policy" does
not. The further a value is from its label, the more it must look like a secret.
"""

import re
from collections.abc import Iterator
from itertools import accumulate
from typing import NamedTuple

from memark.text.safety import command_secrets
from memark.text.safety.secret_values import (
    Span,
    if_secret,
    if_word_is_password,
    unless_placeholder,
)

# The hook checks folder names, so these patterns are strings, which `re` compiles on first use.
# Most read lower-case text and start with plain letters, which makes a search ten times faster.
_NAME = (
    r"(?P<name>password|passwd|passphrase|passcode|pass(?<![a-z-]pass)(?<![a-z] pass)\b|pwd(?<![a-z$]pwd)|pw(?<![a-z$]pw)\b|密码|口令"
    r"|passwort|kennwort|mot de passe|contraseña|[Пп]ароль|パスワード|비밀번호|密碼"
    r"|secret(?:[ _-]?key)?|token|密钥|令牌|api[ _-]?key|access[ _-]?key|account[ _-]?key|private[ _-]?key)"
)
_NAME_CUES = (
    *("pass", "pw", "secret", "token", "key", "密", "令"),
    *("kennw", "contrase", "ароль", "パス", "비밀"),
)
"""Each name contains one of these, which are much faster to look for."""
_KEY_NAMES = "secret", "token", "key", "密钥", "令牌"
"""How the names of keys end. Any other name is a password's."""
_QUALIFIER = r"(?: (?:for|of|to|on|in|at) [\w .@-]{1,40}?)?(?: ?[(（][^)）\n]{1,40}[)）])?"
_MARKUP = r"(?:[\"'`*_\]]|</\w{1,6}>){0,3}"
_VALUE = (
    r"(?:<(?:br ?/?|code|kbd|b)>){0,2}[\"'`*“「]{0,3}"
    r"(?P<value>(?:(?!</)[!#-&(-_a-~À-ÿ]){6,500})"  # Latin letters and symbols, but no quotes
)

_SEPARATOR = (
    r"(?:[ \t]{0,20}(?::=|=>|->|[:=：是为→])| is:?(?= )| [-–—](?= ))(?:(?:\*{1,3}|__?|</\w{1,6}>)(?=[ \t`]))?[ \t]{0,20}"
    r"|(?<=\*\*)[ \t]{1,20}(?=`)| (?=[`'\"][^\s`'\"]{6,500}[`'\"])|>(?=[^<\s]{6,500}</)"
    r"|\t{1,4}|:?\s{0,40}<t[dh]>"  # the next cell of a pasted table, or of one in HTML
)
_SAME_LINE = rf"{_NAME}{_QUALIFIER}{_MARKUP}(?:{_SEPARATOR}){_VALUE}"
_AFTER_A_SPACE = rf"(?:--(?:[a-z]{{1,20}}-){{0,3}}| -|login \S{{1,60}}\s{{1,20}}){_NAME} {_VALUE}"
"""An option, or an entry of .netrc."""
_HEADER = rf"(?:bearer (?<!\wbearer )|authorization: basic ){_VALUE}"
_LONE_WORD = (
    r"(?m)(?:(?:password|passwd|passphrase|passcode|密码|口令)"
    + _QUALIFIER
    + r"[\"'*_]{0,3}[:：][*_]{0,3} {0,20}"
    r"|password=(?<=[.-]password=)|密码是 ?)[\"'`]?(?P<value>[a-z]{6,200})[\"'`]?(?:[ \r]*$|(?<=[\"']),|[，。])"
)
"""A word of letters counts as a password only if nothing else follows its label."""
_LONE_VARIABLE = r"(?:PASSWORD|_PASS|_PWD)=[\"']?(?P<value>[A-Za-z]{6,200})(?=[\s\"'`]|$)"
_ACCOUNT_CUES = "cred", "login", "凭据"
_ACCOUNTS_LABEL = rf"(?:credentials?|creds|login|凭据){_QUALIFIER}[*_]{{0,3}}"
_ACCOUNT = rf"[\s*_]*`?(?P<user>[\w.@-]{{2,60}})`?(?::| / |(?<=`)/){_VALUE}[`*]*(?:\s+[(（].*)?\s*$"
"""A user and a password, as in `admin:…` or `admin / …`."""
_STORE_OR_NAME = r"(?:1password|op|vault|env|ssm|arn|aws|gcp|iam|sso|file|secrets?|profile|role)\W|.*\W[a-z\d]+(?:[-_][a-z\d]+)+\W*$"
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
    if names_accounts := any(map(lowered.__contains__, _ACCOUNT_CUES)):
        for label in re.finditer(rf"{_ACCOUNTS_LABEL}[:：](.{{1,200}})", lowered):
            yield from _in_account(text, lowered, *label.span(1))
    names_secret = any(map(lowered.__contains__, _NAME_CUES)) and re.search(_NAME, lowered)
    if names_secret:
        yield from _on_the_same_line(text, lowered)
        yield from _on_the_next_line(text, _lines(lowered))
    if "|" in text and (names_accounts or names_secret):
        yield from _in_tables(text, lowered)
    if "bearer " in lowered or "authorization" in lowered:
        for match in re.finditer(_HEADER, lowered):
            yield from if_secret(text, *match.span("value"), "token")
    for match in re.finditer(_IN_URL, lowered) if "@" in text else ():
        yield from unless_placeholder(text, *match.span("value"), "password")
    yield from command_secrets.find(text, lowered)


def _on_the_same_line(text: str, lowered: str) -> Iterator[Span]:
    for match in re.finditer(_SAME_LINE, lowered):
        between = lowered[match.end("name") : match.start("value")]
        # "The password `x`" and "the password - x" are as often about something else.
        is_distant = not re.search(r"[:=：是为]| is ", between)
        yield from if_secret(text, *match.span("value"), _kind(match), is_distant=is_distant)
    for match in (*re.finditer(_LONE_WORD, lowered), *re.finditer(_LONE_VARIABLE, text)):
        yield from if_word_is_password(text, *match.span("value"))
    for match in re.finditer(_AFTER_A_SPACE, lowered):
        yield from if_secret(text, *match.span("value"), _kind(match), is_distant=True)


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
                    yield from if_secret(text, start, end, kind, is_distant=True)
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
                yield from unless_placeholder(text, *match.span(), "password")


def _in_tables(text: str, lowered: str) -> Iterator[Span]:
    """In a cell to the right of a label, or in a column whose header is one."""
    header: dict[int, str] = {}
    previous: dict[int, str] = {}
    for line in _lines(lowered):
        if "|" not in line.text:
            header, previous = {}, {}
        elif re.match(_DELIMITER_ROW, line.text):
            header = previous
        else:
            previous, row_kind = {}, None
            first = len(line.text) - len(line.text.lstrip(" >").removeprefix("|"))
            for column, cell in enumerate(re.compile(_CELL).finditer(line.text, first)):
                kind = header.get(column) or row_kind
                if kind == "account":
                    yield from _in_account(text, lowered, *(line.start + at for at in cell.span()))
                elif kind and (match := re.compile(_WHOLE_CELL).match(line.text, *cell.span())):
                    start, end = (line.start + offset for offset in match.span("value"))
                    yield from if_secret(text, start, end, kind, is_distant=True)
                if re.search(rf"{_ACCOUNTS_LABEL}\s*$", cell[0][-_MAX_LABEL_CHARS:]):
                    previous[column] = row_kind = "account"
                elif label := _label(cell[0]):
                    previous[column] = row_kind = _kind(label)


def _in_account(text: str, lowered: str, start: int, end: int) -> Iterator[Span]:
    """What follows "Credentials" more often says where they are kept, so it must look like them."""
    end = min(end, start + 300)
    match = re.compile(_ACCOUNT).match(lowered, start, end)
    if match and not re.match(_STORE_OR_NAME, lowered[match.start("user") : end]):
        yield from if_secret(text, *match.span("value"), "password", is_distant=True)
        return
    word = re.fullmatch(r"[\s*`]*+(?:[\w.@-]+/)?([^\s*`]+)[\s*`]*", text[start:end])
    if word and re.fullmatch(_UNMISTAKABLE, word[1]):
        yield from unless_placeholder(text, start + word.start(1), start + word.end(1), "password")


def _label(text: str) -> re.Match[str] | None:
    return re.search(_LABEL, text.rstrip()[-_MAX_LABEL_CHARS:])


def _kind(match: re.Match[str]) -> str:
    return "key" if match["name"].endswith(_KEY_NAMES) else "password"


def _lines(lowered: str) -> list[_Line]:
    texts = lowered.split("\n")
    starts = accumulate((len(line) + 1 for line in texts), initial=0)
    return [_Line(start, line.rstrip()) for start, line in zip(starts, texts, strict=False)]
