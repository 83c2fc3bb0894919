"""Reading the `.memark/` folder of a commit from Git's objects, whatever the working tree holds."""

import heapq
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from typing import NamedTuple, TypeVar

from dulwich.object_format import SHA1, SHA256
from dulwich.objects import Blob, Commit, ObjectID, ShaFile, Tag, Tree

from memark.index.team.tables import LastCommit, MergedFile, Team
from memark.messages import MemarkError, tr
from memark.text.memory import Memory
from memark.text.team import team_files
from memark.text.types import TEAM_FOLDER

_HISTORY_SECONDS = 2.0
"""The processor time after which the search for each file's last commit gives up."""

T = TypeVar("T", bound=ShaFile)


class Snapshot(NamedTuple):
    changed: dict[str, MergedFile]
    """The files that are new, or have another blob."""
    removed: dict[str, LastCommit]
    folder: str
    """The id of the folder's tree, or empty if the commit has no such folder."""


def read(
    git: str, tip: str, known: Mapping[str, MergedFile], last_read: Team | None = None
) -> Snapshot:
    """How the folder in the commit `tip` differs from the `known` files, which are `last_read`'s."""
    with _opened(git, tip) as objects:
        commit = objects.commit(ObjectID(tip.encode()))
        folder = found[1].decode() if (found := objects.folder(commit)) else ""
        if last_read and last_read.folder == folder:
            return Snapshot({}, {}, folder)
        blobs = objects.blobs(commit)
        contents: dict[str, bytes | None] = {}
        size = 0
        for path, blob in blobs.items():
            if path in known and known[path].blob == blob:
                data = known[path].data
            else:
                data = contents[path] = objects.content(blob)
            size += len(data or b"")
            if size > team_files.MAX_TOTAL_BYTES:
                raise _too_large()
        gone = known.keys() - blobs.keys()
        last = objects.last_commits(commit, [*contents, *gone], last_read and last_read.tip)
    unknown = LastCommit(None, None, commit.commit_time)
    return Snapshot(
        {
            path: MergedFile(blobs[path], data, *last.get(path, unknown))
            for path, data in contents.items()
        },
        {path: last.get(path, unknown) for path in gone},
        folder,
    )


def history(git: str, tip: str, path: str, memory_id: str) -> list[tuple[LastCommit, Memory]]:
    """A memory as each commit that changed its file left it, the newest first.

    It follows the memory to the file that it was in before. It ends early in a shallow clone, or if
    the search takes too long.
    """
    found: list[tuple[LastCommit, Memory]] = []
    deadline = time.process_time() + _HISTORY_SECONDS
    with _opened(git, tip) as objects, suppress(KeyError):
        commit, paths = objects.commit(ObjectID(tip.encode())), [path]
        while time.process_time() < deadline:
            holders = (
                (name, held.memory)
                for name in paths
                if (blob := objects.blobs(commit).get(name))
                for held in team_files.read(name, objects.content(blob) or b"").memories
                if held.memory.id == memory_id
            )
            if (holder := next(holders, None)) is None:
                break
            path, memory = holder
            unknown = LastCommit(None, None, commit.commit_time)
            last = objects.last_commits(commit, [path]).get(path, unknown)
            found.append((last, memory))
            changer = objects.commit(ObjectID(last.commit.encode())) if last.commit else None
            if not (changer and changer.parents):
                break
            commit, after = objects.commit(changer.parents[0]), objects.blobs(changer)
            paths = [
                name for name, blob in objects.blobs(commit).items() if after.get(name) != blob
            ]
    return found


def at_fork_point(root: str, tip: str, paths: Iterable[str]) -> dict[str, bytes | None]:
    """These files as they were where the working tree's branch left `tip`. Empty if that is unknown."""
    from dulwich.graph import find_merge_base
    from dulwich.repo import Repo

    try:
        with Repo(root) as repo:
            objects = _Objects(repo.object_store.__getitem__)
            base = find_merge_base(repo, [repo.head(), objects.commit(ObjectID(tip.encode())).id])[
                0
            ]
            blobs = objects.blobs(objects.commit(base))
            return {path: objects.content(blobs[path]) if path in blobs else None for path in paths}
    except Exception:  # the branch has no commit, no common history, or missing objects
        return {}


@contextmanager
def _opened(git: str, tip: str) -> Iterator["_Objects"]:
    object_format = SHA256 if len(tip) == SHA256.hex_length else SHA1
    folder, opened = os.path.join(git, "objects"), ExitStack()

    @cache
    def whole_store() -> Callable[[ObjectID], ShaFile]:
        from dulwich.object_store import DiskObjectStore

        store = DiskObjectStore(folder, object_format=object_format)
        return opened.enter_context(closing(store)).__getitem__

    def load(object_id: ObjectID) -> ShaFile:
        """A small fetch leaves loose objects, which saves the hook importing the code for packs."""
        name = object_id.decode()
        try:
            path = os.path.join(folder, name[:2], name[2:])
            return ShaFile.from_path(path, object_id, object_format=object_format)
        except FileNotFoundError:
            return whole_store()(object_id)

    try:
        with opened:
            yield _Objects(load)
    except MemarkError:
        raise
    except Exception as error:  # dulwich has no common class for missing and damaged objects
        raise MemarkError(
            "unreadable",
            tr("Git's objects of the commit {commit} are missing or damaged.", commit=tip[:10]),
        ) from error


class _Objects:
    def __init__(self, load: Callable[[ObjectID], ShaFile]) -> None:
        self._load = load
        self._listed: dict[bytes, dict[str, str]] = {}

    def commit(self, object_id: ObjectID) -> Commit:
        while isinstance(found := self._load(object_id), Tag):
            object_id = found.object[1]
        return _checked(found, Commit)

    def content(self, blob: str) -> bytes | None:
        """None for a link. A file that is too large is cut just past the limit."""
        if blob.startswith("link:"):
            return None
        data = _checked(self._load(ObjectID(blob.encode())), Blob).data
        return data[: team_files.MAX_FILE_BYTES + 1]

    def folder(self, commit: Commit) -> tuple[int, ObjectID] | None:
        """The mode and the id of the commit's `.memark`."""
        root, name = _checked(self._load(commit.tree), Tree), TEAM_FOLDER.encode()
        return root[name] if name in root else None  # noqa: SIM401

    def blobs(self, commit: Commit) -> dict[str, str]:
        """The id of a symlink or a submodule gets the prefix `link:`, and it is not followed."""
        if (folder := self.folder(commit)) is None:
            return {}
        mode, object_id = folder
        if object_id not in self._listed:
            if len(self._listed) > 50:
                self._listed.clear()
            self._listed[object_id] = self._list(mode, object_id)
        return self._listed[object_id]

    def last_commits(
        self, tip: Commit, paths: Iterable[str], differs_in: str | None = None
    ) -> dict[str, LastCommit]:
        """The commit that last changed each path, as `git log -1 PATH` finds it.

        A path is left out if that takes too long, or if the history ends first, as in a shallow clone.
        `differs_in` is a commit in which all of the paths are known to differ, so it is not read.
        """
        found: dict[str, LastCommit] = {}
        waiting = {tip.id: (tip, set(paths))}
        queue = [(0, tip.id)]
        deadline = time.process_time() + _HISTORY_SECONDS
        while queue and time.process_time() < deadline:
            commit, changed = waiting.pop(heapq.heappop(queue)[1])
            try:
                parents = [self.commit(key) for key in commit.parents if key.decode() != differs_in]
                blobs = self.blobs(commit)
                earlier = list(map(self.blobs, parents))
            except (KeyError, MemarkError):
                continue
            for parent, old in zip(parents, earlier, strict=True):
                same = changed
                if old is not blobs:
                    same = {path for path in changed if old.get(path) == blobs.get(path)}
                changed = set() if same is changed else changed - same
                if same and parent.id in waiting:
                    waiting[parent.id][1].update(same)
                elif same:
                    waiting[parent.id] = parent, same
                    heapq.heappush(queue, (-parent.commit_time, parent.id))
            last = LastCommit(commit.id.decode(), _author(commit), commit.commit_time)
            found |= dict.fromkeys(changed, last)
        return found

    def _list(self, mode: int, object_id: ObjectID) -> dict[str, str]:
        blobs = {}
        entries = [(TEAM_FOLDER, mode, object_id)]
        for path, mode, object_id in entries:
            if stat.S_ISREG(mode):
                if team_files.is_memory_file(path):
                    blobs[path] = object_id.decode()
            elif not stat.S_ISDIR(mode):
                if path.isprintable():
                    blobs[path] = f"link:{object_id.decode()}"
            elif path.count("/") <= team_files.MAX_DEPTH:
                tree = _checked(self._load(object_id), Tree)
                if len(entries) - 1 + len(tree) > team_files.MAX_FILES:
                    raise _too_large()
                entries += [
                    (f"{path}/{name.decode(errors='surrogateescape')}", *tree[name])
                    for name in tree
                ]
        return blobs


def _checked(found: ShaFile, kind: type[T]) -> T:
    if not isinstance(found, kind):
        raise KeyError(found.id)
    return found


def _author(commit: Commit) -> str:
    name = commit.author.partition(b" <")[0].decode(errors="replace")
    return "".join(filter(str.isprintable, name))[:80]


def _too_large() -> MemarkError:
    return MemarkError(
        "oversized",
        tr(
            "The folder .memark has more than {files} files, or more than {size} MiB of memories.",
            files=team_files.MAX_FILES,
            size=team_files.MAX_TOTAL_BYTES >> 20,
        ),
    )
