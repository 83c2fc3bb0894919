"""Replacing a whole file, with a preview of the memories that are kept, added and removed."""

import os
from functools import partial

from attrs import frozen

from memark.index import filters, orders
from memark.index.connection import Index
from memark.library.change import Change
from memark.library.files import served
from memark.library.files.migration import planned_ids, stale_plan
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.lifecycle import vanished
from memark.library.lifecycle.shelf_state import shelve
from memark.messages import MemarkError, tr
from memark.store import files, plans
from memark.store.sidecars import canonical
from memark.text.conflicts import require_clean
from memark.text.diff import unified
from memark.text.ids import digest
from memark.text.parser import Document
from memark.text.reconcile import reconcile
from memark.text.records import broken_meta_lines


@frozen
class Replacement:
    applied: bool
    path: str
    plan_id: str
    kept: list[str]
    added: list[str]
    """The new ids of the blocks that had no anchor."""
    foreign: list[str]
    """The ids that are in the new text and were not in the file."""
    removed: list[str]
    """The ids that are not in the new text. In the library, these memories go to the trash."""
    diff: str


def replace(
    library: Library,
    path: str,
    new_file: str | None = None,
    text: str | None = None,
    apply: bool = False,
    plan_id: str | None = None,
) -> Replacement:
    """Replace a file with the content of `newFile`, or with `text`. Anchored blocks keep their ids."""
    if (new_file is None) == (text is None):
        raise MemarkError("bad-request", tr("Give either newFile or text."))
    library.require_anchors()
    origin = library.resolve(new_file) if new_file else tr("the new text")
    data = files.read_existing(origin) if text is None else text.encode()
    with library.change(tr("replace")) as change:
        source = served.read_source(library, path)
        result, document = plan(library.index, source, data, origin, applied=apply)
        if plan_id not in (None, result.plan_id):
            raise stale_plan(source.path)
        if apply:
            stage(change, source, document)
            change.afterwards.append(partial(plans.discard, library.layout, result.plan_id))
    return result


def plan(
    index: Index, source: Source, data: bytes, origin: str, *, applied: bool = False
) -> tuple[Replacement, Document]:
    """Reconcile a file with its replacement, and store the plan. Errors call the new text `origin`."""
    layout = index.layout
    served.require_changeable(layout, source)
    old, new = source.document, served.source(layout, source.path, data).document
    require_clean(new, origin)
    for record, message in broken_meta_lines(new):
        raise MemarkError("broken-meta", f"{origin}:{record.line_start}: {message}")
    require_free_ids(index, source, new)
    plan_id = plans.plan_id(source.path, digest(old.data), digest(data))
    stored = plans.load(layout, plan_id).get("added")
    result = reconcile(old, new, planned_ids(stored, len(new.legacy)))
    require_clean(result.document, origin)
    if stored != result.added:
        fields = {
            "sourceFile": canonical(source.path),
            "expectedFileDigest": digest(old.data),
            "added": result.added,
            "text": result.document.data.decode(),
        }
        plans.save(layout, plan_id, fields)
    diff = unified(old.data.decode(), result.document.data.decode(), os.path.basename(source.path))
    return Replacement(
        applied,
        source.path,
        plan_id,
        result.kept,
        result.added,
        result.foreign,
        result.removed,
        diff,
    ), result.document


def stage(change: Change, source: Source, document: Document) -> None:
    """Stage a file's new text. Memories that are removed from a library file go to the trash."""
    change.replace_file(source.name, source.document.data, document.data)
    if source.place and source.place.shelf != "trash":
        staying = document.anchored
        where = filters.having(path=source.name) & filters.ANCHORED & filters.UNSHADOWED
        for entry in change.index.select(where, orders.IN_FILES):
            if entry.anchor not in staying:
                change.put_copy(shelve(change, vanished.last_known(entry), "trash"))


def require_free_ids(index: Index, source: Source, document: Document) -> None:
    """Refuse to add an id to a live file if it is live elsewhere or is waiting for review."""
    if source.place and not source.place.shelf:
        arriving = document.anchored.keys() - source.document.anchored.keys()
        for entry in filter(None, map(index.get, sorted(arriving))):
            if entry.shelf in (None, "inbox"):
                raise MemarkError(
                    "duplicate-anchor",
                    tr(
                        "{id} is already in {path}. Move that memory, or remove its anchor from the new text.",
                        id=entry.id,
                        path=entry.path,
                    ),
                )
