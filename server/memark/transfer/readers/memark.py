"""Reading Memark's own records with all of their fields, from an export or a library's folder."""

import os
import re
from collections.abc import Mapping
from typing import Any

from attrs import evolve

from memark.library.placement import folder_name
from memark.messages import MemarkError, tr, trn
from memark.store import files, projects
from memark.store.layout import Layout, Place, implied_home, place_of
from memark.text import front_matter
from memark.text import meta as meta_line
from memark.text.ids import MEMORY_ID, folder_id
from memark.text.memory import escape_reserved, outline
from memark.text.meta import PROJECT_KEY, Meta
from memark.text.parser import parse
from memark.text.types import SHELVES, Home
from memark.transfer import incoming
from memark.transfer.incoming import Batch, FolderFacts, Incoming, ProjectFacts
from memark.transfer.readers import markdown
from memark.transfer.readers.fields import Fields

_WRITTEN_BY_MEMARK = re.compile(rb'^id: "fld_|^<!-- meta: .*"home":', re.M)
_HOME_KEYS = {
    "project": "project",
    "folder": "folderId",
    "folderName": "folder",
    "journal": "journal",
    "day": "day",
}


def read_json(top: Fields) -> Batch:
    batch, seen = _facts(top), set()
    if top.raw.get("items") is None:
        raise top.invalid("items")
    for item in top.objects("items"):
        memory_id = item.text("id") or None
        if memory_id and (memory_id in seen or not MEMORY_ID.fullmatch(memory_id)):
            raise item.invalid("id")
        seen.add(memory_id)
        meta, home = _item_meta(item)
        shelf = item.choice("shelf", SHELVES)
        if shelf and item.flag("homeless"):
            home = None
        elif home is None:
            raise item.error(tr("its project, folder or day cannot be read"))
        batch.records.append(Incoming(_item_text(item), meta, memory_id, home, shelf))
    return batch


def is_export(text: str) -> bool:
    return _header(text).get("format") == "memark"


def read_markdown(text: str) -> Batch:
    header = _header(text)
    batch = _facts(Fields(header, ""))
    _, loose, records = markdown.cut(text)
    batch.records += _legacy(loose, Home(), None)
    for record in records:
        meta, home = _meta_of(record)
        extra = dict(meta.extra)
        place = Fields({"shelf": extra.pop("shelf", None)}, tr("line {line}", line=record.line + 1))
        shelf = place.choice("shelf", SHELVES)
        if home is None and not shelf:
            if record.meta_line and "home" in meta_line.line_fields(record.meta_line):
                raise place.error(tr("its project, folder or day cannot be read"))
            home = Home()
        batch.records.append(
            Incoming(record.text, evolve(meta, extra=extra), record.id, home, shelf)
        )
    count = header.get("count")
    if isinstance(count, int) and len(records) < count:
        batch.warnings.append(
            trn(
                "This export was written with {count} memory, but now contains {found}.",
                "This export was written with {count} memories, but now contains {found}.",
                count,
                found=len(records),
            )
        )
    return batch


def is_library(folder: str) -> bool:
    """Whether a folder is a library of Memark or dsh-auto-memory, or a copy of its Markdown files."""
    layout = Layout(folder)
    marks = ["index-pre/files", ".state/config.json", "archived-user.md"]
    for key in layout.project_keys():
        marks += [f"workspaces/{key}" if key.startswith("--") else projects.project_file(key)]
    return any(os.path.exists(layout.absolute(mark)) for mark in marks) or any(
        _WRITTEN_BY_MEMARK.search(files.read(layout.absolute(path), 4096) or b"")
        for path, _ in layout.markdown_files()
        if (place := place_of(path)) and place.kind in ("shelf", "folder")
    )


def add_library_file(batch: Batch, place: Place, text: str) -> None:
    """Add the records of one library file. The file's place in the library gives them their home."""
    home = implied_home(place)
    if home and place.kind == "folder":
        fields = _header(text)
        order = fields.get("order")
        folder = FolderFacts(
            str(fields.get("id") or folder_id(place.stem)),
            folder_name(str(fields.get("name") or place.stem)),
            order if isinstance(order, int | float) and abs(order) < 1e15 else 0,
            (place.project,),
        )
        batch.folders.append(folder)
        home = home._replace(folder=folder.id, folder_name=folder.name)
    _, loose, records = markdown.cut(text)
    batch.records += _legacy(loose, home, place)
    for record in records:
        meta, stored = _meta_of(record)
        at = (stored or home) if place.shelf else home
        batch.records.append(Incoming(record.text, meta, record.id, at, place.shelf))


def project_facts(layout: Layout) -> list[ProjectFacts]:
    found = []
    for key in filter(PROJECT_KEY.fullmatch, layout.project_keys()):
        project, target = projects.describe(layout, key), projects.follow_links(layout, key)
        linked = None if target == key else target
        found.append(ProjectFacts(key, project.name, project.local_only, linked))
    return found


def _meta_of(record: markdown.Anchored) -> tuple[Meta, Home | None]:
    meta, home = markdown.meta_at(record)
    return evolve(meta, enabled=False) if record.has_untrusted_part else meta, home


def _legacy(text: str, home: Home | None, place: Place | None) -> list[Incoming]:
    """Split text without anchors into blocks, as the library itself would."""
    single = place is not None and place.kind == "reflection"
    document = parse(f"{text}\n".encode(), single=single)
    if document.status == "oversized":
        raise incoming.too_large(tr("{limit} MiB", limit=5))
    shelf = place.shelf if place else None
    return [
        Incoming(block, Meta(enabled=record.trusted_end == record.end), None, home, shelf)
        for record in document.records
        if (block := escape_reserved(document.content(record))).strip()
    ]


def _header(text: str) -> dict[str, Any]:
    top = text[: markdown.MAX_LOOSE_CHARS].partition("\n<!-- memory:")[0]
    return front_matter.read(top.lstrip("\n").encode())


def _facts(top: Fields) -> Batch:
    incoming.require_version(top.raw.get("version"))
    batch = Batch("memark")
    for folder in top.objects("folders"):
        if not folder.text("name").strip():
            raise folder.invalid("name")
        name, scopes = folder_name(folder.text("name")), folder.array("scopes") or [None]
        if not all(key is None or _is_key(key) for key in scopes):
            raise folder.invalid("scopes")
        batch.folders.append(
            FolderFacts(
                folder.text("id") or folder_id(name), name, folder.number("order"), (*scopes,)
            )
        )
    for project in top.objects("projects"):
        key, target = project.text("key"), project.text("linkedTo") or None
        if not _is_key(key) or (target and not _is_key(target)):
            raise project.invalid("linkedTo" if _is_key(key) else "key")
        batch.projects.append(
            ProjectFacts(key, project.text("name") or key, project.flag("localOnly"), target)
        )
    return batch


def _is_key(key: object) -> bool:
    return isinstance(key, str) and bool(PROJECT_KEY.fullmatch(key))


def _item_meta(item: Fields) -> tuple[Meta, Home | None]:
    home = {key: item.raw.get(name) for key, name in _HOME_KEYS.items()}
    extra: Mapping[str, Any] = Fields(item.raw.get("extra") or {}, f"{item.where}.extra").raw
    try:
        newer = {key: extra[key] for key in meta_line.LENIENT_KEYS if key in extra}
        meta, read_home = meta_line.from_json({**newer, **item.raw, "home": home})
        return evolve(meta, extra=meta_line.from_json(extra)[0].extra if extra else {}), read_home
    except MemarkError as error:
        raise item.error(error.message) from error


def _item_text(item: Fields) -> str:
    """Return the stored Markdown, unless the title or the body next to it has been edited."""
    title, body, text = item.text("title"), item.text("body"), item.text("text")
    shape = outline(text)
    if not text or (shape.title, text[shape.body_at :]) != (title, body):
        text = standard_text(" ".join(title.split()), body) if title.strip() else body
    if not (text := markdown.trimmed(escape_reserved(text.replace("\r\n", "\n")))):
        raise item.error(tr("it has no title and no body"))
    incoming.require_record(text, item.where)
    return text


def standard_text(title: str, body: str) -> str:
    """Return the Markdown of a JSON item that has no `text`."""
    return f"## {title}\n\n{body}" if body else f"## {title}"
