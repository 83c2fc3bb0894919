"""The old name of `per_memory.refresh`."""

from memark.diagnostics.per_memory import refresh

__all__ = ["refresh"]
