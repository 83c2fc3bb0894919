"""The versions of team files that count for this user although they have not been merged."""

from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from memark.index.team import clones
from memark.index.team.clones import Clone
from memark.index.team.tables import MergedFile
from memark.store.layout import Layout


class Version(NamedTuple):
    text: str | None
    """The whole file, or None if the user accepted its deletion."""
    base: str | None
    """The file's blob in the trusted ref when it was accepted, or None if it had none there."""

    @property
    def data(self) -> bytes | None:
        return None if self.text is None else self.text.encode(errors="surrogateescape")


def version_of(data: bytes | None, merged: MergedFile | None) -> Version:
    """`merged` is the same file in the trusted ref."""
    text = None if data is None else data.decode(errors="surrogateescape")
    return Version(text, merged.blob if merged else None)


def load(layout: Layout, clone_id: str) -> dict[str, Version]:
    return {
        path: Version(*value)
        for path, value in clones.load(layout, clone_id, "accepted").items()
        if isinstance(value, list)
        and len(value) == 2
        and all(isinstance(part, str | None) for part in value)
    }


def still_counting(
    layout: Layout, clone: Clone, merged: Mapping[str, MergedFile]
) -> dict[str, bytes | None]:
    """The accepted contents, by path. Those that the `merged` files have overtaken are deleted.

    Call this inside a write transaction of the index, which every writer of the file holds.
    """
    versions = load(layout, clone.id)
    overtaken = [path for path, version in versions.items() if _is_overtaken(version, merged, path)]
    if overtaken:
        versions = {path: version for path, version in versions.items() if path not in overtaken}
        with suppress(OSError):  # they are left out either way
            clones.save(layout, clone.id, "accepted", versions)
    return {path: version.data for path, version in versions.items()}


def _is_overtaken(version: Version, merged: Mapping[str, MergedFile], path: str) -> bool:
    if file := merged.get(path):
        return file.blob != version.base or file.data == version.data
    return version.base is not None
