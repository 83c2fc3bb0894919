"""Exporting the library as one JSON or Markdown document, which an import can restore."""

import json
import os
from typing import Any, Literal

from attrs import evolve, frozen

from memark.index import filters, orders, queries
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lifecycle.vanished import last_known
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import place_of
from memark.text import dates, front_matter
from memark.text import meta as meta_line
from memark.text.edits import append
from memark.text.ids import new_id
from memark.text.memory import Memory, join
from memark.text.parser import anchor_line
from memark.text.types import Home
from memark.transfer.incoming import FORMAT_VERSION
from memark.transfer.readers import memark

Format = Literal["json", "markdown"]


@frozen
class Exported:
    format: Format
    count: int
    text: str | None
    """The document, unless it was written to `path`."""
    path: str | None
    warnings: list[str]
    """One warning for each file whose memories could not be exported."""


def export(
    library: Library,
    format: Format = "json",
    trash: bool = False,
    path: str | None = None,
    overwrite: bool = False,
) -> Exported:
    """Export every memory with all of its fields. The trash is included only if `trash` is true."""
    index = library.index
    folders = index.folders()
    names = {folder.id: folder.name for folder in folders}
    wanted = filters.EVERYTHING if trash else ~filters.having(shelf="trash")
    entries = index.select(wanted & filters.UNSHADOWED, orders.BY_HOME)
    memories = [_memory(entry, names) for entry in entries]
    header = {
        "format": "memark",
        "version": FORMAT_VERSION,
        "exportedAt": dates.timestamp(),
        "count": len(memories),
        "folders": [
            {
                "id": folder.id,
                "name": folder.name,
                "order": folder.order,
                "scopes": sorted(
                    {place.project for place in map(place_of, folder.paths) if place},
                    key=lambda key: key or "",
                ),
            }
            for folder in folders
        ],
        "projects": [
            {"key": key, "name": name, "localOnly": local_only, "linkedTo": linked_to}
            for key, name, local_only, linked_to in memark.project_facts(library.layout)
        ],
    }
    text = (_as_json if format == "json" else _as_markdown)(header, memories)
    written = None if path is None else _write(library, path, text, overwrite)
    return Exported(format, len(memories), None if written else text, written, _left_out(index))


def _left_out(index: Index) -> list[str]:
    paths = set(queries.unreadable_files(index))
    paths |= {entry.path for entry in index.vanished(missing=True)}
    return [
        tr("{path} cannot be read, so its memories are not in the export.", path=path)
        for path in map(index.layout.absolute, sorted(paths))
    ]


def _memory(entry: Entry, folder_names: dict[str, str]) -> Memory:
    """Return the memory with its folder's name and its file's dates written into its fields."""
    memory = last_known(entry)
    meta, home = memory.meta, memory.home
    if not meta.created:
        meta = evolve(meta, created=dates.timestamp(entry.created))
    if int(entry.changed) != int(dates.seconds(meta.updated or meta.created or "")):
        meta = evolve(meta, updated=dates.timestamp(entry.changed))
    if home and home.folder:
        home = home._replace(folder_name=folder_names.get(home.folder, home.folder_name))
    memory_id = entry.id if entry.id == entry.anchor else new_id()
    return Memory(memory_id, memory.text, meta, home, memory.shelf)


def _as_json(header: dict[str, Any], memories: list[Memory]) -> str:
    """Write one line for each memory, which diffs well and is fast."""
    lines = [f' "{key}": {json.dumps(value, ensure_ascii=False)},' for key, value in header.items()]
    items = ",\n".join("  " + json.dumps(_item(memory), ensure_ascii=False) for memory in memories)
    return "\n".join(["{", *lines, ' "items": [', *filter(None, [items]), " ]", "}", ""])


def _item(memory: Memory) -> dict[str, Any]:
    title, body, meta, home = memory.title, memory.body, memory.meta, memory.home or Home()
    fields = meta_line.to_json(evolve(meta, extra={}) if meta.extra else meta)
    # Release 0.1.0 keeps the keys that it does not know only if they are under `extra`.
    newer = {key: fields[key] for key in meta_line.LENIENT_KEYS if key in fields}
    optional = {
        "folderId": home.folder,
        "journal": home.journal,
        "day": home.day,
        "homeless": memory.home is None,
        "text": memory.text != memark.standard_text(" ".join(title.split()), body) and memory.text,
        "extra": {**meta.extra, **newer},
    }
    return {
        "id": memory.id,
        "title": title,
        "body": body,
        "tags": [],
        "folder": home.folder_name,
        "project": home.project,
        "shelf": memory.shelf,
        "pinned": meta.pinned,
        "enabled": meta.enabled,
        "strength": meta.strength,
        "source": meta.source,
        **fields,
        **{key: value for key, value in optional.items() if value},
    }


def _as_markdown(header: dict[str, Any], memories: list[Memory]) -> str:
    blocks = []
    for memory in memories:
        meta, home = memory.meta, memory.home
        if memory.shelf:
            meta = evolve(meta, extra={**meta.extra, "shelf": memory.shelf})
        line = meta_line.write_line(meta, home if memory.shelf or home != Home() else None)
        blocks.append(f"{anchor_line(memory.id)}\n{join(line, memory.text)}")
    return append(front_matter.update(b"", header), blocks, "\n").decode()


def _write(library: Library, path: str, text: str, overwrite: bool) -> str:
    path = library.resolve(path)
    if not os.path.isabs(library.layout.name(path)):
        raise MemarkError("own-library", tr("{path} is already part of the library.", path=path))
    if os.path.lexists(path) and not (overwrite and os.path.isfile(path)):
        raise MemarkError(
            "exists", tr("{path} exists. Choose another name, or overwrite it.", path=path)
        )
    files.require_writable(path)
    os.makedirs(os.path.dirname(path), exist_ok=True)
    files.write_private(os.path.realpath(path), text.encode(), durable=True)
    return path
