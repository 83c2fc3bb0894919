"""Text that has no anchor yet."""

from collections.abc import Iterator, Sequence
from functools import partial

from memark.diagnostics.model import Finding, Fix
from memark.messages import tr
from memark.text.edits import insert_anchor
from memark.text.ids import new_id
from memark.text.parser import Document, Record


def check(document: Document, *, quiet: bool) -> Iterator[Finding]:
    """One note for each block or, when `quiet`, one hint for the whole file."""
    blocks = document.legacy
    message = (
        tr(
            "Blocks without an anchor in this file: {count}. Migrate it to give each a lasting id.",
            count=len(blocks),
        )
        if quiet
        else tr("This block has no anchor, so Memark cannot edit or sync it.")
    )
    for position, block in enumerate(blocks[:1] if quiet else blocks):
        first_line = document.data[block.start : block.end].partition(b"\n")[0].rstrip()
        fixes = partial(_fixes, document, blocks, position)
        yield Finding(
            "legacy-block",
            "hint" if quiet else "info",
            block.start,
            block.start + len(first_line),
            message,
            fixes,
        )


def _fixes(document: Document, blocks: Sequence[Record], position: int) -> list[Fix]:
    # An anchor claims everything down to the next one, so the blocks below need theirs too.
    edits = [insert_anchor(document, block.start, new_id()) for block in blocks[position:]]
    if len(edits) == 1:
        return [Fix(tr("Anchor this block"), edits)]
    return [Fix(tr("Anchor this block and the {count} below it", count=len(edits) - 1), edits)]
