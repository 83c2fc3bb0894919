"""Compacting a library file by moving its oldest whole records to the archive."""

from datetime import date

from attrs import evolve, frozen

from memark.library.files import served
from memark.library.files.migration import stale_plan
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.lifecycle.shelf_state import shelve
from memark.messages import MemarkError, tr
from memark.store import plans
from memark.store.layout import implied_home
from memark.store.writing import backups
from memark.text.compaction import GLOBAL_QUOTA, PROJECT_QUOTA, overflow
from memark.text.edits import Edit, apply_edits, removals
from memark.text.ids import digest
from memark.text.memory import Memory, outline, split
from memark.text.meta import read_line


@frozen
class Titled:
    id: str
    title: str


@frozen
class Compaction:
    applied: bool
    path: str
    plan_id: str
    size: int
    """The target size in bytes."""
    bytes_before: int
    bytes_after: int
    kept: int
    archived: list[Titled]


def compact(
    library: Library,
    path: str,
    size: int | None = None,
    apply: bool = False,
    plan_id: str | None = None,
) -> Compaction:
    """Archive a library file's oldest memories until it fits `size` bytes.

    Today's memories, rules and pinned memories always stay.
    """
    with library.change(tr("compact")) as change:
        result = plan(library, served.read_source(library, path), size, applied=apply)
        if plan_id not in (None, result.plan_id):
            raise stale_plan(result.path)
        for leaving in result.archived if apply else ():
            change.put(shelve(change, change.get(leaving.id), "archive"))
    return result


def default_size(source: Source) -> int | None:
    if source.place is None or source.place.kind != "notes":
        return None
    return PROJECT_QUOTA if source.place.project else GLOBAL_QUOTA


def plan(
    library: Library, source: Source, size: int | None, *, applied: bool = False
) -> Compaction:
    if source.place is None or source.place.shelf:
        raise MemarkError(
            "not-in-library",
            tr(
                "{path} is not a live file of the library, so it cannot be compacted.",
                path=source.path,
            ),
        )
    served.require_changeable(library.layout, source)
    document = source.document
    if document.legacy and not document.anchored:
        raise MemarkError(
            "legacy-block", tr("{path} has no anchors yet. Migrate it first.", path=source.path)
        )
    size = default_size(source) if size is None else size
    if size is None or size < 0:
        raise MemarkError(
            "no-size",
            tr("Give the size in bytes that {path} should fit.", path=source.path),
            command="memark compact FILE --size 4000",
        )
    archived = [
        Titled(record.id or "", outline(split(document.content(record))[1]).title)
        for record in overflow(document, size, date.today())
    ]
    ids = [memory.id for memory in archived]
    after = apply_edits(document.data, removals(document, ids))
    plan_id = plans.plan_id(source.path, digest(document.data), *ids)
    return Compaction(
        applied,
        source.path,
        plan_id,
        size,
        len(document.data),
        len(after),
        len(document.records) - len(ids),
        archived,
    )


def archive_from_editor(library: Library, source: Source, planned: Compaction) -> list[Edit]:
    """Copy records from an editor's buffer to the archive, and return the edits that remove them.

    Until the user saves, the live records shadow the copies, so nothing is lost whether or not the
    buffer is saved.
    """
    document, records = source.document, source.document.anchored
    with library.change("compact", undoable=False) as change:
        backups.save(library.layout, "write", {source.name: document.data})
        home = implied_home(source.place) if source.place else None
        folder = next((file.folder for file in library.index.files(path=source.name)), None)
        home = home and home._replace(folder=folder)
        for leaving in planned.archived:
            line, text = split(document.content(records[leaving.id]))
            meta, saved = read_line(line)[0], change.index.get(leaving.id)
            # Mark the saved text as superseded, so that it is not put in the trash when it
            # disappears.
            if saved and saved.text != text:
                meta = evolve(meta, revises_digest=saved.text_digest)
            change.put_copy(shelve(change, Memory(leaving.id, text, meta, home), "archive"))
    return removals(document, [memory.id for memory in planned.archived])
