"""A path that the project once had and no longer has.

The hook cannot wait for Git, so `refresh` stores the results in `injection.stale_paths`.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from functools import cache, lru_cache, partial

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.model import Diagnostic, File, Fix, Memories, Rule, SlowCheck
from memark.diagnostics.repository import Repositories, Repository, worktrees
from memark.index import filters
from memark.index.entry import Entry
from memark.injection import stale_paths as stored
from memark.injection.stale_paths import StalePath
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.store import projects
from memark.text.edits import Edit
from memark.text.parser import Document, Record
from memark.text.paths import Mention, mentions
from memark.text.records import byte_offsets, record_meta, title_span


def gather(file: File, repositories: Repositories) -> dict[str, StalePath]:
    """Ask Git about each path that the file mentions."""
    place, document, folder = file.source.place, file.document, None
    if place is None:
        folder = os.path.dirname(os.path.realpath(file.source.path))
        root: str | None = projects.repository_root(folder)
    else:
        root = _root(file.library, place.project)
    if not root:
        return {}
    paths = {found.path for record in document.records for found in _in_record(document, record)}
    return {path: stale for path in paths if (stale := repositories[root].stale(path, folder))}


def report(file: File, stale: Mapping[str, StalePath]) -> Iterator[Diagnostic]:
    document = file.document
    for record in document.records if stale else ():
        for start, end, path in _in_record(document, record):
            if path in stale and _dismissal(path) not in record_meta(document, record).dismissed:
                fixes = partial(_fixes, document, record, start, end, stale[path])
                yield Diagnostic(RULE.code, "warning", _message(stale[path]), start, end, fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry, paths in _stored(memories.library, memories.entries):
        for stale in paths:
            yield entry, Diagnostic(RULE.code, "warning", _message(stale))


def refresh(library: Library) -> None:
    """Check the memories of every project that is checked out on this machine, in each worktree."""
    found = {}
    of_teams = library.index.column("project", filters.with_any("team"))
    for key in sorted({*library.layout.project_keys(), *of_teams}):
        if root := _root(library, key):
            repositories = list(map(Repository, worktrees(root)))
            where = filters.STANDING & filters.having(project=key) & filters.containing("/")
            for entry in library.index.select(where & filters.ANY_OWNER):
                stale = [path for one in repositories for path in _in_entry(entry, one)]
                if stale:
                    found[entry] = list(dict.fromkeys(stale))
    stored.store(library.layout, found)


def _root(library: Library, project: str | None) -> str | None:
    checkout = projects.checkout(library.layout, library.cwd, project) if project else None
    return checkout.root if checkout else None


def _stored(library: Library, entries: Sequence[Entry]) -> Iterator[tuple[Entry, list[StalePath]]]:
    """The stored results, as they hold in the checkout of each memory's project."""
    anywhere = stored.stale_paths(library.layout, entries)
    root_of = cache(partial(_root, library))
    for entry in entries:
        if entry.id in anywhere:
            yield entry, stored.missing_in(root_of(entry.project), anywhere[entry.id])


def _in_entry(entry: Entry, repository: Repository) -> list[StalePath]:
    paths = dict.fromkeys(mention.path for mention in mentions(entry.text))
    found = filter(None, map(repository.stale, paths))
    return [stale for stale in found if _dismissal(stale.path) not in meta_of(entry).dismissed]


def _in_record(document: Document, record: Record) -> list[Mention]:
    at = title_span(document, record)[0]
    return [
        Mention(at + start, at + end, path)
        for start, end, path in _mentions(document.data[at : record.end])
    ]


@lru_cache(maxsize=8192)
def _mentions(data: bytes) -> tuple[Mention, ...]:
    """The paths in a record's text, with their offsets in bytes."""
    text = data.decode()
    found = list(mentions(text))
    at = byte_offsets(text, ((mention.start, mention.end) for mention in found))
    return tuple(Mention(at[start], at[end], path) for start, end, path in found)


def _message(stale: StalePath) -> str:
    if stale.renamed_to:
        return tr("{path} has been renamed to {new}.", path=stale.path, new=stale.renamed_to)
    return tr("{path} is no longer in the project.", path=stale.path)


def _fixes(document: Document, record: Record, start: int, end: int, stale: StalePath) -> list[Fix]:
    new = stale.renamed_to
    rename = [Fix(tr("Change to {path}", path=new), [Edit(start, end, new)], True)] if new else []
    return [*rename, *false_alarm(document, record, _dismissal(stale.path))]


def _dismissals(library: Library, entry: Entry) -> list[str]:
    return [_dismissal(stale.path) for _, paths in _stored(library, [entry]) for stale in paths]


def _dismissal(path: str) -> str:
    return f"{RULE.code}:{path}"


RULE = Rule(
    "stale-path",
    slow_check=SlowCheck(gather, report),
    check_memories=check_memories,
    dismissals=_dismissals,
    refresh=refresh,
)
