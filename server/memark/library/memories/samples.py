"""The sample memories that an empty library gets when the panel first opens."""

from attrs import evolve, frozen

from memark.library.library import Library
from memark.messages import tr
from memark.store import settings, tombstones
from memark.text import dates
from memark.text.memory import Memory, compose
from memark.text.meta import Meta
from memark.text.types import Home

IDS = tuple(f"mem_5eed{number}".ljust(36, "0") for number in (1, 2, 3))
"""The samples and their folder have fixed ids, so two devices that sync get one set."""
FOLDER = "fld_5eed000000000000"


@frozen
class Seeded:
    added: int
    ids: list[str]


def seed(library: Library) -> Seeded:
    """Add three sample memories, if the library is empty and has never had them."""
    if library.settings().seeded or not library.settings().anchors:
        return Seeded(0, [])
    added = []
    with library.change(tr("add the samples"), undoable=False) as change:
        used = change.index.count() or change.index.folders() or tombstones.load(library.layout)
        if not used and not change.settings.seeded:
            change.placement.add_folder(FOLDER, tr("Project conventions"))
            welcome, convention, reminder = _samples(dates.timestamp(change.now))
            samples = (welcome, convention, change.shelved(reminder, "inbox"))
            added = [change.put(sample).id for sample in samples]
    settings.save(library.layout, {"seeded": True})
    return Seeded(len(added), added)


def _samples(now: str) -> tuple[Memory, Memory, Memory]:
    meta = Meta(tags=(tr("sample"),), created=now)
    disabled = evolve(meta, enabled=False)
    welcome = compose(
        tr("Memark keeps these memories as Markdown"),
        tr(
            "Memories are plain files in the library's folder, and can be edited in the panel or in any editor. What an agent writes waits in the inbox until you accept it."
        ),
    )
    convention = compose(
        tr("Always run the tests before a commit"),
        tr(
            "This is an example of a rule, with one conclusion in the title and the reason below it. It is disabled, so no agent sees it. Edit and enable it, or delete it."
        ),
    )
    reminder = compose(
        tr("Memory across devices needs sync"),
        tr(
            "Memories stay on this machine until you turn on sync, with a Git remote or a WebDAV folder of your own. Choose Sync in the panel, or run `memark sync set`. Deleting this reminder changes nothing about that."
        ),
    )
    return (
        Memory(IDS[0], welcome, meta),
        Memory(IDS[1], convention, disabled, Home(folder=FOLDER)),
        Memory(IDS[2], reminder, disabled),
    )
