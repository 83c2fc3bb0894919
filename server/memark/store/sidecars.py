"""Sidecars: JSON files with the position of each record, written for other tools only."""

import os
import re
import time
import uuid
from collections.abc import Mapping
from typing import Any

from memark.messages import tr
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.writing import backups
from memark.text.ids import MEMORY_ID, digest
from memark.text.parser import Document

NAMESPACE = "dsh-auto-memory-pre"

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}", re.I)
_SHA256 = re.compile(r"[0-9a-f]{64}")
_FILE_FIELDS = {
    **dict.fromkeys(("namespace", "sourceFile", "sourceEpoch", "fileDigest", "newline"), str),
    **dict.fromkeys(("schemaVersion", "sourceVersion", "updatedAt"), int),
    "records": list,
}
_RECORD_FIELDS = {
    **dict.fromkeys(("memoryId", "anchorId", "recordDigest", "fileDigest"), str),
    **dict.fromkeys(("anchorLine", "anchorByteStart", "anchorByteEnd", "sourceVersion"), int),
    **dict.fromkeys(("lineStart", "lineEnd", "byteStart", "byteEnd"), int),
}


def canonical(path: str) -> str:
    """The normalised form of a path, from which sidecars and plans take their names."""
    return os.path.normcase(os.path.realpath(path)).replace(os.sep, "/")


def newline_name(document: Document) -> str:
    return "crlf" if document.newline == "\r\n" else "lf"


def sidecar_path(layout: Layout, source: str) -> str:
    name = digest(os.fsencode(canonical(layout.absolute(source))))
    return os.path.join(layout.root, "index-pre", "files", f"{name}.json")


def rebuild(layout: Layout, source: str, document: Document) -> None:
    """Bring a clean file's sidecar up to date. A missing or damaged one starts a new epoch."""
    if document.status != "clean":
        return
    path = sidecar_path(layout, source)
    previous = _previous(layout, path)
    file_digest = digest(document.data)
    if previous.get("fileDigest") == file_digest:
        if [record["memoryId"] for record in previous["records"]] == list(document.anchored):
            return
        previous = _set_aside(layout, path)
    identity = {"sourceVersion": previous.get("sourceVersion", 0) + 1, "fileDigest": file_digest}
    records = [
        {
            "memoryId": record.id,
            "anchorId": f"memory:{record.id}",
            "anchorLine": record.anchor_line,
            "anchorByteStart": record.anchor_start,
            "anchorByteEnd": record.anchor_end,
            "lineStart": record.line_start,
            "lineEnd": record.line_end,
            "byteStart": record.start,
            "byteEnd": record.end,
            "recordDigest": record.digest,
            **identity,
        }
        for record in document.records
        if record.id
    ]
    sidecar = {
        "schemaVersion": 1,
        "namespace": NAMESPACE,
        "sourceFile": canonical(layout.absolute(source)),
        "sourceEpoch": previous.get("sourceEpoch") or str(uuid.uuid4()),
        **identity,
        "newline": newline_name(document),
        "updatedAt": int(time.time() * 1000),
        "records": records,
    }
    write_json(path, sidecar)


def _previous(layout: Layout, path: str) -> dict[str, Any]:
    if not os.path.exists(path):
        return {}
    try:
        sidecar = read_json(path)
    except ValueError:
        sidecar = {}
    if _is_valid(sidecar):
        return sidecar
    return _set_aside(layout, path)


def _set_aside(layout: Layout, path: str) -> dict[str, Any]:
    """Move a damaged sidecar to the backups. Returns the empty sidecar that replaces it."""
    folder = backups.set_aside(layout, path)
    layout.errors.record(
        "sidecar", tr("A damaged sidecar was moved to {path} and rebuilt.", path=folder), "notice"
    )
    return {}


def _is_valid(sidecar: dict[str, Any]) -> bool:
    if not (
        _has(sidecar, _FILE_FIELDS)
        and (sidecar["schemaVersion"], sidecar["namespace"]) == (1, NAMESPACE)
        and sidecar["sourceVersion"] > 0
        and sidecar["newline"] in ("lf", "crlf")
        and _UUID.fullmatch(sidecar["sourceEpoch"])
        and _SHA256.fullmatch(sidecar["fileDigest"])
    ):
        return False
    records = sidecar["records"]
    return all(_is_valid_record(record, sidecar) for record in records) and (
        len({record["memoryId"] for record in records}) == len(records)
    )


def _is_valid_record(record: Any, sidecar: dict[str, Any]) -> bool:
    return bool(
        _has(record, _RECORD_FIELDS)
        and MEMORY_ID.fullmatch(record["memoryId"])
        and record["anchorId"] == f"memory:{record['memoryId']}"
        and _SHA256.fullmatch(record["recordDigest"])
        and record["sourceVersion"] == sidecar["sourceVersion"]
        and record["fileDigest"] == sidecar["fileDigest"]
        and 0 < record["lineStart"] <= record["lineEnd"]
        and 0 <= record["byteStart"] <= record["byteEnd"]
    )


def _has(value: object, fields: Mapping[str, type]) -> bool:
    return isinstance(value, dict) and all(type(value.get(key)) is fields[key] for key in fields)
