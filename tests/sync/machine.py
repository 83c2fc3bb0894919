"""A device with a real library, driven through the operations."""

import shutil

import pytest

from memark.api.table import call
from memark.library.library import Library
from memark.messages import MemarkError


class Machine:
    def __init__(self, root, cwd):
        self.root, self.library = root, Library(str(root), str(cwd))

    def op(self, operation, /, **arguments):
        return call(self.library, operation, arguments)

    def use(self, backend, url, **options):
        self.op("sync.set", backend=backend, url=str(url), apply=True, **options)
        self.remote = backend, url, options
        return self

    def sync(self):
        return self.op("sync")

    def sync_error(self):
        """A sync that must fail, and leave the Markdown as it is."""
        before = self.files()
        with pytest.raises(MemarkError) as caught:
            self.sync()
        assert self.files() == before
        assert self.op("sync.status")["lastError"] == caught.value.message
        return caught.value

    def add(self, title, body="", **fields):
        return self.op("add", title=title, body=body, **fields)["id"]

    def edit(self, key, **fields):
        self.op("edit", id=key, **fields)

    def do(self, operation, *ids):
        self.op(operation, ids=list(ids), apply=True)

    def show(self, key):
        return self.op("show", id=key)

    def ids(self, shelf="live"):
        return sorted(item["id"] for item in self.op("list", shelf=shelf, limit=1000)["items"])

    def titles(self, shelf="live"):
        return sorted(item["title"] for item in self.op("list", shelf=shelf, limit=1000)["items"])

    def folders(self):
        self.library.refresh()
        return [folder.name for folder in self.library.index.folders()]

    def write(self, path, text):
        (self.root / path).parent.mkdir(parents=True, exist_ok=True)
        (self.root / path).write_bytes(text.encode())

    def retype(self, old, new, path="MEMORY.md"):
        text = (self.root / path).read_text()
        assert old in text
        self.write(path, text.replace(old, new))

    def files(self):
        return {
            path.relative_to(self.root).as_posix(): path.read_bytes()
            for path in self.root.rglob("*.md")
            if ".state" not in path.parts and "index-pre" not in path.parts
        }

    def lose_state(self):
        self.library.index.close()
        shutil.rmtree(self.root / ".state")
        backend, url, options = self.remote
        self.use(backend, url, **options)


def converge(*machines):
    """Sync in turn until all have everything, and see that nothing more is then sent."""
    for machine in (*machines, *machines):
        machine.sync()
    for machine in machines:
        result = machine.sync()
        assert not (result["uploaded"] or result["received"])
