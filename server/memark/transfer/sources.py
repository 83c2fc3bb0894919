"""Reading a file or a folder with the right reader, and deciding where its memories belong."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from memark.index.connection import is_text
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Layout, place_of
from memark.text.ids import digest
from memark.text.meta import Meta
from memark.text.types import Home
from memark.transfer import incoming, known_files
from memark.transfer.incoming import MAX_BYTES, Batch, Incoming, ProjectFacts, too_large
from memark.transfer.readers import fields, markdown, memark, other_tools
from memark.transfer.readers.fields import Fields

MAX_FILES = 10_000
MAX_ENTRIES = 200_000
"""The most directory entries of any kind that one import looks at."""
MAX_FOLDER_DEPTH = 16

_ENDINGS = (".md", ".mdc", ".markdown", ".cursorrules", ".clinerules", ".windsurfrules")
_GRAPH_LINE = re.compile(
    r'\s*\{(?= *"(?:type|name|entityType|from)").*"type" *: *"(?:entity|relation)"'
)
_DEPENDENCY_FOLDERS = {"node_modules", "site-packages", "__pycache__"}


def read(library: Library, path: str, *, scoped: bool = True) -> Batch:
    """Read a source. Unless `scoped`, the caller will say whose its memories are."""
    if not os.path.isdir(path):
        _require_size([path] if os.path.exists(path) else [])
        return _Reader(library, scoped).file(path)
    if os.path.isfile(store := os.path.join(path, "store.json")) and not known_files.repository_of(
        path
    ):
        return read(library, store)
    if memark.is_library(path):
        batch = read_library(Layout(path))
        if known_files.repository_of(path):  # a clone cannot plant a memory
            batch.records = [
                evolve(record, shelf=record.shelf or "inbox", reviewed=False)
                for record in batch.records
            ]
        return batch
    return _Reader(library, scoped).folder(path)


def read_text(library: Library, text: str) -> Batch:
    """Read pasted or piped text. It has no path, so a later import cannot be matched to it."""
    incoming.require_bytes(len(text))
    return _Reader(library, scoped=False).text(incoming.decode(text.encode()), None)


def read_library(layout: Layout) -> Batch:
    batch = Batch("library", projects=memark.project_facts(layout))
    places = {path: place for path, _ in layout.markdown_files() if (place := place_of(path))}
    _require_size([layout.absolute(path) for path in places])
    # When an id has several copies, the live one wins, so live files are read first.
    ranks = (None, "inbox", "archive", "trash")
    for path, place in sorted(
        places.items(), key=lambda item: (ranks.index(item[1].shelf), item[0])
    ):
        with _errors_naming(layout.absolute(path)):
            memark.add_library_file(batch, place, _text_of(layout.absolute(path)))
        incoming.require_count(len(batch.records))
    return batch


class _Reader:
    def __init__(self, library: Library, scoped: bool) -> None:
        self._library = library
        self._scoped = scoped
        self._homes: dict[str, Home] = {}

    def file(self, path: str) -> Batch:
        text = files.read_existing(path, MAX_BYTES)
        with _errors_naming(path):
            return self.text(incoming.decode(text), path)

    def text(self, text: str, path: str | None) -> Batch:
        name = (path or "").lower()
        is_theirs = path is not None and known_files.is_instruction_file(path)
        if name.endswith((".json", ".jsonl", ".ndjson")) or (
            not is_theirs and not name.endswith(_ENDINGS) and re.match(r'\s*\{\s*"', text)
        ):
            batch = _read_json(text, lines=name.endswith((".jsonl", ".ndjson")))
        elif not is_theirs and memark.is_export(text):
            batch = memark.read_markdown(text)
        else:
            batch = Batch(known_files.kind_of(path or ""))
            batch.records = markdown.read(text, path, batch)
        incoming.require_count(len(batch.records))
        if batch.kind == "dsh-memory-center":
            batch.records = [
                evolve(record, meta=_with_origin(record, path)) for record in batch.records
            ]
        elif not batch.exact:
            batch.records = self._for_review(batch.records, path, batch)
        return batch

    def folder(self, folder: str) -> Batch:
        batch = Batch(known_files.kind_of(folder), whole_folder=True)
        paths = _walk(folder, batch)
        _require_size(paths)
        for done, path in enumerate(paths, 1):
            self._library.progress(tr("Reading"), done, len(paths))
            with _errors_naming(path):
                records = markdown.read(_text_of(path), path, batch)
            batch.records += self._for_review(records, path, batch)
            incoming.require_count(len(batch.records))
        return batch

    def _for_review(
        self, records: list[Incoming], path: str | None, batch: Batch
    ) -> list[Incoming]:
        """Put another tool's memories in the inbox, in the project that their file is about."""
        home = self._home(os.path.dirname(path), batch) if path and records else Home()
        return [
            Incoming(
                record.text,
                _with_origin(record, path),
                record.id,
                home,
                record.shelf or "inbox",
                reviewed=False,
            )
            for record in records
        ]

    def _home(self, folder: str, batch: Batch) -> Home:
        if folder not in self._homes:
            project = known_files.project_of(self._library, folder) if self._scoped else None
            self._homes[folder] = Home(project.key if project else None)
            if project:
                batch.projects.append(ProjectFacts(project.key, project.name))
        return self._homes[folder]


def _read_json(text: str, *, lines: bool) -> Batch:
    fields.require_few_values(text)
    # server-memory used to write its lines to a file named memory.json.
    if lines or _GRAPH_LINE.match(text):
        return other_tools.read_graph_lines(text)
    value = fields.load(text)
    if isinstance(value, dict):
        top = Fields(value, "")
        if value.get("format") == "memark":
            return memark.read_json(top)
        if "items" in value:
            return other_tools.read_center(top)
        if "entities" in value:
            return other_tools.read_graph(top.objects("entities"), top.objects("relations"))
        if isinstance(value.get("version"), int):
            incoming.require_version(value["version"])
    raise incoming.malformed(
        tr("this JSON is not an export of Memark or dsh-memory-center, or a graph of server-memory")
    )


def _with_origin(record: Incoming, path: str | None) -> Meta:
    key, text_digest = (record.key, digest(record.text)) if path else (None, None)
    return evolve(
        record.meta, source="import", origin=path, origin_key=key, origin_digest=text_digest
    )


def _walk(top: str, batch: Batch) -> list[str]:
    """List each Markdown file once, in order. Links that lead out of the folder are not followed."""
    found: dict[str, str] = {}
    pending, looked_at = [(top, 0)], 0
    while pending:
        folder, depth = pending.pop()
        if depth > MAX_FOLDER_DEPTH:
            raise too_large(tr("{limit} levels of nesting", limit=MAX_FOLDER_DEPTH))
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: (entry.is_symlink(), entry.name))
        if (looked_at := looked_at + len(entries)) > MAX_ENTRIES:
            raise too_large(tr("{limit} files", limit=f"{MAX_ENTRIES:,}"))
        for entry in entries:
            if entry.name.startswith(".") and entry.name not in known_files.TOOL_FOLDERS:
                continue
            if entry.is_dir(follow_symlinks=False):
                pending += [] if entry.name in _DEPENDENCY_FOLDERS else [(entry.path, depth + 1)]
            elif entry.name.lower().endswith(_ENDINGS) and entry.is_file():
                if entry.is_symlink() and not known_files.is_within(entry.path, top):
                    batch.warnings.append(
                        tr("{path} links out of the folder, and was left out.", path=entry.path)
                    )
                else:
                    found.setdefault(os.path.realpath(entry.path), entry.path)
        if len(found) > MAX_FILES:
            raise too_large(tr("{limit} files", limit=f"{MAX_FILES:,}"))
    return sorted(found.values())


def _require_size(paths: list[str]) -> None:
    for path in paths:
        if not is_text(path):
            raise MemarkError(
                "not-utf8", tr("The name of {path} is not UTF-8. Rename it.", path=ascii(path))
            )
    incoming.require_bytes(sum(map(os.path.getsize, paths)))


def _text_of(path: str) -> str:
    return incoming.decode(files.read_existing(path, MAX_BYTES))


@contextmanager
def _errors_naming(path: str) -> Iterator[None]:
    try:
        yield
    except MemarkError as error:
        if error.code == "no-project":
            raise
        raise MemarkError(error.code, f"{path}: {error.message}") from error
