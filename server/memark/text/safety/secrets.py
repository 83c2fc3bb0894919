"""Finding keys, tokens and passwords in Markdown."""

from functools import lru_cache
from typing import NamedTuple

from memark.text.ids import digest
from memark.text.safety import key_formats, labelled_secrets
from memark.text.safety.invisible import strip_invisible

MASK = "[secret hidden]"


class Secret(NamedTuple):
    start: int
    end: int
    kind: str
    dismissal: str
    """What `meta` lists after the user has marked this exact value as a false alarm."""


@lru_cache(maxsize=1024)
def is_secret_name(name: str) -> bool:
    """Whether a folder's name holds a secret."""
    return bool(find_secrets(strip_invisible(name)))


def find_secrets(text: str) -> list[Secret]:
    """The secrets in order, without overlaps. Offsets count characters."""
    found: list[Secret] = []
    for start, end, kind in sorted([*key_formats.find(text), *labelled_secrets.find(text)]):
        if found and start < found[-1].end:
            first = found.pop()
            start, end, kind = first.start, max(end, first.end), first.kind
        value = "".join(text[start:end].split()).encode(errors="replace")
        found.append(Secret(start, end, kind, "secret:" + digest(value)[:12]))
    return found
