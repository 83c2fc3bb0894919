"""Writing the user's memories into a repository's `.memark/` folder, and taking them back.

The library keeps its record of a shared memory. So the author gets it on every branch and device
while its pull request is open, and the team's version hides that record once it is merged.
"""

import os
from collections.abc import Iterator, Sequence

from attrs import asdict, evolve, frozen

from memark.diagnostics import runner
from memark.diagnostics.model import File
from memark.diagnostics.repository import Repository
from memark.index import redacted
from memark.index.team.clones import Clone, clone_at
from memark.library import team_edits
from memark.library.change import Change
from memark.library.destination import destination
from memark.library.files import served
from memark.library.library import Library
from memark.library.lifecycle import inbox, moves
from memark.library.lifecycle.shelf_state import back_in_inbox
from memark.library.lookup import SHOWN_CANDIDATES, find, find_in_effect
from memark.library.memories.editing import require_seen
from memark.library.preview import Outcome, chosen, outcome, require_ids, staged
from memark.library.views import proposal_kind, version
from memark.messages import MemarkError, tr
from memark.store import team_folder
from memark.store.projects import Project
from memark.team.changes import FileChange, file_change, no_repository
from memark.text.ids import digest
from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.team import team_writing
from memark.text.team.team_writing import TEAM_REMOVED
from memark.text.triggers.changes import TriggerChanges
from memark.text.types import TEAM_FOLDER, Home


@frozen
class Shared(Outcome):
    root: str
    """The top of the checkout."""
    files: list[FileChange]
    versions: list[str]
    """The versions of the memories. Pass a preview's versions back with `apply`."""
    warnings: list[str]


def share(
    library: Library,
    ids: Sequence[str],
    accept: bool = False,
    versions: Sequence[str] | None = None,
    apply: bool = False,
) -> Shared:
    """Write memories into `.memark/` in this project's working tree, one file for each.

    A project's memory keeps its id, and a global one is copied. Sharing a memory again updates its
    file, until it is merged. With `accept`, a memory in the inbox is accepted too. Nothing is committed.
    """
    project, clone = _checkout(library)
    with staged(library, tr("share"), apply=apply) as change:
        tree = _WorkingTree(clone.root)
        shared, seen = [], []
        warnings: list[str] = []
        for memory in chosen(change, ids):
            if versions is not None:
                require_seen(change, memory, versions)
            seen.append(version(find(change.index, memory.id)))
            if find_in_effect(change.index, memory.id).team:
                continue  # the team's version may be newer than the user's own record
            _require_shareable(change, memory, project, accept=accept)
            if memory.shelf:
                moves.stage_acceptance(library, change, memory, destination(library, change), ())
            if TEAM_REMOVED in memory.meta.dismissed:
                _mark_taken_back(change, change.get(memory.id), is_taken=False)
            for_team = _for_team(memory, project)
            if (path := tree.put(for_team)) or memory.shelf:
                shared.append(memory)
            if path:
                _require_passes_check(library, tree, path, memory)
                warnings += _warnings(memory, clone)
        files = tree.stage(change)
        if files and Repository(clone.root).is_ignored(files[0].path):
            warnings.append(
                tr("Git ignores {path}, so it cannot be committed.", path=files[0].path)
            )
    result = outcome(shared, applied=apply)
    return Shared(**asdict(result), root=clone.root, files=files, versions=seen, warnings=warnings)


def take_back(library: Library, ids: Sequence[str], apply: bool = False) -> Shared:
    """Remove memories from `.memark/` in this project's working tree, and keep them for the user.

    One that is not in the user's library goes to the inbox. A memory that was merged counts for
    the team until its removal is merged too.
    """
    project, clone = _checkout(library)
    require_ids(ids)
    with staged(library, tr("take back"), apply=apply) as change:
        tree = _WorkingTree(clone.root)
        taken = list({memory.id: memory for memory in map(tree.find, ids)}.values())
        warnings = []
        for memory in taken:
            tree.remove(memory.id)
            if not any(map(change.index.get, (memory.id, *memory.meta.source_memory_ids))):
                change.put(back_in_inbox(evolve(memory, home=Home(project.key)), change.now))
                warnings.append(
                    tr(
                        '"{title}" is not in your library, so it goes to your inbox.',
                        title=memory.title,
                    )
                )
            elif (own := change.index.get(memory.id)) and own.shelf is None:
                warnings += _keep(change, change.editable(own), memory)
        files = tree.stage(change)
    result = outcome(taken, applied=apply)
    return Shared(**asdict(result), root=clone.root, files=files, versions=[], warnings=warnings)


def _keep(change: Change, own: Memory, shared: Memory) -> Iterator[str]:
    """The team's text may be newer than the author's copy, and may not have been reviewed."""
    _mark_taken_back(change, own, is_taken=True)
    triggers = TriggerChanges.between(own.meta, shared.meta)
    if shared.text != own.text or triggers.given:
        inbox.propose_revision(change, own, shared.text, Meta(tags=shared.meta.tags), triggers)
        yield tr(
            'The team\'s version of "{title}" differs from yours, so it goes to your inbox as a revision.',
            title=own.title,
        )


def _mark_taken_back(change: Change, own: Memory, *, is_taken: bool) -> None:
    """The mark is synced, so that no other device archives the copy when the removal is merged."""
    others = [code for code in own.meta.dismissed if code != TEAM_REMOVED]
    dismissed = (*others, TEAM_REMOVED) if is_taken else tuple(others)
    change.put(evolve(own, meta=evolve(own.meta, dismissed=dismissed)))


class _WorkingTree:
    """The team folder, with the edits that one operation makes to it."""

    def __init__(self, root: str) -> None:
        self.root = root
        self.edited: dict[str, bytes | None] = {}
        self._before: dict[str, bytes | None] = {}
        self._memories = {
            found.id: (path, found) for path, (found, _) in team_folder.memories(root)
        }

    def find(self, given: str) -> Memory:
        """Find a memory by its title, or by a prefix of its id or of its original's, if it is a copy."""
        prefix, title = given.strip().lower().removeprefix("mem_"), " ".join(given.split())
        found = [
            memory
            for _, memory in self._memories.values()
            if prefix
            and (
                memory.title.casefold() == title.casefold()
                or any(
                    key.startswith(f"mem_{prefix}")
                    for key in (memory.id, *memory.meta.source_memory_ids)
                )
            )
        ]
        if not found:
            message = tr(
                "No memory in this checkout's .memark folder has the id or the title {id}.",
                id=given[:80],
            )
            raise MemarkError("unknown-id", message)
        if len(found) > 1:
            problem = tr(
                'Several memories are named "{name}". Give the id of one.', name=given[:80]
            )
            candidates = [
                f"  {memory.id}  {memory.title[:80]}" for memory in found[:SHOWN_CANDIDATES]
            ]
            raise MemarkError("ambiguous-id", "\n".join([problem, *candidates]))
        return found[0]

    def put(self, memory: Memory) -> str | None:
        """Add or update a memory. Return its file's path, or None if the file has it already."""
        if memory.id in self._memories:
            path, old = self._memories[memory.id]
            if old == memory:
                return None
            self.edited[path] = team_writing.replace(path, self._data(path) or b"", memory)
        elif self._data(path := team_writing.file_name(memory)) is None:
            self.edited[path] = team_writing.render(memory).encode()
        else:
            message = tr("{path} exists already. Repair or rename that file first.", path=path)
            raise MemarkError("conflict", message, command="memark check .memark")
        return path

    def remove(self, memory_id: str) -> None:
        path = self._memories[memory_id][0]
        self.edited[path] = team_writing.remove(path, self._data(path) or b"", memory_id)

    def stage(self, change: Change) -> list[FileChange]:
        if added := sum(before is None for before in self._before.values()):
            folder = os.path.join(self.root, TEAM_FOLDER)
            present = sum(len(folders) + len(names) for _, folders, names in os.walk(folder))
            team_folder.require_within_limits(present + added)
        for path, after in self.edited.items():
            change.replace_file(
                team_folder.writable_path(self.root, path), self._before[path], after
            )
        self._count_for_user(change)
        return [file_change(path, self._before[path], after) for path, after in self.edited.items()]

    def _count_for_user(self, change: Change) -> None:
        """An edit of a file that counts takes effect at once, unless the file had unreviewed changes."""
        if (clone := change.index.team) and clone.root == self.root:
            counted = team_edits.counted_contents(change.index, clone)
            read = team_edits.memories_in
            reviewed = {
                path: after
                for path, after in self.edited.items()
                if path in counted and read(path, counted[path]) == read(path, self._before[path])
            }
            if reviewed:
                change.replace_file(*team_edits.acceptance(change.index, clone, reviewed))

    def _data(self, path: str) -> bytes | None:
        if path not in self._before:
            self._before[path] = team_folder.read(self.root, path)
        return self.edited.get(path, self._before[path])


def _checkout(library: Library) -> tuple[Project, Clone]:
    library.require_anchors()
    project = library.project()
    if not (project and (clone := clone_at(library.layout, project.root))):
        raise no_repository()
    return project, clone


def _require_shareable(change: Change, memory: Memory, project: Project, *, accept: bool) -> None:
    title = memory.title
    if redacted.has_secret(find(change.index, memory.id)):
        message = tr(
            "{id} seems to hold a secret, so nothing was shared. Remove the secret, or mark it as a false alarm.",
            id=memory.id,
        )
        raise MemarkError("secret", message)
    if proposal_kind(memory.meta) or memory.shelf not in (None, "inbox" if accept else None):
        message = tr('"{title}" is not live. Accept or restore it first.', title=title)
        raise MemarkError("wrong-shelf", message)
    if memory.home is None or memory.home.project not in (None, project.key):
        message = tr(
            '"{title}" does not belong to this project. Share it from its own.', title=title
        )
        raise MemarkError("no-project", message)
    if memory.home.journal:
        message = tr('"{title}" is part of a daily log, which cannot be shared.', title=title)
        raise MemarkError("bad-request", message)


def _for_team(memory: Memory, project: Project) -> Memory:
    meta = team_writing.for_team(memory.meta)
    if memory.home and memory.home.project:
        return Memory(memory.id, memory.text, meta)
    # The copy's id is derived, so that sharing again finds the same copy, on any branch or device.
    copy_id = "mem_" + digest(f"{project.key}\0{memory.id}")[:32]
    return Memory(copy_id, memory.text, evolve(meta, source_memory_ids=(memory.id,)))


def _require_passes_check(library: Library, tree: _WorkingTree, path: str, memory: Memory) -> None:
    absolute = team_folder.writable_path(tree.root, path)
    source = served.source(library.layout, absolute, tree.edited[path] or b"")
    for found in runner.diagnose(File(library, source)):
        if found.severity == "error":
            message = tr("{id} cannot be shared.", id=memory.id)
            raise MemarkError(found.code, f"{message} {found.message}")


def _warnings(memory: Memory, clone: Clone) -> Iterator[str]:
    for folder in (clone.root, os.path.expanduser("~")):
        if os.path.join(folder, "") in memory.text and os.path.dirname(folder) != folder:
            yield tr(
                '"{title}" mentions {path}, which exists only on this machine.',
                title=memory.title,
                path=folder,
            )
            break
    if not memory.meta.enabled:
        yield tr('"{title}" is disabled, so no agent gets it.', title=memory.title)
