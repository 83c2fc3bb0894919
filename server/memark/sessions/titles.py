"""Folders' names and sessions' titles reach models too, and the index has no safe form of them."""

from functools import lru_cache


@lru_cache(maxsize=256)
def safe_name(name: str) -> str:
    """On one line, without hidden text or control characters, and ending where a secret starts."""
    words = name.split()
    if all(word.isascii() and word.isalpha() for word in words) and len(name) < 16:
        return " ".join(words)  # spares the hook the imports below
    from memark.text.safety.invisible import strip_invisible
    from memark.text.safety.secrets import MASK, find_secrets

    name = strip_invisible(" ".join(words))
    name = "".join(each for each in name if each >= " " and not "\x7f" <= each <= "\x9f")
    secrets = find_secrets(name)
    return name[: secrets[0].start] + MASK if secrets else name
