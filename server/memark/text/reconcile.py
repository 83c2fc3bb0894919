"""Replacing a whole file: which ids are kept, added and removed. Ids are never guessed from text."""

from collections.abc import Sequence

from attrs import frozen

from memark.text.edits import anchor_edits, apply_edits
from memark.text.front_matter import BOM
from memark.text.parser import Document, parse


@frozen
class Reconciled:
    document: Document
    kept: list[str]
    added: list[str]
    """New ids, for blocks that came without an anchor."""
    foreign: list[str]
    """Ids that came with the replacement and were not in the file."""
    removed: list[str]


def reconcile(old: Document, new: Document, ids: Sequence[str]) -> Reconciled:
    """Give `new` the line ends of `old`, and one of `ids` for each of its legacy blocks."""
    data = apply_edits(new.data, anchor_edits(new, ids)).removeprefix(BOM)
    if b"\n" in old.data and old.newline != new.newline:
        data = data.replace(b"\r\n", b"\n").replace(b"\n", old.newline.encode())
    before, after = old.anchored, new.anchored
    carried = [record.id for record in new.records if record.id]
    return Reconciled(
        parse(data),
        kept=[key for key in carried if key in before],
        added=list(ids),
        foreign=[key for key in carried if key not in before],
        removed=[record.id for record in old.records if record.id and record.id not in after],
    )
