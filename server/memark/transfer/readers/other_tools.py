"""Reading the JSON of dsh-memory-center, and the graph of MCP's server-memory."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from attrs import evolve

from memark.library.placement import folder_name
from memark.messages import tr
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
    for entity in entities:
        kinds[name := _required(entity, "name")] = entity.text("entityType")
        points[name] += filter(None, map(str.strip, entity.texts("observations")))
    for relation in relations:
        start, kind, end = (_required(relation, key) for key in ("from", "relationType", "to"))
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


def read_graph_lines(text: str) -> Batch:
    incoming.require_count(text.count("\n"))
    groups: dict[str, list[Fields]] = {"entity": [], "relation": []}
    for line in _lines(text):
        if (kind := line.choice("type", groups)) is None:
            raise line.invalid("type")
        groups[kind].append(line)
    return read_graph(groups["entity"], groups["relation"])


def _lines(text: str) -> Iterator[Fields]:
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            yield Fields(load(line, number), tr("line {line}", line=number))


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
