"""Turning search by meaning on and off, and computing the vectors that it needs."""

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
    """Whether the `semantic` extra is installed."""
    model: str
    """The model's name on Hugging Face, or the path of its folder."""
    downloaded: bool
    embedded: int
    """The number of records, out of `total`, that have a vector."""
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
    """Show whether search by meaning is on, and how many vectors have been computed."""
    model, installed = _model(library), source.is_installed()
    try:
        folder = source.local_folder(model)
    except MemarkError:
        folder = None
    embedded = store.count_embedded(library.index, folder) if folder else 0
    enabled = library.settings().semantic
    return SemanticStatus(enabled, installed, model, bool(folder), embedded, library.index.count())


def enable(library: Library, model: str | None = None, apply: bool = False) -> SemanticPlan:
    """Fetch an embedding model and turn on search by meaning.

    `model` is a folder or a name on Hugging Face.
    """
    if model and os.path.isdir(library.resolve(model)):
        model = library.resolve(model)
    chosen = _model(library) if model is None else model or source.DEFAULT_MODEL
    download = source.local_folder(chosen) is None
    is_default = chosen == source.DEFAULT_MODEL
    if apply:
        from memark.index.semantic.vectors import vectors_of

        # Load the model first, so that a broken one is never saved in the settings.
        vectors_of(library.index, source.fetch(chosen))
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
    """Compute the missing vectors now. A running server does this in the background."""
    if not library.settings().semantic:
        raise MemarkError(
            "semantic-off", tr("Search by meaning is off."), command="memark semantic on"
        )
    embed_missing(library)
    return status(library)


def embed_missing(library: Library) -> None:
    """Compute all missing vectors, if search by meaning is on."""
    for _ in batches(library):
        pass


def batches(library: Library) -> Iterator[bool]:
    """Compute the missing vectors, yielding after each short batch. Any thread can resume it."""
    index, chosen = library.index, _enabled_model(library)
    if chosen is None or not index.count():
        return
    folder = source.fetch(chosen)
    from memark.index.semantic.vectors import vectors_of

    vectors = vectors_of(index, folder)
    vectors.prune(index)
    task, total = tr("Embedding memories"), vectors.missing(index)
    try:
        while (left := vectors.missing(index)) and _enabled_model(library) == chosen:
            if total > _BATCH:
                library.progress(task, max(0, total - left), total)
            vectors.embed(index, _BATCH)
            yield True
    finally:
        if total > _BATCH:
            library.progress(task, total, total)


def _enabled_model(library: Library) -> str | None:
    return _model(library) if library.settings().semantic else None


def _model(library: Library) -> str:
    return library.settings().semantic_model or source.DEFAULT_MODEL
