"""Making text safe on its way to a model, and on its way from one."""

import json
from collections.abc import Collection

from memark.messages import MemarkError, tr
from memark.text.memory import escape_reserved, outline
from memark.text.meta import Meta
from memark.text.safety.invisible import strip_invisible
from memark.text.safety.secrets import MASK, find_secrets
from memark.text.triggers.validation import usable


def texts_of(text: str, meta: Meta) -> list[str]:
    """All that a model may read of a memory: its text, then its tags, then its patterns."""
    return [text, *meta.tags, *(pattern for patterns in meta.when for pattern in patterns)]


def assess(text: str, meta: Meta) -> str:
    """A record's redacted form as JSON, which the index stores. Empty if it needs no redaction."""
    is_text_only = not (meta.tags or any(meta.when))
    if is_text_only and strip_invisible(text) == text and not find_secrets(text):
        return ""  # a fast path for most records
    given = texts_of(text, meta)
    visible = given if "hidden-text" in meta.dismissed else list(map(strip_invisible, given))
    safe = [_mask(part, meta.dismissed) for part in visible]
    if safe == given:
        return ""
    title, _, body_at = outline(safe[0])
    return json.dumps(
        {
            "text": safe[0],
            "title": title,
            "bodyAt": body_at,
            "tags": safe[1 : 1 + len(meta.tags)],
            "when": [
                [_mask(pattern, meta.dismissed) for pattern in patterns]
                for patterns in usable(meta.when)
            ],
            "secret": safe != visible,
            "hidden": visible != given,
        }
    )


def masked(text: str) -> str:
    """Any text as a model may see it: without invisible characters, and with secrets masked."""
    return _mask(strip_invisible(text), ())


def from_model(text: str) -> str:
    """A model's text as it may be stored. Raises `secret`, without repeating the value."""
    text = strip_invisible(text.encode(errors="replace").decode())
    for secret in find_secrets(text):
        raise MemarkError(
            "secret",
            tr(
                "The text holds what looks like a secret ({kind}), so nothing was saved. Say where the secret is kept, and leave its value out.",
                kind=secret.kind,
            ),
        )
    return escape_reserved(text)


def _mask(text: str, dismissed: Collection[str]) -> str:
    parts, position = [], 0
    for secret in find_secrets(text):
        if secret.dismissal not in dismissed:
            parts.append(text[position : secret.start])
            position = secret.end
    return MASK.join([*parts, text[position:]])
