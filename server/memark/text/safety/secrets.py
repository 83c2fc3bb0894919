"""Finding keys, tokens and passwords in prose.

Vendors' formats come from detect-secrets. Its own scanners flag ordinary sentences and take
minutes on a large library, so only its patterns are used, and only near something key-like.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from memark.text.ids import digest

MASK = "[secret hidden]"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str
    dismissal: str
    """What `meta` lists once a person has called this very value a false alarm."""


_KEY_LIKE = re.compile(r"(?<![\w+/=.-])[\w+/=.-]{20,}", re.A)
_KEY_CHARACTERS = bytes(bool(re.fullmatch(rb"[\w+/=.-]", bytes([each]))) for each in range(256))
_CONTEXT = 60
_LONGEST = 4000

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*(?:[\w-]+: .*\s+){0,3}[\w+/=]{16}"
    r"(?:[\w+/=\s\\:,]|-(?!-))*(?:-----END [A-Z0-9 ]{1,40}-----)?",
    re.A,
)
# Formats that the rule set lacks, most of them those of model providers.
_NEWER_FORMATS = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{12})[\w-]{20,}|github_pat_\w{30,}|gh[pousr]_[A-Za-z0-9]{30,}"
    r"|AIza[\w-]{35}|(?:hf|gsk|whsec)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}|glpat-[\w-]{20,}|pypi-AgE[\w-]{50,})",
    re.A,
)
_VALUE = r"[\"'`*]{0,3}(?P<value>[!#-&(-_a-~]{6,500})"  # printable ASCII, but no quotes
# These three read lower-case text and open with plain letters, which makes them ten times faster.
_NAMED = re.compile(
    r"(?P<name>password|passwd|passphrase|pwd(?<![a-z$]pwd)|密码|口令|secret(?:[ _-]?key)?|token|密钥|令牌"
    r"|api[ _-]?key|access[ _-]?key|account[ _-]?key|private[ _-]?key)"
    r"(?: (?:for|of|to) [\w .-]{1,30}?)?[\"'`*]{0,3}(?: {0,3}(?::=|=>|[:=：是为]) {0,3}| is:? )"
    + _VALUE
)
_BEARER = re.compile(r"bearer (?<!\wbearer )" + _VALUE)
_IN_URL = re.compile(r"://[^\s:/@]{0,100}:(?P<value>[^\s/]{3,200})@")
_PASSWORD_NAMES = ("pass", "pwd", "密码", "口令")
_PLACEHOLDER = re.compile(
    r"^[<\[{$%/~.]|[(\[{]\S*$(?<=[)\]}(])|^(?:pass(?:word|wd)?|pwd|secret|token|user|postgres|root|test)$|^\w+://"
    r"|your|example|placeholder|changeme|redacted|dummy|xxx|\*\*\*|\.\.\.|^(?-i:[A-Z]+(?:_[A-Z0-9]+)+)$"
    r"|^(?:process\.env|os\.|env\.|self\.|settings\.|config\.|secrets\.)|^1password$|^(?:argon|sha|base|utf|aes|pbkdf)-?\d|^\d+[-+]",
    re.I,
)


def find_secrets(text: str) -> list[Secret]:
    """In order and without overlaps. Offsets count characters."""
    found: list[Secret] = []
    for start, end, kind in sorted(_spans(text)):
        if found and start < found[-1].end:
            first = found.pop()
            start, end, kind = first.start, max(end, first.end), first.kind
        value = "".join(text[start:end].split()).encode(errors="replace")
        found.append(Secret(start, end, kind, "secret:" + digest(value)[:12]))
    return found


def _spans(text: str) -> Iterator[tuple[int, int, str]]:
    data = text.encode(errors="replace")
    if b"\1" * 20 in data.translate(_KEY_CHARACTERS):  # much quicker than the search that it spares
        for run in _KEY_LIKE.finditer(text):
            if _looks_random(run[0]):
                yield from _known_formats(text, run)
    if "PRIVATE KEY" in text:
        for match in _PRIVATE_KEY.finditer(text):
            yield match.start(), match.start() + len(match[0].rstrip()), "private key"
    # Only ASCII changes its case, so the offsets stay.
    lowered = data.lower().decode().replace("\xa0", " ").replace("\u3000", " ")
    for pattern, kind in ((_NAMED, "key"), (_BEARER, "token"), (_IN_URL, "password")):
        for match in pattern.finditer(lowered):
            start, end = match.span("value")
            value = text[start:end].rstrip(".,;*")
            named_password = pattern is _NAMED and match["name"].startswith(_PASSWORD_NAMES)
            plausible = pattern is _IN_URL or (
                _looks_chosen(value)
                if named_password
                else len(value) >= 16 and _looks_random(value)
            )
            if plausible and value and not _PLACEHOLDER.search(value):
                yield start, start + len(value), "password" if named_password else kind


def _known_formats(text: str, run: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    """Whole runs, since a pattern may match only the start of a key."""
    start, end = max(0, run.start() - _CONTEXT), min(run.end() + 1, run.start() + _LONGEST)
    for kind, pattern in _vendor_patterns():
        for match in pattern.finditer(text, start, end):
            if (
                match.start() < run.end()
                and match.end() > run.start() + 8
                and not re.search("(?i)x{8}", run[0])
            ):
                yield max(match.start(), run.start()), run.start() + len(run[0].rstrip(".")), kind
                return


def _looks_random(value: str) -> bool:
    """Unlike a path, a long name or a version, it has a long stretch of mixed characters."""
    return any(
        len(part) >= 8 and (not (part.isalpha() or part.isdigit()) or len(part) >= 16)
        for part in re.split(r"[^A-Za-z0-9]+", value)
    )


def _looks_chosen(value: str) -> bool:
    """Unlike the next word of a sentence, it has a digit or a symbol in it."""
    return len(value) >= 6 and bool(re.search(r"\d|[!@#$%^&+]", value))


@cache
def _vendor_patterns() -> list[tuple[str, re.Pattern[str]]]:
    from detect_secrets.plugins import (
        aws,
        cloudant,
        discord,
        github_token,
        ibm_cos_hmac,
        jwt,
        mailchimp,
        npm,
        sendgrid,
        slack,
        softlayer,
        square_oauth,
        stripe,
        twilio,
    )

    detectors = (
        aws.AWSKeyDetector, cloudant.CloudantDetector, discord.DiscordBotTokenDetector,
        github_token.GitHubTokenDetector, ibm_cos_hmac.IbmCosHmacDetector, jwt.JwtTokenDetector,
        mailchimp.MailchimpDetector, npm.NpmDetector, sendgrid.SendGridDetector, slack.SlackDetector,
        softlayer.SoftlayerDetector, square_oauth.SquareOAuthDetector, stripe.StripeDetector,
        twilio.TwilioKeyDetector,
    )  # fmt: skip
    # In ASCII mode, a key is also found where it touches Chinese text.
    vendors = [
        (each.secret_type, re.compile(pattern.pattern, pattern.flags & ~re.U | re.A))
        for each in (detector() for detector in detectors)
        for pattern in each.denylist
    ]
    return [*vendors, ("API key", _NEWER_FORMATS)]
