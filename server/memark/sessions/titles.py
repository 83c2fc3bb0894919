"""Names of sessions and folders. They reach models too, but the index does not redact them."""

from functools import lru_cache

from memark.messages import tr


@lru_cache(maxsize=256)
def safe_name(name: str) -> str:
    """The name on one line, without invisible or control characters, and cut off at any secret."""
    words = name.split()
    if all(word.isascii() and word.isalpha() for word in words) and len(name) < 16:
        return " ".join(words)  # this saves the hook the imports below
    from memark.text.safety.invisible import strip_invisible
    from memark.text.safety.secrets import MASK, find_secrets

    name = strip_invisible(" ".join(words))
    name = "".join(char for char in name if char >= " " and not "\x7f" <= char <= "\x9f")
    secrets = find_secrets(name)
    return name[: secrets[0].start] + MASK if secrets else name


def untitled(session_id: str) -> str:
    """The name of a session that has no title, and of the folder for its proposals."""
    return tr("Untitled session {id}", id=session_id[:8])
