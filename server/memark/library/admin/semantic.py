"""Turning search by meaning on and off, and making the vectors that it needs."""

import os
from collections.abc import Iterator

from attrs import frozen

from memark.index.semantic import source, store
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import settings

_BATCH = 16


@frozen
class SemanticStatus:
    enabled: bool
    installed: bool
    """Whether the `semantic` extra is."""
    model: str
    """A name on Hugging Face, or a folder."""
    downloaded: bool
    embedded: int
    """How many of the `total` records have their vector."""
    total: int


@frozen
class SemanticPlan:
    applied: bool
    model: str
    download: bool
    """Whether the model has to be fetched from Hugging Face."""
    megabytes: int | None
    """The size of that download, if it is known."""


def status(library: Library) -> SemanticStatus:
    """Whether search by meaning is on, and how far its vectors are."""
    model, installed = _model(library), source.is_installed()
    try:
        folder = source.local_folder(model)
    except MemarkError:
        folder = None
    embedded = store.count_embedded(library.index, folder) if folder else 0
    enabled = library.settings().semantic
    return SemanticStatus(enabled, installed, model, bool(folder), embedded, library.index.count())


def enable(library: Library, model: str | None = None, apply: bool = False) -> SemanticPlan:
    """Fetch an embedding model and search by meaning too. `model` is a folder or a name on Hugging Face."""
    if model and os.path.isdir(library.resolve(model)):
        model = library.resolve(model)
    chosen = _model(library) if model is None else model or source.DEFAULT_MODEL
    download = source.local_folder(chosen) is None
    is_default = chosen == source.DEFAULT_MODEL
    if apply:
        from memark.index.semantic.vectors import vectors_of

        vectors_of(library.index, source.fetch(chosen))  # one that cannot be loaded is not saved
        settings.save(
            library.layout, {"semantic": True, "semanticModel": None if is_default else chosen}
        )
    size = source.DEFAULT_MEGABYTES if download and is_default else None
    return SemanticPlan(apply, chosen, download, size)


def disable(library: Library) -> SemanticStatus:
    """Search by words only. The model and the vectors are kept."""
    settings.save(library.layout, {"semantic": None})
    return status(library)


def build(library: Library) -> SemanticStatus:
    """Make the missing vectors now. A running server does this in the background."""
    if not library.settings().semantic:
        raise MemarkError("semantic-off", tr("Search by meaning is off. Run: memark semantic on"))
    keep_up(library)
    return status(library)


def keep_up(library: Library) -> None:
    """Make all missing vectors, if search by meaning is on."""
    for _ in batches(library):
        pass


def batches(library: Library) -> Iterator[bool]:
    """Like `keep_up`, pausing after each fraction of a second's work. Any thread can go on with it."""
    index, chosen = library.index, _choice(library)
    if chosen is None or not index.count():
        return
    folder = source.fetch(chosen)
    from memark.index.semantic.vectors import vectors_of

    vectors = vectors_of(index, folder)
    vectors.prune(index)
    task, total = tr("Embedding memories"), vectors.missing(index)
    try:
        while (left := vectors.missing(index)) and _choice(library) == chosen:
            if total > _BATCH:
                library.progress(task, max(0, total - left), total)
            vectors.embed(index, _BATCH)
            yield True
    finally:
        if total > _BATCH:
            library.progress(task, total, total)


def _choice(library: Library) -> str | None:
    return _model(library) if library.settings().semantic else None


def _model(library: Library) -> str:
    return library.settings().semantic_model or source.DEFAULT_MODEL
