"""Applying a merge's plan to a library."""

from collections import defaultdict

from attrs import evolve

from memark.index import filters, orders
from memark.library.change import Change
from memark.library.lifecycle import vanished
from memark.store import clock, files, projects
from memark.store.layout import place_of
from memark.store.tombstones import Tombstone
from memark.sync.local.exclusions import local_only_keys
from memark.sync.merge import fields
from memark.sync.merge.fields import Values, name_in
from memark.sync.merge.model import Plan
from memark.sync.merge.register import FINGERPRINT, fingerprint
from memark.sync.merge.state import State
from memark.text import dates
from memark.text.edits import Edit, append, apply_edits, insert_anchor
from memark.text.parser import Document, Record, anchor_line, parse
from memark.text.types import Home

_TextKey = tuple[str, str | None, str | None]


def stage(change: Change, plan: Plan) -> None:
    folders = {name_in(k): values for k, values in plan.places.items() if k.startswith("folder:")}
    for key, values in plan.places.items():
        if key.startswith("project:"):
            _stage_project(change, name_in(key), values)
    for folder, values in folders.items():
        if values:
            _stage_folder(change, folder, values)
    deleted = {folder for folder, values in folders.items() if not values}
    for folder in deleted:
        _vacate(change, folder)
    for memory in plan.puts:
        home = memory.home or Home()
        if home.folder and home.folder_name and home.folder not in change.placement.folders:
            # Only a shelved memory can name a folder that has no file. It gets none now either.
            change.placement.add_folder(home.folder, home.folder_name)
        change.put(memory)
    filled = {put.home.folder for put in plan.puts if put.home and not put.shelf}
    for folder in folders.keys() - deleted - filled:
        if not change.placement.folders[folder].paths:
            change.placement.file_for(Home(folder=folder), None)
    for key, at in plan.purges.items():
        if entry := change.index.get(key):
            change.purge(entry)
        else:
            change.tombstones[key] = Tombstone(at, "")
    for memory in plan.puts:
        change.tombstones.pop(memory.id, None)
    purge_dates = (put.meta.purge_after for put in plan.puts if put.shelf == "trash")
    if any(dates.seconds(date) < change.now - clock.LONGEST_GAP for date in purge_dates if date):
        # The device that trashed it may have a slow clock, or this one a fast clock.
        clock.pause_expiry(change.index.layout, change.now, change.settings.recycle_days)


def anchor_legacy_duplicates(change: Change, base: State, remote: State) -> None:
    """Give a legacy block the anchor of an arriving memory that has, or has had, its text."""
    index, local_only = change.index, local_only_keys(change.index.layout)
    present = set(index.column("anchor"))
    present |= change.tombstones.keys()
    candidates = _arrivals(remote.keys() - base.keys() - present, remote)
    taken: dict[str, dict[int, str]] = defaultdict(dict)
    for entry in index.select(filters.having(anchor=None, shelf=None), orders.IN_FILES):
        keys = candidates.get((fingerprint(entry.text), entry.project, entry.day), ())
        key = next((candidate for candidate in keys if candidate not in present), None)
        if key and entry.project not in local_only and not entry.untrusted_tail:
            present.add(key)
            taken[entry.path][entry.line] = key
    for path, ids in taken.items():
        data, place = files.read_existing(index.layout.absolute(path)), place_of(path)
        document = parse(data, single=bool(place and place.kind == "reflection"))
        change.replace_file(path, data, _anchored(document, ids))


def plain_number(number: float) -> float:
    return int(number) if number == int(number) else number


def _stage_project(change: Change, key: str, values: Values) -> None:
    change.placement.ensure_project(key, values.get("name"))
    header = {"name": values.get("name"), "linkedTo": values.get("linkedTo")}
    change.set_header(projects.project_file(key), header)


def _stage_folder(change: Change, folder: str, values: Values) -> None:
    known, order = change.placement.folders.get(folder), values.get("order", 0)
    added = change.placement.add_folder(folder, values["name"], order)
    change.placement.folders[folder] = added._replace(paths=known.paths if known else [])
    for path in known.paths if known else ():
        change.set_header(path, {"id": folder, "name": values["name"], "order": order})


def _vacate(change: Change, folder: str) -> None:
    """Empty a deleted folder, excluded memories included. The plan then overrides the others."""
    for entry in change.index.select(filters.having(folder=folder, shelf=None)):
        change.put(evolve(vanished.last_known(entry), home=Home(entry.project)))
    change.direct.vacated += change.placement.folders[folder].paths


def _arrivals(keys: set[str], remote: State) -> dict[_TextKey, list[str]]:
    items = {key: fields.checked(key, remote[key]) for key in keys if fields.is_memory(key)}
    found = defaultdict(list)
    for key in sorted(items, key=lambda key: fields.arrival_order(key, items[key])):
        memory = fields.memory_of(key, items[key], remote)
        if memory is None or memory.home is None or memory.shelf == "inbox":
            continue
        for prefix in {version_id[:FINGERPRINT] for version_id in items[key]["text"].ids}:
            found[prefix, memory.home.project, memory.home.day].append(key)
    return found


def _anchored(document: Document, ids: dict[int, str]) -> bytes:
    """Add anchors to the legacy blocks that start on these lines.

    Text below an anchor joins its record, so a block above one that stays legacy moves to the end.
    """
    edits: list[Edit] = []
    moved: list[str] = []
    following: Record | None = None
    in_place = True
    for block in reversed(document.legacy):
        key = ids.get(block.anchor_line)
        in_place = in_place and key is not None
        if key and in_place:
            edits.append(insert_anchor(document, block.start, key))
        elif key and following:
            edits.append(Edit(block.start, following.start, ""))
            moved.insert(0, f"{anchor_line(key)}\n{document.content(block)}")
        following = block
    return append(apply_edits(document.data, edits), moved, document.newline)
