"""Backups of files. Each backup is one folder, and only the newest few of each kind are kept."""

import os
import shutil
from collections.abc import Mapping
from contextlib import suppress
from datetime import UTC, datetime
from typing import Any, NamedTuple

from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.writing.write_plan import RecordStep, Steps
from memark.text.ids import digest

KEEP = {
    "write": 5,
    "undo": 20,
    "migration": 20,
    "corrupt": 5,
    "pre-switch": 5,
    "pre-purge": 5,
    "conflict": 5,
}

_MANIFEST = "manifest.json"


def save(
    layout: Layout,
    kind: str,
    originals: Mapping[str, bytes | None],
    notes: Mapping[str, Any] | None = None,
) -> str:
    """Back up files. `originals` maps each `Layout.name` to its bytes, or to None for no file.

    Returns the backup's folder. Its manifest contains `notes`, and under `files` each file's path,
    copy and digest. All kinds but the routine `write` are flushed to disk and read back.
    """
    folder = _new_folder(layout, kind)
    durable = kind != "write"
    listed = []
    try:
        for number, (path, data) in enumerate(originals.items()):
            copy = f"{number}-{os.path.basename(path)[-60:]}"
            if data is not None:
                files.write_private(os.path.join(folder, copy), data, durable=durable)
            listed.append(
                {"path": path, "copy": copy, "digest": None if data is None else digest(data)}
            )
        write_json(
            os.path.join(folder, _MANIFEST), {**(notes or {}), "files": listed}, durable=durable
        )
        if durable:
            load(folder)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    prune(layout, kind)
    return folder


def load(folder: str) -> tuple[dict[str, bytes | None], dict[str, Any]]:
    """Read a backup's files and its manifest, and check the files against their digests."""
    try:
        manifest = read_json(os.path.join(folder, _MANIFEST))
        originals: dict[str, bytes | None] = {}
        for entry in manifest["files"]:
            data = None
            if entry["digest"]:
                with open(os.path.join(folder, entry["copy"]), "rb") as file:
                    data = file.read()
                if digest(data) != entry["digest"]:
                    raise ValueError(entry["copy"])
            originals[entry["path"]] = data
    except (ValueError, KeyError, TypeError, FileNotFoundError) as error:
        raise MemarkError(
            "damaged-backup", tr("The backup {path} is damaged or incomplete.", path=folder)
        ) from error
    return originals, manifest


class RecentWrite(NamedTuple):
    results: dict[str, str | None]
    """The digest that each file was to get."""
    steps: list[RecordStep]


def recent_writes(layout: Layout) -> list[RecentWrite]:
    """What Memark last wrote, the newest first, as far as its backups go back."""
    found = []
    for folder in [*listing(layout, "write"), *listing(layout, "undo")]:
        with suppress(OSError, ValueError, KeyError, TypeError):
            manifest = read_json(os.path.join(folder, _MANIFEST))
            write = RecentWrite(manifest["results"], Steps.from_json(manifest["steps"]).records)
            found.append((os.path.getmtime(folder), write))  # an undo gives a folder a new name
    return [write for _, write in sorted(found, key=lambda pair: pair[0], reverse=True)]


def outdated(path: str, folder: str) -> MemarkError:
    """The error for a file that cannot be restored, because that would overwrite later edits."""
    return MemarkError(
        "stale",
        tr(
            "{path} has changed since, so it cannot be put back. Its old text is in {backup}.",
            path=path,
            backup=folder,
        ),
    )


def set_aside(layout: Layout, *paths: str) -> str:
    """Move damaged state files into a new backup folder, and return that folder."""
    folder = _new_folder(layout, "corrupt")
    for path in filter(os.path.exists, paths):
        shutil.move(path, folder)
    prune(layout, "corrupt")
    return folder


def reclassify(layout: Layout, folder: str, kind: str) -> None:
    os.makedirs(_kind_folder(layout, kind), exist_ok=True)
    os.rename(folder, os.path.join(_kind_folder(layout, kind), _next_name(layout, kind)))
    prune(layout, kind)


def listing(layout: Layout, kind: str) -> list[str]:
    """The backup folders of one kind, oldest first. Other tools' backups are ignored."""
    parent = _kind_folder(layout, kind)
    names = os.listdir(parent) if os.path.isdir(parent) else []
    return [os.path.join(parent, name) for name in sorted(names) if name[:8].isdigit()]


def prune(layout: Layout, kind: str, keep: int | None = None) -> int:
    folders = listing(layout, kind)
    surplus = folders[: max(0, len(folders) - (KEEP[kind] if keep is None else keep))]
    for folder in surplus:
        shutil.rmtree(folder, ignore_errors=True)
    return len(surplus)


def _kind_folder(layout: Layout, kind: str) -> str:
    if kind == "migration":
        return os.path.join(layout.root, "index-pre", "backups")
    return os.path.join(layout.state, "backups", kind)


def _next_name(layout: Layout, kind: str) -> str:
    # The counter keeps the order right when the clock is set back.
    earlier = listing(layout, kind)
    number = int(os.path.basename(earlier[-1])[:8]) + 1 if earlier else 1
    return f"{number:08}-{datetime.now(UTC):%Y%m%dT%H%M%S.%fZ}"


def _new_folder(layout: Layout, kind: str) -> str:
    folder = os.path.join(_kind_folder(layout, kind), _next_name(layout, kind))
    os.makedirs(folder, exist_ok=True)
    return folder
