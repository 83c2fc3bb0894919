"""Telling whether the library has changed since a session was last sent something."""

from memark.citations import results
from memark.index.connection import Index
from memark.injection import stale_paths


def library_token(index: Index) -> str:
    """A value that changes whenever a memory, or a warning on one, does."""
    return f"{index.revision()}:{stale_paths.change_token(index.layout)}:{results.change_token(index.layout)}"
