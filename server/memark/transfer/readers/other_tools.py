"""Reading the JSON of dsh-memory-center, and the graph of MCP's server-memory."""

import re
from collections import defaultdict
from collections.abc import Iterable

from attrs import evolve

from memark.library.placement import folder_name
from memark.messages import MemarkError, tr, trn
from memark.text.front_matter import BOM
from memark.text.ids import digest, folder_id, new_id
from memark.text.meta import Meta
from memark.text.types import Home, Shelf, Strength
from memark.transfer import incoming
from memark.transfer.incoming import (
    PORTABLE_KEY,
    Batch,
    FolderFacts,
    Incoming,
    keyed,
    tags_from,
    texts,
)
from memark.transfer.readers.fields import Fields, load

_SNIFFED_BYTES = 1 << 20
_GRAPH_LINE = re.compile(
    rb'\{(?= *"(?:type|name|entityType|from)").*"type" *: *"(?:entity|relation)"'
)
_STRENGTHS: dict[str, Strength] = {"full": "rule", "weight": "preference", "off": "fact"}


def read_center(top: Fields) -> Batch:
    """Read dsh-memory-center's export or store.json. Its own review status is kept."""
    incoming.require_version(top.raw.get("version"))
    batch, names = Batch("dsh-memory-center"), {}
    for group in top.objects("groups"):
        if group.text("name").strip():
            name = names[group.text("id")] = folder_name(group.text("name"))
            batch.folders.append(FolderFacts(folder_id(name), name, group.number("order")))
    names.pop("", None)
    purged = {deleted.text("id") for deleted in top.objects("deleted")} - {""}
    items = [item for item in top.objects("items") if item.text("id") not in purged]
    ids = {PORTABLE_KEY + item.text("id"): new_id() for item in items if item.text("id")}
    for item in items:
        group_name = item.text("group").strip() or names.get(item.text("groupId"))
        home = Home(folder_name=folder_name(group_name) if group_name else None)
        meta = evolve(
            _center_meta(item), merged_into=ids.get(PORTABLE_KEY + item.text("mergedInto"))
        )
        parts = texts(item.text("title"), item.text("body"))
        if not parts:
            raise item.error(tr("it has no title and no body"))
        reviewed = item.choice("status", ("active", "pending")) != "pending"
        batch.records += [
            Incoming(text, meta, ids.get(name), home, _center_shelf(item, reviewed), name, reviewed)
            for name, text in keyed(_center_key(item, meta, parts[0]), parts)
        ]
    return batch


def read_graph(entities: Iterable[Fields], relations: Iterable[Fields]) -> Batch:
    """Make one memory for each entity, from its observations and the relations that start at it."""
    points: dict[str, list[str]] = defaultdict(list)
    kinds = {}
    for name, kind, observations in map(_entity, entities):
        kinds[name] = kind
        points[name] += filter(None, map(str.strip, observations))
    for start, kind, end in map(_relation, relations):
        points[start].append(f"{start} {kind.replace('_', ' ')} {end}")
    batch = Batch("server-memory")
    for name, lines in points.items():
        if lines:
            body = "\n".join("- " + line.replace("\n", "\n  ") for line in dict.fromkeys(lines))
            meta = Meta(tags=tags_from([kinds.get(name, "")]))
            batch.records += [
                Incoming(text, meta, key=key) for key, text in keyed(name, texts(name, body))
            ]
    return batch


def has_graph_lines(data: bytes) -> bool:
    """Whether a file has one entity or relation on each line. Its first line may be torn."""
    lines = data[:_SNIFFED_BYTES].removeprefix(BOM).strip().splitlines()
    return any(map(_GRAPH_LINE.match, lines[:2])) and not lines[0].endswith(b"[")


def read_graph_lines(data: bytes) -> Batch:
    """Read server-memory's file. It is refused only if none of its lines can be read.

    server-memory rewrites the file in place, so a crash or a second server can tear a line, even
    inside a character. That line is left out with a warning.
    """
    lines = data.splitlines()
    incoming.require_count(len(lines))
    groups: dict[str, list[Fields]] = {"entity": [], "relation": []}
    errors: list[tuple[int, MemarkError]] = []
    for number, line in enumerate(lines, 1):
        try:
            if text := incoming.decode(line, number).strip():
                fields = Fields(load(text, number), tr("line {line}", line=number))
                groups[_line_type(fields)].append(fields)
        except MemarkError as error:
            if error.code == "import-too-large":
                raise
            errors.append((number, error))
    if errors and not any(groups.values()):
        raise errors[0][1]
    batch = read_graph(groups["entity"], groups["relation"])
    if errors:
        batch.warnings.append(
            trn(
                "{count} line is not a complete entity or relation, and is left out: line {lines}.",
                "{count} lines are not complete entities or relations, and are left out: lines {lines}.",
                len(errors),
                lines=incoming.shorten(", ".join(str(number) for number, _ in errors), 200),
            )
        )
    return batch


def _line_type(line: Fields) -> str:
    """Check that a line is a complete entity or relation, and return which it is."""
    kind = line.choice("type", ("entity", "relation"))
    if kind is None:
        raise line.invalid("type")
    (_entity if kind == "entity" else _relation)(line)
    return kind


def _entity(fields: Fields) -> tuple[str, str, list[str]]:
    return _required(fields, "name"), fields.text("entityType"), fields.texts("observations")


def _relation(fields: Fields) -> list[str]:
    return [_required(fields, key) for key in ("from", "relationType", "to")]


def _required(fields: Fields, key: str) -> str:
    if not (value := fields.text(key).strip()):
        raise fields.invalid(key)
    return value


def _center_key(item: Fields, meta: Meta, text: str) -> str:
    """Make an item's key. An export has no ids, so the key comes from the title and the time."""
    if item.text("id"):
        return PORTABLE_KEY + item.text("id")[:100]
    name = digest(f"{meta.created} {item.text('title') or text}")[:16]
    return PORTABLE_KEY + name if meta.created else name


def _center_meta(item: Fields) -> Meta:
    mode, source = item.choice("anchorMode", _STRENGTHS), item.text("anchorSource")
    chosen = source == "user" if source else mode != "off"
    return Meta(
        tags=tags_from(item.texts("tags")),
        pinned=item.flag("pinned"),
        enabled=item.flag("enabled", True),
        strength=_STRENGTHS[mode] if mode and chosen else None,
        created=item.time("createdAt"),
        updated=item.time("updatedAt"),
    )


def _center_shelf(item: Fields, reviewed: bool) -> Shelf | None:
    if item.raw.get("deletedAt"):
        return "trash"
    if item.raw.get("archivedAt"):
        return "archive"
    return None if reviewed else "inbox"
