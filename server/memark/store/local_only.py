"""A second record of which projects are local only, for when a `project.md` loses the flag.

Each such project has an empty file in `.state/`, so there is no content that could be damaged.
"""

import os
from contextlib import suppress

from memark.store.layout import Layout

_FOLDER = ".state/local-only"


def marker_path(key: str) -> str:
    return f"{_FOLDER}/{key}"


def is_marked(layout: Layout, key: str) -> bool:
    return os.path.lexists(layout.absolute(marker_path(key)))


def marked_keys(layout: Layout) -> list[str]:
    folder = layout.absolute(_FOLDER)
    return [key for key in os.listdir(folder) if key[0] != "."] if os.path.isdir(folder) else []


def set_marked(layout: Layout, key: str, marked: bool) -> None:
    """Follow what a `project.md` says. A library that cannot be written is left as it is."""
    if marked == is_marked(layout, key) or not os.path.isdir(layout.state):
        return
    with suppress(OSError):
        if marked:
            os.makedirs(layout.absolute(_FOLDER), exist_ok=True)
            open(layout.absolute(marker_path(key)), "xb").close()
        else:
            os.unlink(layout.absolute(marker_path(key)))
