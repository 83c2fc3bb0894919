"""The stored state of each citation in each checkout. The hook reads it, and parses no code."""

import json
import os
import time
from binascii import crc32
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import Literal

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.types import Citation
from memark.tuples import NamedTuple

_BASELINES = "cited-code"
_KEEP_SECONDS = 30 * 86400

Status = Literal["same", "moved", "changed", "gone"]
"""`moved` code has a new name or file, and is otherwise the same."""


class Result(NamedTuple):
    status: Status
    now: Citation
    """Where the code is, with its current digest. For code that is gone, the citation itself."""
    line: int
    is_known: bool
    """Whether this project is known to have had the cited code."""

    def applies(self, *, is_global: bool) -> bool:
        """A global memory is also read in other projects, where its paths mean nothing."""
        return self.is_known or not is_global

    @property
    def is_stale(self) -> bool:
        return self.status in ("changed", "gone")


class Checked(NamedTuple):
    result: Result
    signatures: dict[str, str]
    """The `signature` of each file that the result depends on."""

    def is_current(self, root: str) -> bool:
        return all(signature(root, path) == seen for path, seen in self.signatures.items())


def cites_of(entry: Entry) -> list[Citation]:
    try:
        return _citations(entry.meta_value("cites") or [])
    except TypeError:  # see `text.meta.LENIENT_KEYS`
        return []


def cited(index: Index, where: filters.Filter) -> dict[Citation, None]:
    """The citations of these memories, without repeats."""
    columns = index.column("cites", filters.CITING & where)
    return dict.fromkeys(Citation(*fields) for value in columns for fields in json.loads(value))


def of_entries(
    layout: Layout, root: str | None, entries: Iterable[Entry]
) -> dict[str, dict[Citation, Result]]:
    """The stored results for each memory that has any, by its id."""
    citing = [(entry, cites) for entry in entries if (cites := cites_of(entry))]
    stored = load(layout, root) if root and citing else {}
    found: dict[str, dict[Citation, Result]] = {}
    for entry, cites in citing:
        for citation in filter(stored.__contains__, cites):
            if (result := stored[citation].result).applies(is_global=entry.project is None):
                found.setdefault(entry.id, {})[citation] = result
    return found


def load(layout: Layout, root: str) -> dict[Citation, Checked]:
    try:
        stored = read_json(_file(layout, root))
        return {
            Citation(*citation): Checked(Result(status, Citation(*now), *rest), dict(signatures))
            for citation, ((status, now, *rest), signatures) in stored["results"]
            if stored["root"] == root
        }
    except (OSError, KeyError, TypeError, ValueError):
        return {}


def store(layout: Layout, root: str, results: Mapping[Citation, Checked]) -> None:
    """Also remove the results of checkouts that no longer exist."""
    is_new = not os.path.exists(_file(layout, root))
    write_json(_file(layout, root), {"root": root, "results": list(results.items())})
    for file in os.scandir(folder(layout)) if is_new else ():
        with suppress(OSError, KeyError, TypeError, ValueError):
            if not os.path.isdir(read_json(file.path)["root"]):
                os.remove(file.path)


def baseline_file(layout: Layout, project: str, citation: Citation) -> str:
    """Where this machine keeps the code that a citation was made from."""
    name = f"{crc32(ascii(project).encode()):08x}"
    return os.path.join(layout.state, _BASELINES, f"{_baseline_prefix(citation)}{name}.json")


def prune_baselines(index: Index) -> None:
    """Remove old code that no memory cites. It is kept for a while, for an undo or another branch."""
    with suppress(OSError):
        files = list(os.scandir(os.path.join(index.layout.state, _BASELINES)))
        wanted = tuple(map(_baseline_prefix, cited(index, filters.WITH_TEAM)))
        for file in files:
            is_old = time.time() - file.stat().st_mtime > _KEEP_SECONDS
            if is_old and not file.name.startswith(wanted):
                os.remove(file.path)


def change_token(layout: Layout) -> str:
    """A value that changes whenever the stored results do, since storing replaces a file."""
    return signature(folder(layout), "")


def signature(root: str, path: str) -> str:
    try:
        info = os.stat(os.path.join(root, path))
    except (OSError, ValueError):
        return ""
    return f"{info.st_mtime_ns}.{info.st_ctime_ns}.{info.st_size}.{info.st_ino}"


def _baseline_prefix(citation: Citation) -> str:
    return f"{crc32(ascii(citation).encode()):08x}"


def _citations(value: Iterable[dict[str, str]]) -> list[Citation]:
    found = [Citation(**fields) for fields in value]
    return [one for one in found if one.path and all(isinstance(part, str | None) for part in one)]


def folder(layout: Layout) -> str:
    return os.path.join(layout.state, "citations")


def _file(layout: Layout, root: str) -> str:
    return os.path.join(folder(layout), f"{crc32(os.fsencode(root)):08x}.json")
