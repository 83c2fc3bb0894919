"""A path trigger that matches no file of its project, which is often a typo or a renamed folder."""

import os
from collections.abc import Container, Iterator
from functools import partial

from memark.diagnostics.fixes import false_alarm
from memark.diagnostics.model import Diagnostic, File, Memories, Rule, SlowCheck
from memark.diagnostics.repository import Repositories, Repository
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import tr
from memark.store import projects
from memark.text.meta import Meta
from memark.text.meta_strings import strings_in
from memark.text.records import meta_line, record_meta
from memark.text.triggers.validation import usable


def gather(file: File, repositories: Repositories) -> set[str]:
    """The file's patterns that match nothing. Global memories belong to no project."""
    place, document = file.source.place, file.document
    if place is None:
        root = projects.repository_root(os.path.dirname(os.path.realpath(file.source.path)))
    else:
        root = _root(file.library, place.project)
    if not root or b'"paths"' not in document.data:
        return set()
    metas = (record_meta(document, record) for record in document.anchored.values())
    return {pattern for meta in metas for pattern in _unmatched(meta, repositories[root])}


def report(file: File, unmatched: Container[str]) -> Iterator[Diagnostic]:
    document = file.document
    for record in document.anchored.values() if unmatched else ():
        line = meta_line(document, record).encode()
        if b'"paths"' not in line:
            continue
        for keys, _, pattern, start, end in strings_in(
            document.data, record.start, record.start + len(line)
        ):
            dismissal = _dismissal(pattern)
            if (
                keys == ("when", "paths")
                and pattern in unmatched
                and dismissal not in record_meta(document, record).dismissed
            ):
                fixes = partial(false_alarm, document, record, dismissal)
                yield Diagnostic(RULE.code, "warning", _message(pattern), start, end, fixes)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    repositories = Repositories()
    for entry in memories.entries:
        for pattern in _in_entry(memories.library, entry, repositories):
            yield entry, Diagnostic(RULE.code, "warning", _message(pattern))


def _in_entry(library: Library, entry: Entry, repositories: Repositories) -> list[str]:
    is_in_use = entry.when.paths and entry.shelf in (None, "inbox")
    root = _root(library, entry.project) if is_in_use else None
    return _unmatched(meta_of(entry), repositories[root]) if root else []


def _unmatched(meta: Meta, repository: Repository) -> list[str]:
    return [
        pattern
        for pattern in usable(meta.when).paths
        if not pattern.startswith("!")
        and _dismissal(pattern) not in meta.dismissed
        and not repository.may_match(pattern)
    ]


def _root(library: Library, project: str | None) -> str | None:
    return projects.describe(library.layout, project).root if project else None


def _message(pattern: str) -> str:
    return tr("The path trigger {pattern} matches no file in the project.", pattern=pattern)


def _dismissals(library: Library, entry: Entry) -> list[str]:
    return list(map(_dismissal, _in_entry(library, entry, Repositories())))


def _dismissal(pattern: str) -> str:
    return f"{RULE.code}:{pattern}"


RULE = Rule(
    "unmatched-trigger",
    slow_check=SlowCheck(gather, report),
    check_memories=check_memories,
    dismissals=_dismissals,
)
