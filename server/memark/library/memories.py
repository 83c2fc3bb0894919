"""Creating and reading single memories."""

from collections.abc import Sequence

from attrs import frozen

from memark.library import views
from memark.library.library import Library
from memark.library.lookup import find
from memark.messages import tr
from memark.text import dates
from memark.text.home import Home, Strength
from memark.text.ids import new_id
from memark.text.memory import Memory, clean_tags, compose
from memark.text.meta import Meta


@frozen
class Added:
    id: str


def add(
    library: Library,
    title: str,
    body: str = "",
    tags: Sequence[str] = (),
    folder: str | None = None,
    project: bool = False,
    pinned: bool = False,
    strength: Strength | None = None,
) -> Added:
    """Add a memory. It is global unless `project` is true, and a new `folder` name makes a folder."""
    library.require_anchors()
    text = compose(title, body)
    with library.change(tr("add a memory")) as change:
        home = Home(library.require_project().key if project else None, folder_name=folder)
        meta = Meta(
            tags=clean_tags(tags), pinned=pinned, strength=strength, created=dates.stamp(change.now)
        )
        memory = change.put(Memory(new_id(), "", meta, home).with_text(text))
    return Added(memory.id)


def show(library: Library, id: str) -> views.Detail:
    """One memory with its whole text."""
    return views.detail(library.index, find(library.index, id))
