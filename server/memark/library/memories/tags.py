"""Adding, renaming and deleting tags. A tag exists only while some memory has it."""

from collections.abc import Sequence

from attrs import asdict, evolve, frozen

from memark.index import filters, orders
from memark.library.library import Library
from memark.library.lookup import editable
from memark.library.memories import editing
from memark.library.preview import Outcome, outcome, staged
from memark.messages import MemarkError, tr
from memark.text.memory import clean_tags, tag_name


def add(library: Library, ids: Sequence[str], tags: Sequence[str]) -> Outcome:
    """Add these tags to memories, keeping their existing tags."""
    return editing.batch(library, ids, add_tags=_named(tags))


@frozen
class Renamed(Outcome):
    name: str
    """The new name as it is stored, which has no leading `#`."""
    merges: bool
    """Whether another tag already has the new name, so that the two become one."""


def rename(library: Library, tag: str, name: str, apply: bool = False) -> Renamed:
    """Rename a tag on all memories, shelved ones included. If the new name exists, the tags merge."""
    (name,) = _named([name])
    in_use = library.index.count(filters.with_tag(name) & filters.UNSHADOWED) > 0
    changed = _replace(library, tr("rename a tag"), tag, [name], apply=apply)
    return Renamed(**asdict(changed), name=name, merges=in_use and name != tag_name(tag))


def delete(library: Library, tag: str, apply: bool = False) -> Outcome:
    """Remove a tag from all memories, shelved ones included."""
    return _replace(library, tr("delete a tag"), tag, (), apply=apply)


def _replace(library: Library, label: str, tag: str, by: Sequence[str], *, apply: bool) -> Outcome:
    with staged(library, label, apply=apply) as change:
        entries = change.index.select(filters.with_tag(tag) & filters.UNSHADOWED, orders.IN_FILES)
        if not entries:
            raise MemarkError("unknown-tag", tr("No memory has the tag {tag}.", tag=tag[:100]))
        changed = []
        for entry in entries:
            memory = editable(change.index, entry)
            tags = clean_tags(
                new
                for old in entry.tags
                for new in (by if tag_name(old) == tag_name(tag) else [old])
            )
            if tags != memory.meta.tags:
                changed.append(change.put(evolve(memory, meta=evolve(memory.meta, tags=tags))))
    return outcome(changed, applied=apply)


def _named(tags: Sequence[str]) -> tuple[str, ...]:
    if not (cleaned := clean_tags(tags)):
        raise MemarkError("bad-request", tr("A tag needs a name."))
    return cleaned
