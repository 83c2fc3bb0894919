"""Migration: giving each legacy block an anchor, and changing nothing else."""

from collections.abc import Sequence

from memark.text.edits import Edit, insert_anchor
from memark.text.parser import Document


def anchor_edits(document: Document, ids: Sequence[str]) -> list[Edit]:
    """One inserted line for each legacy block, given one id for each."""
    return [
        insert_anchor(document, block.start, memory_id)
        for block, memory_id in zip(document.legacy, ids, strict=True)
    ]
