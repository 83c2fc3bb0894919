"""The versions of team files that count for this user although they have not been merged."""

from collections.abc import Mapping
from typing import NamedTuple

from memark.index.team import clones
from memark.index.team.clones import Clone
from memark.store.layout import Layout


class Version(NamedTuple):
    text: str | None
    """The whole file, or None if the user accepted its deletion."""
    base: str | None
    """The file's blob in the trusted ref when it was accepted, or None if it had none there.

    Once the ref has another blob, the merged file counts again. It is `UNREAD` until the next
    refresh, which reads the ref.
    """


UNREAD = "unread"


def accept(layout: Layout, clone: Clone, files: Mapping[str, bytes | None]) -> None:
    """Make these contents count for this user, until the trusted ref changes the same files.

    Paths are from the root of the checkout, and None stands for a deleted file. Nothing counts in
    a clone that is not trusted. Call this while holding the library's lock.
    """
    new = {
        path: Version(None if data is None else data.decode(errors="surrogateescape"), UNREAD)
        for path, data in files.items()
    }
    save(layout, clone.id, load(layout, clone.id) | new)


def withdraw(layout: Layout, clone: Clone, paths: list[str]) -> None:
    """Make only the merged versions of these files count again."""
    kept = {path: version for path, version in load(layout, clone.id).items() if path not in paths}
    save(layout, clone.id, kept)


def load(layout: Layout, clone_id: str) -> dict[str, Version]:
    return {
        path: Version(*value)
        for path, value in clones.load(layout, clone_id, "accepted").items()
        if isinstance(value, list)
        and len(value) == 2
        and all(isinstance(part, str | None) for part in value)
    }


def save(layout: Layout, clone_id: str, versions: dict[str, Version]) -> None:
    clones.save(layout, clone_id, "accepted", versions)
