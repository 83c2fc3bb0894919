"""Changing a team memory: in the working tree, for a pull request, and for this user at once.

The user's decisions are staged as file replacements too, so that undo reverses them with the edit.
"""

import json
import os
from collections.abc import Iterable, Iterator, Mapping

from attrs import evolve

from memark.index.connection import Index
from memark.index.entry import Entry
from memark.index.team import accepted, clones, tables
from memark.index.team.clones import Clone
from memark.library.lookup import meta_of
from memark.messages import MemarkError, tr
from memark.store import files, team_folder
from memark.store.layout import Layout
from memark.text.memory import Memory
from memark.text.safety.redaction import texts_of
from memark.text.safety.secrets import find_secrets
from memark.text.team import team_files, team_writing

_DECISIONS = ".state/team/"

Replacement = tuple[str, bytes | None, bytes]
"""A file's name for `Change.replace_file`, with its bytes before and after."""


def require_allowed(index: Index, entry: Entry, after: Memory) -> None:
    """Refuse to move or delete a team memory, or to edit one that the working tree does not have."""
    if after.shelf or after.home != entry.home:
        raise MemarkError(
            "team-memory",
            tr(
                '"{title}" is a team memory, so it stays in {path}. Disable it for yourself, or delete it there in a pull request.',
                title=entry.title,
                path=entry.path,
            ),
            command=f"memark set {entry.id[:12]} --disable",
        )
    if index.team and _as_shared(entry, after):
        _working_copy(index, index.team, entry)


def replacements(index: Index, edits: Iterable[tuple[Entry, Memory]]) -> Iterator[Replacement]:
    """The files to write for these edits. Disabling a memory only mutes it for this user."""
    if (clone := index.team) is None:
        return
    muted = clones.muted(index.layout, clone.id)
    was_muted = set(muted)
    originals: dict[str, bytes] = {}
    written: dict[str, bytes] = {}
    for entry, after in edits:
        if entry.enabled != after.meta.enabled:
            muted = muted - {entry.id} if after.meta.enabled else muted | {entry.id}
        if shared := _as_shared(entry, after):
            if entry.path not in originals:
                originals[entry.path] = _working_copy(index, clone, entry)
            data = written.get(entry.path, originals[entry.path])
            written[entry.path] = _rewritten(entry.path, data, shared)
    for path, data in written.items():
        yield team_folder.writable_path(clone.root, path), originals[path], data
    if written:
        yield acceptance(index, clone, written)
    if muted != was_muted:
        yield _decision(index.layout, clone, "muted", dict.fromkeys(sorted(muted), True))


def muting_changed(path: str, before: bytes | None, after: bytes | None) -> list[str]:
    """The ids that are muted in only one of two versions of a file. Most files mute none."""
    if not (path.startswith(_DECISIONS) and path.endswith(".muted.json")):
        return []
    try:
        return sorted(set(json.loads(before or b"{}")) ^ set(json.loads(after or b"{}")))
    except (ValueError, TypeError):
        return []


def acceptance(index: Index, clone: Clone, contents: Mapping[str, bytes | None]) -> Replacement:
    """Make these contents count for this user, until the trusted ref changes the same files.

    None stands for a deleted file.
    """
    merged = tables.merged_files(index, clone.id, contents)
    versions = accepted.load(index.layout, clone.id) | {
        path: accepted.version_of(data, merged.get(path)) for path, data in contents.items()
    }
    return _decision(index.layout, clone, "accepted", versions)


def counted_contents(index: Index, clone: Clone) -> dict[str, bytes]:
    """By path, the content of each file that counts for this user."""
    merged = tables.merged_files(index, clone.id)
    contents = {path: file.data for path, file in merged.items()}
    contents |= {
        path: version.data for path, version in accepted.load(index.layout, clone.id).items()
    }
    return {path: data for path, data in contents.items() if data is not None}


def memories_in(path: str, data: bytes | None) -> list[Memory]:
    """A file's memories, which are equal in two copies whose line ends differ."""
    return [found.memory for found in team_files.read(path, data or b"").memories]


def _as_shared(entry: Entry, after: Memory) -> Memory | None:
    """The memory as its file should have it, or None if the file need not change."""
    old = team_writing.for_team(meta_of(entry))
    new = team_writing.for_team(evolve(after.meta, enabled=after.meta.enabled or old.enabled))
    return None if (after.text, new) == (entry.text, old) else evolve(after, meta=new)


def _working_copy(index: Index, clone: Clone, entry: Entry) -> bytes:
    """The edited file counts as a whole, so it must hold nothing that the user has not reviewed."""
    data = team_folder.read(clone.root, entry.path)
    counted = counted_contents(index, clone).get(entry.path)
    if data is None or memories_in(entry.path, data) != memories_in(entry.path, counted):
        raise MemarkError(
            "stale",
            tr(
                "The working tree does not have the version of {path} that counts. Pull it, or accept the working tree's version first.",
                path=entry.path,
            ),
            command="memark team",
        )
    return data


def _rewritten(path: str, data: bytes, memory: Memory) -> bytes:
    """Keys that only the file has are kept. A new secret is refused, since the file gets pushed."""
    old = next(other for other in memories_in(path, data) if other.id == memory.id)
    meta = evolve(memory.meta, source_memory_ids=old.meta.source_memory_ids, extra=old.meta.extra)
    for text in texts_of(memory.text, meta):
        if any(secret.dismissal not in meta.dismissed for secret in find_secrets(text)):
            raise MemarkError(
                "secret",
                tr("{path} would hold what looks like a secret, so nothing was saved.", path=path),
            )
    return team_writing.replace(path, data, evolve(memory, meta=meta))


def _decision(layout: Layout, clone: Clone, name: str, value: object) -> Replacement:
    path = clones.state_file(layout, clone.id, name)
    return (
        _DECISIONS + os.path.basename(path),
        files.read(path, 1 << 40),
        json.dumps(value).encode() + b"\n",
    )
