"""Showing a change of text to a person."""

import difflib


def unified(before: str, after: str, name: str) -> str:
    """A unified diff that takes no notice of a BOM or of the kind of line end."""
    old, new = (
        text.removeprefix("\ufeff").replace("\r\n", "\n").split("\n") for text in (before, after)
    )
    return "\n".join(difflib.unified_diff(old, new, name, name, lineterm=""))
