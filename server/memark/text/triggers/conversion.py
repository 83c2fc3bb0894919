"""Turning an imported memory's "Applies to" line into path triggers."""

from attrs import evolve

from memark.text import applies_to
from memark.text.ids import digest
from memark.text.meta import Meta
from memark.text.triggers.validation import are_valid


def offered_paths(text: str, meta: Meta) -> tuple[str, ...]:
    """The triggers that the line can become. There are none if the memory already has some."""
    paths = applies_to.paths_in(text) if meta.source == "import" and not meta.when.paths else ()
    return paths if are_valid("paths", paths) else ()


def converted(text: str, meta: Meta) -> tuple[str, Meta]:
    """The text and the fields as an import would give them now, so that the next one skips them."""
    paths, shorter = offered_paths(text, meta), applies_to.without_paths(text)
    meta = evolve(meta, when=meta.when._replace(paths=paths))
    if meta.origin_digest == digest(text):
        paths_digest = applies_to.paths_digest(paths)
        meta = evolve(meta, origin_digest=digest(shorter), origin_paths=paths_digest)
    return shorter, meta
