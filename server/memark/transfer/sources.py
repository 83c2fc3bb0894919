"""Reading a file or a folder with the right reader, and deciding where its memories belong."""

import os
import re
from collections.abc import Iterator
from contextlib import contextmanager

from attrs import evolve

from memark.index.changes import is_unicode
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files
from memark.store.layout import Layout, place_of
from memark.text import applies_to
from memark.text.ids import digest
from memark.text.meta import Meta
from memark.text.types import Home
from memark.transfer import incoming, known_files, walk
from memark.transfer.incoming import MAX_BYTES, Batch, Incoming, ProjectFacts
from memark.transfer.readers import fields, markdown, memark, other_tools
from memark.transfer.readers.fields import Fields

_JSON_LINES_ENDINGS = (".jsonl", ".ndjson")
_JSON_START = re.compile(rb'(?:\xef\xbb\xbf)?\s*\{\s*"')


def read(library: Library, path: str, *, scoped: bool = True, trust: bool = False) -> Batch:
    """Read a file or a folder.

    Unless `scoped`, the caller chooses the memories' scope. With `trust`, an export or a library
    is read as it is even if it lies in a repository.
    """
    return _Reader(library, scoped, trust).read(path)


def read_text(library: Library, text: str) -> Batch:
    """Read pasted or piped text. It has no path, so a later import cannot be matched to it."""
    incoming.require_bytes(len(text))
    return _Reader(library, scoped=False, trust=False).parse(text.encode(), None)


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
    def __init__(self, library: Library, scoped: bool, trust: bool) -> None:
        self._library = library
        self._scoped = scoped
        self._trust = trust
        self._user_places = known_files.user_places()
        self._projects: dict[str, str | None] = {}

    def read(self, path: str) -> Batch:
        if not os.path.isdir(path):
            _require_size([path] if os.path.exists(path) else [])
            data = files.read_existing(path, MAX_BYTES)
            with _errors_naming(path):
                return self.parse(data, path)
        untrusted = self._is_untrusted(path)
        if os.path.isfile(store := os.path.join(path, "store.json")) and not untrusted:
            return self.read(store)
        if memark.is_library(path):
            batch = read_library(Layout(path))
            return self._untrusted(batch, path, folder=path) if untrusted else batch
        return self._folder(path)

    def parse(self, data: bytes, path: str | None) -> Batch:
        batch = self._by_format(data, path)
        incoming.require_count(len(batch.records))
        if not batch.exact and batch.kind != "dsh-memory-center":
            batch.records = self._for_review(batch.records, path, batch)
        elif path and self._is_untrusted(path):
            return self._untrusted(batch, path, folder=os.path.dirname(path))
        elif not batch.exact:
            batch.records = [
                evolve(record, meta=_with_origin(record, path)) for record in batch.records
            ]
        return batch

    def _by_format(self, data: bytes, path: str | None) -> Batch:
        name = (path or "").lower()
        is_theirs = bool(path and not self._trust and known_files.is_instruction_file(path))
        is_json = name.endswith((".json", *_JSON_LINES_ENDINGS)) or (
            not is_theirs and not name.endswith(walk.MARKDOWN_ENDINGS) and _JSON_START.match(data)
        )
        if is_json:
            fields.require_few_values(data)
            # server-memory used to write its lines to a file named memory.json.
            if name.endswith(_JSON_LINES_ENDINGS) or other_tools.has_graph_lines(data):
                return other_tools.read_graph_lines(data)
            return _read_json(incoming.decode(data))
        text = incoming.decode(data)
        if not is_theirs and memark.is_export(text):
            return memark.read_markdown(text)
        batch = Batch(known_files.kind_of(path or ""))
        batch.records = markdown.read(text, path, batch)
        return batch

    def _folder(self, folder: str) -> Batch:
        batch = Batch(known_files.kind_of(folder))
        found = walk.files_in(folder, batch.warnings)
        batch.files, paths = frozenset(found), sorted(found.values())
        _require_size(paths)
        for done, path in enumerate(paths, 1):
            self._library.progress(tr("Reading"), done, len(paths))
            try:
                with _errors_naming(path):
                    records = markdown.read(_text_of(path), path, batch)
            except MemarkError as error:
                if error.code != "not-utf8" or os.path.splitext(path)[1]:
                    raise
                batch.warnings.append(walk.not_text(path))  # only its content could tell
                continue
            batch.records += self._for_review(records, path, batch)
            incoming.require_count(len(batch.records))
        return batch

    def _is_untrusted(self, path: str) -> bool:
        return not self._trust and known_files.may_come_from_a_clone(path)

    def _untrusted(self, export: Batch, path: str, folder: str) -> Batch:
        """Treat an export in a repository like any other file there, so a clone cannot plant memory."""
        batch = Batch(export.kind, warnings=export.warnings, untrusted=True)
        project = self._project(folder, batch)
        for record in export.records:
            home = (record.home or Home())._replace(project=project, folder=None)
            if project is None:
                home = home._replace(journal=None, day=None)
            key = record.key or record.id or digest(record.text)[:16]
            batch.records += [
                _pending(part, path, home) for part in incoming.sanitised(record, key)
            ]
        batch.warnings.append(
            tr(
                "{path} is in a repository, so its scopes, project links and local-only flags are ignored. If it is your own, import it as trusted (--trust) to restore it as it was.",
                path=path,
            )
        )
        return batch

    def _for_review(
        self, records: list[Incoming], path: str | None, batch: Batch
    ) -> list[Incoming]:
        """Put another tool's memories in the inbox, in the project that their file is about."""
        home = Home()
        if path and records and self._scoped and not known_files.is_in(path, self._user_places):
            home = Home(self._project(os.path.dirname(path), batch))
        if path and records and (package := known_files.package_of(path)):
            records = [record.in_package(package) for record in records]
        return [_pending(record, path, home) for record in records]

    def _project(self, folder: str, batch: Batch) -> str | None:
        if folder not in self._projects:
            project = known_files.project_of(self._library, folder)
            self._projects[folder] = project.key if project else None
            if project:
                batch.projects.append(ProjectFacts(project.key, project.name))
        return self._projects[folder]


def _read_json(text: str) -> Batch:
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


def _pending(record: Incoming, path: str | None, home: Home) -> Incoming:
    meta, shelf = _with_origin(record, path), record.shelf or "inbox"
    return Incoming(
        record.text, meta, record.id, home, shelf, reviewed=False, package=record.package
    )


def _with_origin(record: Incoming, path: str | None) -> Meta:
    key, text_digest = (record.key, digest(record.text)) if path else (None, None)
    paths = applies_to.paths_digest(record.meta.when.paths) if path else None
    return evolve(
        record.meta,
        source="import",
        origin=path,
        origin_key=key,
        origin_digest=text_digest,
        origin_paths=paths,
    )


def _require_size(paths: list[str]) -> None:
    for path in paths:
        if not is_unicode(path):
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
