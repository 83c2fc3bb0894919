"""A Git repository as a remote. A bare copy is kept on this device, and every push is a fast-forward."""

import glob
import json
import os
import random
import shutil
import stat
import time
import zlib
from collections.abc import Callable, Iterator
from itertools import islice

from dulwich.errors import ChecksumMismatch, FileFormatException, NotGitRepository
from dulwich.file import FileLocked
from dulwich.index import commit_tree
from dulwich.objects import Blob, Commit, ObjectID, Tree, valid_hexsha
from dulwich.refs import Ref
from dulwich.repo import Repo

from memark.messages import MemarkError, tr
from memark.store.layout import place_of
from memark.sync.merge import fields, state
from memark.sync.merge.state import State
from memark.sync.protocol import Fetched
from memark.sync.remotes.address import Address
from memark.sync.remotes.git import message, tree
from memark.sync.remotes.git.transport import Transport
from memark.text.parser import MAX_FILE_BYTES

MANIFEST = ".memark/manifest.json"
MAX_ENTRIES = 100_000

_SEEN = Ref(b"refs/heads/seen")
_FILE = 0o100644
_MAX_PACKS = 40
_DAMAGE = (KeyError, ChecksumMismatch, FileFormatException, zlib.error)
_INITIAL_FILES = ("readme", "license", "licence", ".gitignore", ".gitattributes")
"""What a host puts in a new repository."""

_Files = dict[str, tuple[int, ObjectID]]


class Git:
    def __init__(self, address: Address, password: str | None, shadow: str) -> None:
        self._address, self._shadow = address, shadow
        self._transport = Transport(address, password)
        try:
            self._repo = Repo(shadow)
        except (NotGitRepository, ValueError):
            self._repo = self._fresh()

    def close(self) -> None:
        self._repo.close()
        self._transport.close()

    def fetch(self, token: str | None) -> Fetched | None:
        try:
            return self._fetch(token)
        except FileLocked:
            self._remove_locks()
        except _DAMAGE:
            self._repo.close()  # the local copy may be what is damaged
            self._repo = self._fresh()
        try:
            return self._fetch(token)
        except _DAMAGE:
            raise state.damaged(self._address.branch) from None

    def push(self, merged: State, token: str) -> str | None:
        try:
            return self._push(merged, token)
        except FileLocked:
            self._remove_locks()
            return None  # the sync starts again, as after a lost race

    def _remove_locks(self) -> None:
        """Only the holder of the sync lock uses the local copy, so a killed process left these."""
        for name in glob.glob("**/*.lock", root_dir=self._shadow, recursive=True):
            os.unlink(os.path.join(self._shadow, name))

    def _push(self, merged: State, token: str) -> str | None:
        parent = ObjectID(token.encode()) if token else None
        old_files = self._files(parent) if parent else {}
        files = {
            path: entry
            for path, entry in old_files.items()
            if not (path.startswith(tree.STATE_FOLDER) or place_of(path))
        }
        readable = {path: self._add(data) for path, data in tree.markdown(merged).items()}
        manifest = {
            "format": state.FORMAT,
            "version": state.VERSION,
            "items": len(merged),
            "markdown": {path: readable[path][1].decode() for path in sorted(readable)},
        }
        files |= readable | {path: self._add(data) for path, data in tree.shards(merged).items()}
        files[MANIFEST] = self._add(json.dumps(manifest, indent=1).encode() + b"\n")
        commit = self._commit(files, parent, message.describe(self._items(old_files), merged))
        if not self._transport.push(self._repo, parent, commit):
            time.sleep(random.uniform(0, 0.3))  # otherwise one device could lose every race
            return None
        self._repo.refs[_SEEN] = commit
        return commit.decode()

    def _fetch(self, token: str | None) -> Fetched | None:
        tip, others = self._transport.fetch(self._repo)
        if tip is None:
            if others and self._address.branch == "main":
                raise _foreign(self._address, ", ".join(others[:5]))
            return None if token == "" else Fetched({}, "")
        if self._repo.refs.as_dict().get(_SEEN) != tip:
            self._repo.refs[_SEEN] = tip
            if len(self._repo.object_store.packs) > _MAX_PACKS:
                self._repo.object_store.repack()
        return None if tip.decode() == token else self._read(tip)

    def _read(self, tip: ObjectID) -> Fetched:
        files = self._files(tip)
        if MANIFEST not in files:
            if any(path.startswith(tree.STATE_FOLDER) for path in files):
                raise state.damaged(MANIFEST)
            for path in files:
                if "/" in path or not path.lower().startswith(_INITIAL_FILES):
                    raise _foreign(self._address, path)
            return Fetched({}, tip.decode())
        manifest = state.read_header(self._data(files[MANIFEST]), MANIFEST)
        items = self._items(files)
        written = manifest.get("markdown")
        if manifest.get("items") != len(items) or not isinstance(written, dict):
            raise state.damaged(tree.STATE_FOLDER)
        readable = {path: entry for path, entry in files.items() if place_of(path)}
        edited = dict(
            self._contents(readable, lambda path: files[path][1].decode() != written.get(path))
        )
        if edited:
            for key, line in items.items():
                fields.checked(key, line)
            commit = self._repo[tip]
            assert isinstance(commit, Commit)
            at = min(max(commit.commit_time, 0), 1 << 32)
            originals = {path: self._original(written.get(path)) for path in edited}
            items = tree.with_edits(items, edited, originals, at, files[MANIFEST][1].decode())
        return Fetched(items, tip.decode(), bool(edited) or readable.keys() != written.keys())

    def _items(self, files: _Files) -> State:
        items: State = {}
        for path, data in self._contents(files, lambda path: path.startswith(tree.STATE_FOLDER)):
            items |= state.load(data, path)[0]
        return items

    def _files(self, commit_id: ObjectID) -> _Files:
        commit = self._repo[commit_id]
        if not isinstance(commit, Commit):
            raise state.damaged(self._address.branch)
        entries = list(islice(self._walk(commit.tree, ""), MAX_ENTRIES + 1))
        if len(entries) > MAX_ENTRIES:  # a few trees that repeat each other can name billions
            raise state.too_large(self._address.url)
        return {path: entry for path, entry in entries if not stat.S_ISDIR(entry[0])}

    def _walk(self, tree_id: ObjectID, prefix: str) -> Iterator[tuple[str, tuple[int, ObjectID]]]:
        """Memark checks nothing out, but it still refuses a tree that is unsafe to check out."""
        folder = self._repo[tree_id]
        if not isinstance(folder, Tree) or prefix.count("/") > 64:
            raise state.damaged(prefix)
        for entry in folder.iteritems():
            name = os.fsdecode(entry.path)
            unsafe = name.lower() in ("", ".", "..", ".git") or "/" in name or "\\" in name
            if unsafe or (stat.S_ISLNK(entry.mode) and place_of(prefix + name)):
                raise fields.outside(prefix + name)
            yield prefix + name, (entry.mode, entry.sha)
            if stat.S_ISDIR(entry.mode):
                yield from self._walk(entry.sha, f"{prefix}{name}/")

    def _contents(
        self, files: _Files, wanted: Callable[[str], bool]
    ) -> Iterator[tuple[str, bytes]]:
        remaining = state.MAX_BYTES
        for path in filter(wanted, files):
            data = self._data(files[path])
            if (remaining := remaining - len(data)) < 0 or (
                place_of(path) and len(data) > MAX_FILE_BYTES
            ):
                raise state.too_large(path)
            yield path, data

    def _data(self, entry: tuple[int, ObjectID]) -> bytes:
        return self._repo[entry[1]].as_raw_string()

    def _original(self, blob: object) -> bytes:
        """A file from the history, or nothing if it is new or the history has been rewritten."""
        sha = ObjectID(str(blob).encode())
        known = valid_hexsha(sha) and sha in self._repo.object_store
        return self._data((_FILE, sha)) if known else b""

    def _add(self, data: bytes) -> tuple[int, ObjectID]:
        blob = Blob.from_string(data)
        if blob.id not in self._repo.object_store:
            self._repo.object_store.add_object(blob)
        return _FILE, blob.id

    def _commit(self, files: _Files, parent: ObjectID | None, text: str) -> ObjectID:
        commit = Commit()
        commit.tree = commit_tree(
            self._repo.object_store,
            [(os.fsencode(path), sha, mode) for path, (mode, sha) in files.items()],
        )
        commit.parents = [parent] if parent else []
        commit.author = commit.committer = self._transport.identity()
        commit.author_time = commit.commit_time = int(time.time())
        commit.author_timezone = commit.commit_timezone = 0
        commit.message = text.encode()
        self._repo.object_store.add_object(commit)
        return commit.id

    def _fresh(self) -> Repo:
        shutil.rmtree(self._shadow, ignore_errors=True)
        os.makedirs(self._shadow)
        return Repo.init_bare(self._shadow)


def _foreign(address: Address, sample: str) -> MemarkError:
    return MemarkError(
        "foreign-remote",
        tr(
            "{url} already holds other content ({sample}), so Memark did not change it. Use an empty repository, or choose another branch for Memark.",
            url=address.url,
            sample=sample[:200],
        ),
    )
