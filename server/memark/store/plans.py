"""Stored plans. A plan keeps the ids that it generated, so the result matches the preview."""

import contextlib
import os
import re
import time
from collections.abc import Mapping
from typing import Any

from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.store.sidecars import canonical
from memark.text.ids import digest

KEEP_DAYS = 30

_PLAN_ID = re.compile(r"plan_[0-9a-f]{32}")


def plan_id(source: str, *digests: str) -> str:
    """An id that stays the same for as long as the file and the plan's other inputs do."""
    return "plan_" + digest(os.fsencode(canonical(source)) + "".join(digests).encode())[:32]


def load(layout: Layout, plan: str) -> dict[str, Any]:
    """A plan's fields, or an empty dictionary if it is missing or damaged."""
    try:
        return read_json(_path(layout, plan)) if _PLAN_ID.fullmatch(plan) else {}
    except ValueError:
        return {}


def save(layout: Layout, plan: str, fields: Mapping[str, Any]) -> None:
    """Store a plan. It expires after `KEEP_DAYS` unless its `held` field is true."""
    layout.create()
    header = {
        "schemaVersion": 1,
        "planId": plan,
        "createdAt": int(time.time() * 1000),
        "held": False,
    }
    write_json(_path(layout, plan), {**header, **fields}, durable=True)
    with os.scandir(os.path.dirname(_path(layout, plan))) as entries:
        for entry in entries:
            name = entry.name.removesuffix(".json")
            with contextlib.suppress(FileNotFoundError):
                old = (
                    _PLAN_ID.fullmatch(name)
                    and time.time() - entry.stat().st_mtime > KEEP_DAYS * 86400
                )
                if old and load(layout, name).get("held") is False:
                    discard(layout, name)


def discard(layout: Layout, plan: str) -> None:
    """Delete a plan, so that its ids are never used again."""
    if _PLAN_ID.fullmatch(plan):
        with contextlib.suppress(FileNotFoundError):
            os.unlink(_path(layout, plan))


def _path(layout: Layout, plan: str) -> str:
    return os.path.join(layout.root, "index-pre", "plans", f"{plan}.json")
