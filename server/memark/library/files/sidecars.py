"""Updating sidecars after hand edits. Memark's own writes update them automatically."""

from collections.abc import Sequence

from attrs import frozen

from memark.library.files import served
from memark.library.library import Library
from memark.store import sidecars
from memark.store.writing.lock import locked


@frozen
class Rebuilt:
    sidecars: list[str]


def rebuild_sidecars(library: Library, paths: Sequence[str] = ()) -> Rebuilt:
    """Update the sidecars of these files, or of the whole library. Files with a conflict get none."""
    library.require_anchors()
    written = []
    with locked(library.layout):
        for source in served.sources(library, paths or [library.layout.root]):
            if source.document.status == "clean":
                sidecars.rebuild(library.layout, source.name, source.document)
                written.append(sidecars.sidecar_path(library.layout, source.name))
    return Rebuilt(written)
