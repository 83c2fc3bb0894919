"""Finding a memory by its id, and turning an index entry into a `Memory` that can be changed."""

from attrs import evolve

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.messages import MemarkError, tr
from memark.text.memory import Memory
from memark.text.meta import Meta, read_line


def find(index: Index, memory_id: str, where: Filter | None = None) -> Entry:
    """Find a memory by its id or by a unique prefix of it. `mem_` may be left out.

    Only the records that match `where` are considered. Without it, a team memory is found too, unless
    the user has a copy of it.
    """
    where = where or filters.UNSHADOWED & filters.WITH_ALL_OF_TEAM
    if not (given := memory_id.strip().lower()):
        raise MemarkError("unknown-id", tr("The id is empty."))
    prefixes = [given] if given.startswith(("mem_", "blk_")) else [f"mem_{given}", f"blk_{given}"]
    found = [
        entry
        for prefix in prefixes
        for entry in index.select(filters.with_id_prefix(prefix) & where, limit=3)
    ]
    own = {entry.id for entry in found if not entry.team}
    found = [entry for entry in found if not (entry.team and entry.id in own)]
    if not found or not prefixes[0][4:]:
        raise MemarkError("unknown-id", tr("No memory has the id {id}.", id=memory_id[:80]))
    if len(found) > 1:
        raise MemarkError(
            "ambiguous-id",
            tr("Several ids start with {id}. Give a longer prefix.", id=memory_id[:80]),
        )
    return found[0]


def find_in_effect(index: Index, memory_id: str) -> Entry:
    """Like `find`, but a team memory comes before the user's copy, since models get that one.

    A copy in the inbox comes first, so that it can be reviewed.
    """
    entry = find(index, memory_id)
    return entry if entry.shelf == "inbox" else index.in_effect(entry.id) or entry


def meta_of(entry: Entry) -> Meta:
    """Return an entry's fields for display. A broken `meta` line is treated as an empty one."""
    try:
        return read_line(entry.meta_line)[0]
    except MemarkError:
        return Meta()


def editable(index: Index, entry: Entry) -> Memory:
    """Return an entry as a `Memory`, or raise if it has no anchor or has a problem to fix first."""
    if entry.team:
        meta = evolve(meta_of(entry), enabled=bool(entry.enabled))
        return Memory(entry.id, entry.text, meta, entry.home)
    where = f"{index.layout.absolute(entry.path)}:{entry.line}"
    if entry.anchor is None:
        raise MemarkError(
            "legacy-block",
            tr("{where}: This block has no anchor. Migrate its file first.", where=where),
            command="memark migrate FILE",
        )
    if entry.untrusted_tail or entry.anchor != entry.id:
        raise MemarkError(
            "conflict",
            tr(
                "{where}: This memory has a problem that must be fixed in its file first.",
                where=where,
            ),
            command="memark check",
        )
    try:
        meta, _ = read_line(entry.meta_line)
    except MemarkError as error:
        raise MemarkError(error.code, f"{where}: {error.message}") from error
    return Memory(entry.id, entry.text, meta, entry.home, entry.shelf)
