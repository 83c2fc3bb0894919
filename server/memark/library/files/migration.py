"""Adding anchors to files, with a stored plan, a verified backup and a rollback."""

import os
from collections.abc import Sequence
from functools import partial
from itertools import groupby, pairwise

from attrs import asdict, frozen

from memark.library.files import served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files, plans
from memark.store.layout import Layout
from memark.store.settings import camel
from memark.store.sidecars import canonical, newline_name
from memark.store.writing import backups
from memark.text.conflicts import require_clean
from memark.text.edits import Edit, apply_edits, insert_anchor
from memark.text.front_matter import BOM
from memark.text.ids import MEMORY_ID, digest, new_id
from memark.text.memory import outline
from memark.text.parser import Record, parse
from memark.text.records import typed_headings


@frozen
class Insertion:
    kind: str
    at_byte: int
    memory_id: str
    anchor_id: str
    legacy_line_start: int
    legacy_line_end: int
    legacy_record_digest: str
    title: str


@frozen
class FilePlan:
    path: str
    plan_id: str
    expected_file_digest: str
    operations: list[Insertion]


@frozen
class Migration:
    applied: bool
    anchors: int
    """The total number of anchors that are inserted."""
    files: list[FilePlan]
    backup: str | None = None


@frozen
class Rollback:
    applied: bool
    backup: str
    files: list[str]


def migrate(
    library: Library,
    paths: Sequence[str],
    apply: bool = False,
    plan_ids: Sequence[str] | None = None,
    split: bool = False,
) -> Migration:
    """Give every legacy block an anchor.

    With the `planIds` of a preview, files that have changed since are refused. With `split`, a
    heading that was typed below a memory also becomes a separate memory.
    """
    library.require_anchors()
    with library.change(tr("migrate")) as change:
        sources = list(served.sources(library, paths))
        for source in sources:
            require_clean(source.document, source.path)
        planned = [(source, plan(library.layout, source, split=split)) for source in sources]
        file_plans = [file_plan for _, file_plan in planned]
        for file_plan in file_plans:
            if plan_ids is not None and file_plan.plan_id not in plan_ids:
                raise stale_plan(file_plan.path)
        anchors = sum(len(file_plan.operations) for file_plan in file_plans)
        if not (apply and anchors):
            return Migration(apply, anchors, file_plans)
        results = {}
        for source, file_plan in planned:
            if file_plan.operations:
                results[source.name] = apply_edits(
                    source.document.data, edits(source, file_plan)
                ).removeprefix(BOM)
                change.replace_file(source.name, source.document.data, results[source.name])
                change.afterwards.append(partial(plans.discard, library.layout, file_plan.plan_id))
        backup = back_up(
            library.layout, [source for source in sources if source.name in results], results
        )
    return Migration(True, anchors, file_plans, backup)


def rollback(library: Library, backup: str | None = None, apply: bool = False) -> Rollback:
    """Restore the files of a migration, by default the last one, to their earlier state."""
    with library.change(tr("roll back a migration")) as change:
        known = backups.listing(library.layout, "migration")
        chosen = [
            folder
            for folder in known
            if backup is None or os.path.basename(folder) == os.path.basename(backup)
        ]
        if not chosen:
            raise MemarkError("not-found", tr("There is no such migration backup."))
        originals, manifest = backups.load(chosen[-1])
        for name, original in originals.items():
            path = library.layout.absolute(name)
            current = files.read_existing(path)
            if current == original:
                raise MemarkError(
                    "nothing-to-undo",
                    tr("{path} is already as it was before that migration.", path=path),
                )
            if digest(current) != manifest["results"][name]:
                raise backups.outdated(path, chosen[-1])
            if apply:
                change.replace_file(name, current, original)
                change.exact[name] = original
    return Rollback(apply, chosen[-1], [library.layout.absolute(name) for name in originals])


def plan(layout: Layout, source: Source, *, split: bool = False) -> FilePlan:
    """Plan the migration of a file. The plan is stored, so planning again gives the same ids."""
    document = source.document
    file_digest = digest(document.data)
    joined = _joined_blocks(source) if split else []
    blocks = [*document.legacy, *joined]
    plan_id = plans.plan_id(source.path, file_digest, *(["split"] if joined else []))
    if not blocks:
        return FilePlan(source.path, plan_id, file_digest, [])
    served.require_changeable(layout, source)
    stored = plans.load(layout, plan_id).get("operations")
    kept = (
        [operation.get("memoryId") for operation in stored if isinstance(operation, dict)]
        if isinstance(stored, list)
        else []
    )
    ids = planned_ids(kept, len(blocks))
    operations = [
        Insertion(
            "insert-anchor",
            block.start,
            key,
            f"memory:{key}",
            block.line_start,
            block.line_end,
            block.digest,
            outline(document.content(block)).title,
        )
        for block, key in zip(blocks, ids, strict=True)
    ]
    file_plan = FilePlan(source.path, plan_id, file_digest, operations)
    require_clean(parse(apply_edits(document.data, edits(source, file_plan))), source.path)
    if ids != kept:
        fields = {
            "sourceFile": canonical(source.path),
            "expectedFileDigest": file_digest,
            "newline": newline_name(document),
            "operations": [
                {camel(key): value for key, value in asdict(operation).items()}
                for operation in operations
            ],
            "conflicts": [],
        }
        plans.save(layout, plan_id, fields)
    return file_plan


def planned_ids(stored: object, count: int) -> list[str]:
    """Return the ids of a stored plan if they are valid, or else new ids."""
    if (
        isinstance(stored, list)
        and all(isinstance(key, str) and MEMORY_ID.fullmatch(key) for key in stored)
        and len(set(stored)) == len(stored) == count
    ):
        return stored
    return [new_id() for _ in range(count)]


def edits(source: Source, file_plan: FilePlan) -> list[Edit]:
    return [
        insert_anchor(source.document, operation.at_byte, operation.memory_id)
        for operation in file_plan.operations
    ]


def back_up(layout: Layout, sources: Sequence[Source], results: dict[str, bytes]) -> str:
    """Make a verified backup, which `rollback` can restore until the migrated files change."""
    originals = {source.name: source.document.data for source in sources}
    return backups.save(
        layout,
        "migration",
        originals,
        {"results": {name: digest(data) for name, data in results.items()}},
    )


def stale_plan(path: str) -> MemarkError:
    return MemarkError(
        "stale-plan",
        tr(
            "{path} has changed since the preview, so nothing was done. Preview it again.",
            path=path,
        ),
    )


def _joined_blocks(source: Source) -> list[Record]:
    """Return the blocks that start at headings typed below an anchored record."""
    if source.place and source.place.kind == "reflection":
        return []
    data, blocks = source.document.data, []
    for record, found in groupby(typed_headings(source.document), lambda heading: heading[0]):
        line, counted = record.line_start, record.start
        for start, end in pairwise([*(at for _, at, _ in found), record.end]):
            line, counted = line + data.count(b"\n", counted, start), start
            text = data[start:end]
            text = text[: text.find(b"\n", len(text.rstrip())) + 1 or None]
            last, end = line + text.count(b"\n", 0, -1), start + len(text)
            blocks.append(
                Record(None, line, start, start, line, last, start, end, digest(text), end)
            )
    return blocks
