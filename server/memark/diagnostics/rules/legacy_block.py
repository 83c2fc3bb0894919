"""Text that has no anchor yet."""

from collections.abc import Iterator, Sequence
from functools import partial

from memark.diagnostics.model import Diagnostic, File, Fix, Rule, Severity
from memark.messages import tr, trn
from memark.text.edits import insert_anchor
from memark.text.ids import new_id
from memark.text.parser import Document, Record
from memark.text.team import exported


def check(file: File) -> Iterator[Diagnostic]:
    """One note for each block. A closed file, or one that need not have anchors, gets one hint."""
    document, blocks = file.document, file.document.legacy
    if file.source.team or not (blocks and file.library.settings().anchors):
        return
    if not file.source.place and exported.END.encode() in document.data:
        return  # anchors would make the exported block out of date, and the next export drops them
    severity: Severity = "info"
    reported, message = blocks, tr("This block has no anchor, so Memark cannot edit or sync it.")
    if file.brief or file.source.role in ("instructions", None):
        severity, reported = "hint", blocks[:1]
        message = trn(
            "This file has {count} block without an anchor. Migrate the file to give it a lasting id.",
            "This file has {count} blocks without an anchor. Migrate the file to give each a lasting id.",
            len(blocks),
        )
    for position, block in enumerate(reported):
        first_line = document.data[block.start : block.end].partition(b"\n")[0].rstrip()
        fixes = partial(_fixes, document, blocks, position)
        end = block.start + len(first_line)
        yield Diagnostic(RULE.code, severity, message, block.start, end, fixes)


def _fixes(document: Document, blocks: Sequence[Record], position: int) -> list[Fix]:
    # A record runs from its anchor to the next one, so the blocks below need anchors too.
    edits = [insert_anchor(document, block.start, new_id()) for block in blocks[position:]]
    if len(edits) == 1:
        return [Fix(tr("Anchor this block"), edits)]
    title = trn(
        "Anchor this block and the one below it",
        "Anchor this block and the {count} below it",
        len(edits) - 1,
    )
    return [Fix(title, edits)]


RULE = Rule("legacy-block", check)
