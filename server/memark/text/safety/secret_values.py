"""Telling a secret from a placeholder, a name or an ordinary word that stands in its place."""

import re
from collections.abc import Iterator

from memark.text.safety.key_formats import looks_random

Span = tuple[int, int, str]
"""A range of characters, and the kind of secret in it."""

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
_PASSPHRASE = r"[a-z]{3,}(?:-[a-z]{3,}){3,}|(?=[a-z]{20})[a-z]+"
_DESCRIBES_A_PASSWORD = (
    r"(?i)pass|pwd|secret|hash|crypt|random|prompt|vault|keychain|keyring|bitwarden|dashlane|doppler"
    r"|string|varchar|boolean|number|integer|object|buffer|field|input|value|option|config|environ|credential"
    r"|(?:[^e]ed|[aelrhk]ly|[ai]ble|tion|atory|orary)$|^(?:un|non)(?:known|set|e)"
    r"|^(?:hidden|forgotten|default|missing|pending|(?:in)?(?:correct|valid|secure)|strong|simple|complex|private"
    r"|personal|minimum|maximum|static|dynamic|unique|manual|automatic|external|rotates|rotating|expires|varies"
    r"|always|username|identical|different|anything|whatever|nothing|something|elsewhere|sensitive|present|absent)$"
)
_WORD_OR_RANDOM = r"[A-Za-z][a-z]+|(?!.*[a-z]{4})(?=.*[a-z])[A-Za-z]+"
"""Unlike a name in code, such as `userName`, random letters change their case often."""


def if_word_is_password(text: str, start: int, end: int) -> Iterator[Span]:
    """For a word of letters alone that is all that follows a label."""
    word = text[start:end]
    if re.fullmatch(_WORD_OR_RANDOM, word) and not re.search(_DESCRIBES_A_PASSWORD, word):
        yield from unless_placeholder(text, start, end, "password")


def if_secret(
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
        yield from unless_placeholder(text, start, end, kind)


def unless_placeholder(text: str, start: int, end: int, kind: str) -> Iterator[Span]:
    value = text[start:end].rstrip(".,;*")
    if value and not re.search(_PLACEHOLDER, value):
        yield start, start + len(value), kind
