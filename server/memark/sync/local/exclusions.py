"""What sync excludes, and why."""

from collections import Counter
from typing import Literal

from attrs import frozen

from memark.index import filters
from memark.index.changes import is_unicode
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.redacted import has_secret, is_in_secret_folder, secret_folder_ids
from memark.library.lookup import meta_of
from memark.store import projects
from memark.store.layout import Layout
from memark.store.local_only import marked_keys
from memark.text.meta import PROJECT_KEY

Reason = Literal["local-only", "secret", "broken", "file-proposal"]

_MAYBE_EXCLUDED = (
    filters.REDACTED | ~filters.INTACT | filters.having(has_home=False) | filters.with_any("plan")
)
"""Every record that `reason` excludes for another cause than its project or folder, and few others."""

_LISTED = 100


@frozen
class ProjectCount:
    key: str
    name: str
    memories: int
    """The count covers every shelf, and logs too."""


@frozen
class ExcludedMemory:
    id: str
    path: str
    line: int


@frozen
class LeftBehind:
    """What is not uploaded. Each list of memories stops at 100."""

    local_only: list[ProjectCount]
    legacy_blocks: int
    legacy_files: list[str]
    secrets: list[ExcludedMemory]
    """Memories with a `secret` warning that nobody has dismissed."""
    broken: list[ExcludedMemory]
    """Memories whose `meta` line, or whose home, cannot be read."""
    file_proposals: int
    """Proposals for a whole file, whose plans are on this machine."""


def reason(entry: Entry, local_only: frozenset[str], secret_folders: set[str]) -> Reason | None:
    if entry.project in local_only:
        return "local-only"
    if entry.invalid or entry.untrusted_tail or not entry.has_home or not entry.text.strip():
        return "broken"
    if has_secret(entry) or is_in_secret_folder(entry, secret_folders):
        return "secret"
    return "file-proposal" if entry.shelf and meta_of(entry).plan else None


def project_keys(layout: Layout) -> set[str]:
    """The keys of the projects, except folders whose names are not Unicode and hold no memories."""
    return set(filter(is_unicode, layout.project_keys()))


def local_only_keys(layout: Layout) -> frozenset[str]:
    """Projects that are local only, are linked to one that is, or have a key that is unsafe."""
    return frozenset(
        key
        for key in project_keys(layout).union(filter(is_unicode, marked_keys(layout)))
        if not PROJECT_KEY.fullmatch(key)
        or any(
            projects.project_facts(layout, linked).get("localOnly", False) is not False
            for linked in {key, projects.follow_links(layout, key)}
        )
    )


def project_counts(index: Index, keys: frozenset[str] | set[str]) -> list[ProjectCount]:
    counts = (
        ProjectCount(
            key,
            projects.describe(index.layout, key).name,
            index.count(filters.having(project=key) & filters.ANCHORED & filters.UNSHADOWED),
        )
        for key in keys
    )
    return sorted(counts, key=lambda project: (project.name, project.key))


def left_behind(index: Index) -> LeftBehind:
    local_only = local_only_keys(index.layout)
    found: dict[Reason | None, list[ExcludedMemory]] = {
        "secret": [],
        "broken": [],
        "file-proposal": [],
    }
    secret_folders = secret_folder_ids(index)
    named_by_secret = filters.in_folders(secret_folders) | filters.with_any("folder_name")
    for entry in index.select(
        filters.ANCHORED & filters.UNSHADOWED & (_MAYBE_EXCLUDED | named_by_secret)
    ):
        where = ExcludedMemory(entry.id, index.layout.absolute(entry.path), entry.line)
        found.setdefault(reason(entry, local_only, secret_folders), []).append(where)
    legacy = Counter(
        entry.path for entry in index.select(filters.LEGACY) if entry.project not in local_only
    )
    return LeftBehind(
        project_counts(index, local_only),
        legacy.total(),
        [index.layout.absolute(path) for path in sorted(legacy)],
        found["secret"][:_LISTED],
        found["broken"][:_LISTED],
        len(found["file-proposal"]),
    )
