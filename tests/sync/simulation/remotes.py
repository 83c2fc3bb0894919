"""Remotes in memory. Each calls `interrupt` with the name of a point where anything can happen."""

from memark.sync.protocol import Fetched
from memark.sync.remotes.webdav.remote import Listed, Uploads


class Files:
    """A WebDAV folder."""

    def __init__(self, interrupt=lambda _point: None):
        self.files, self._interrupt, self._missed = {}, interrupt, False

    def connect(self):
        return Uploads(self)

    def listing(self):
        """A listing can miss a file that is uploaded meanwhile, but not twice in a row."""
        names, complete = list(self.files), self._missed
        self._interrupt("list")
        names = [name for name in self.files if complete or name in names]
        self._missed = len(names) < len(self.files)
        return [Listed(name, len(self.files[name]), 0) for name in names]

    def get(self, name):
        self._interrupt("get")
        return self.files.get(name)

    def put(self, name, data):
        self.files[name] = data[: len(data) // 2]
        self._interrupt("put")
        self.files[name] = data

    def move(self, name, to):
        self._interrupt("move")
        self.files[to] = self.files.pop(name)
        self._interrupt("moved")

    def delete(self, name):
        self.files.pop(name, None)
        self._interrupt("deleted")


class Branch:
    """A Git branch, which accepts only a fast-forward."""

    def __init__(self, interrupt=lambda _point: None):
        self._commits, self._interrupt = [{}], interrupt

    def connect(self):
        return self

    def fetch(self, token):
        self._interrupt("fetch")
        tip = str(len(self._commits))
        return None if tip == token else Fetched(self._commits[-1], tip)

    def push(self, state, token):
        self._interrupt("push")
        if token != str(len(self._commits)):
            return None
        self._commits.append(state)
        tip = str(len(self._commits))
        self._interrupt("pushed")
        return tip
