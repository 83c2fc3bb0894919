"""Finding a memory by its id or title, and turning an index entry into a `Memory` that can be changed."""

from collections.abc import Callable, Iterator

from attrs import evolve

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.filters import Filter
from memark.messages import MemarkError, tr
from memark.store import projects
from memark.text.memory import Memory
from memark.text.meta import Meta, read_line

SHOWN_CANDIDATES = 10


def find(index: Index, memory_id: str, where: Filter | None = None) -> Entry:
    """Find a memory by its id, by a unique prefix of it, or by its title. `mem_` may be left out.

    With `where`, only those records are considered, and only by id, so that an error quotes no stored
    text to a model. Without it, a team memory is found too, unless the user has a copy of it.
    """
    among = where or filters.UNSHADOWED & filters.WITH_ALL_OF_TEAM
    if not (given := memory_id.strip().lower()):
        raise MemarkError("unknown-id", tr("The id is empty."))
    is_id = given.startswith(("mem_", "blk_"))
    prefixes = [given] if is_id else [f"mem_{given}", f"blk_{given}"]
    found = [
        entry
        for prefix in prefixes
        if prefix[4:]
        for entry in index.select(filters.with_id_prefix(prefix) & among, limit=SHOWN_CANDIDATES)
    ]
    by_title = where is None and not is_id
    titled = _titled(index, filters.titled, memory_id, among) if by_title else []
    found = _distinct([*titled, *found])
    name = memory_id[:80]
    if not found and by_title:
        lines = [tr("No memory has the id or the title {id}.", id=name)]
        if similar := _titled(index, filters.title_containing, memory_id, among):
            lines += [tr("These titles contain it:"), *_candidates(index, _distinct(similar))]
        raise MemarkError("unknown-id", "\n".join(lines))
    if not found:
        raise MemarkError("unknown-id", tr("No memory has the id {id}.", id=name))
    if len(found) > 1:
        problem = (
            tr('Several memories are named "{name}". Give the id of one.', name=name)
            if titled
            else tr("Several ids start with {id}. Give a longer prefix.", id=name)
        )
        candidates = () if where else _candidates(index, found[:SHOWN_CANDIDATES])
        raise MemarkError("ambiguous-id", "\n".join([problem, *candidates]))
    return found[0]


def _titled(index: Index, fits: Callable[[str], Filter], title: str, among: Filter) -> list[Entry]:
    """The memories whose title fits. Those in the trash count only if there is no other."""
    named = fits(" ".join(title.split())) & among
    kept = index.select(named & ~filters.having(shelf="trash"), limit=SHOWN_CANDIDATES)
    return kept or index.select(named, limit=SHOWN_CANDIDATES)


def _distinct(entries: list[Entry]) -> list[Entry]:
    """Leave out repeats, and a team memory if the user's copy of it is there too."""
    own = {entry.id for entry in entries if not entry.team}
    kept = (entry for entry in entries if not (entry.team and entry.id in own))
    return list({entry.key: entry for entry in kept}.values())


def _candidates(index: Index, entries: list[Entry]) -> Iterator[str]:
    shelves = {"inbox": tr("in the inbox"), "archive": tr("archived"), "trash": tr("in the trash")}
    for entry in entries:
        name = entry.project and projects.describe(index.layout, entry.project).name
        scope = tr("project {name}", name=name) if name else tr("global")
        place = ", ".join(filter(None, (scope, shelves.get(entry.shelf or ""))))
        yield f"  {entry.id}  {entry.title[:80]} ({place})"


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
