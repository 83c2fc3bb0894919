"""Secrets that are known by their format: vendors' keys and tokens, and private keys.

Vendors' formats come from detect-secrets. Its own scanners flag ordinary sentences and take
minutes on a large library, so only its patterns are used, and only near text that looks like a key.
"""

import re
from collections.abc import Iterator
from functools import cache

_KEY_LIKE = re.compile(r"(?<![\w+/=.-])[\w+/=.-]{20,}", re.A)
_KEY_CHARACTERS = bytes(bool(re.fullmatch(rb"[\w+/=.-]", bytes([byte]))) for byte in range(256))
_CONTEXT = 60
_LONGEST = 4000

_PRIVATE_KEY = re.compile(
    r"-----BEGIN [A-Z0-9 ]{0,20}PRIVATE KEY(?: BLOCK)?-----(?:\s|\\n)*(?:[\w-]+: .*\s+){0,3}[\w+/=]{16}"
    r"(?:[\w+/=\s\\:,]|-(?!-))*(?:-----END [A-Z0-9 ]{1,40}-----)?",
    re.A,
)
# Formats that detect-secrets lacks. Most are those of model providers.
_NEWER_FORMATS = re.compile(
    r"(?<![A-Za-z0-9])(?:sk-(?=[\w-]{0,80}\d)(?=[\w-]{0,80}[A-Za-z0-9]{12})[\w-]{20,}|github_pat_\w{30,}|gh[pousr]_[A-Za-z0-9]{30,}"
    r"|AIza[\w-]{35}|(?:hf|gsk|whsec)_[A-Za-z0-9]{30,}|xai-[A-Za-z0-9]{40,}|glpat-[\w-]{20,}|pypi-AgE[\w-]{50,})",
    re.A,
)


def find(text: str) -> Iterator[tuple[int, int, str]]:
    """The range and the kind of each key."""
    data = text.encode(errors="replace")
    if b"\1" * 20 in data.translate(_KEY_CHARACTERS):  # much faster than the search below
        for run in _KEY_LIKE.finditer(text):
            if looks_random(run[0]):
                yield from _known_formats(text, run)
    if "PRIVATE KEY" in text:
        for match in _PRIVATE_KEY.finditer(text):
            yield match.start(), match.start() + len(match[0].rstrip()), "private key"


def _known_formats(text: str, run: re.Match[str]) -> Iterator[tuple[int, int, str]]:
    """Report the whole run, because a pattern may match only the start of a key."""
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


def looks_random(value: str) -> bool:
    """Whether it has a long stretch of mixed characters, unlike a path, a name or a version."""
    return any(
        len(part) >= 8 and (not (part.isalpha() or part.isdigit()) or len(part) >= 16)
        for part in re.split(r"[^A-Za-z0-9]+", value)
    )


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
        (plugin.secret_type, re.compile(pattern.pattern, pattern.flags & ~re.U | re.A))
        for plugin in (detector() for detector in detectors)
        for pattern in plugin.denylist
    ]
    return [*vendors, ("API key", _NEWER_FORMATS)]
