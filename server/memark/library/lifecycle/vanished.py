"""Saving records that disappeared from a file, by a hand edit or a save from a stale buffer."""

from collections.abc import Sequence

from attrs import evolve

from memark.index.entry import Entry
from memark.library.change import Change
from memark.library.lifecycle.shelf_state import shelve
from memark.library.lookup import meta_of
from memark.messages import MemarkError, tr, trn
from memark.text.git import merge_markers
from memark.text.ids import new_id
from memark.text.memory import Memory, escape_reserved
from memark.text.meta import Meta, read_line


def last_known(entry: Entry) -> Memory:
    """Return an entry as a memory that can be stored, even if the record was damaged.

    Storing it removes the damage that kept it from models, so a damaged record is disabled.
    """
    try:
        meta, text = read_line(entry.meta_line)[0], entry.text + entry.untrusted_tail
    except MemarkError:
        meta, text = Meta(), entry.content
    if not text:
        text = entry.content
    if entry.invalid or entry.untrusted_tail:
        meta, text = evolve(meta, enabled=False), merge_markers.escape(text)
    return Memory(entry.anchor or new_id(), escape_reserved(text), meta, entry.home, entry.shelf)


def to_trash(change: Change, entries: Sequence[Entry]) -> list[Entry]:
    """Stage for the trash the entries whose text would otherwise be lost, and return them."""
    lost = [entry for entry in entries if not _is_superseded(change, entry)]
    for entry in lost:
        keep_in_trash(change, last_known(entry))
    return lost


def keep_in_trash(change: Change, memory: Memory) -> Memory:
    return change.put(shelve(change, with_free_id(change, memory), "trash"))


def with_free_id(change: Change, memory: Memory) -> Memory:
    """Give the memory a new id if another version is on a shelf, so that both are kept."""
    other = change.index.get(memory.id)
    return evolve(memory, id=new_id()) if other and other.shelf != "trash" else memory


def notice(entries: Sequence[Entry]) -> str:
    if (
        len(entries) == 1
        and entries[0].id.startswith("mem_")
        and entries[0].id != entries[0].anchor
    ):
        return tr(
            '"{title}" lost its last lines in {path}. Its earlier text is now in the trash.',
            title=entries[0].title,
            path=entries[0].path,
        )
    if len(entries) == 1:
        return tr(
            '"{title}" was removed from {path}, and is now in the trash.',
            title=entries[0].title,
            path=entries[0].path,
        )
    paths = ", ".join(sorted({entry.path for entry in entries}))
    return trn(
        "{count} memory was removed from {path}, and is now in the trash.",
        "{count} memories were removed from {path}, and are now in the trash.",
        len(entries),
        path=paths,
    )


def _is_superseded(change: Change, entry: Entry) -> bool:
    """Whether an editor has archived an unsaved edit of exactly this text."""
    other = change.index.get(entry.anchor or "")
    return other is not None and meta_of(other).revises_digest == entry.text_digest
