"""Damaged remotes against a real library. To run many: python -m tests.sync.fuzz 3000

Each must be refused with the library unchanged, or leave a valid library that a second sync does not change.
"""

import gzip
import random
import shutil
import sys
import tempfile
import traceback
from collections import Counter
from contextlib import closing
from pathlib import Path

import httpx

from memark.messages import MemarkError
from memark.sync.local.replica import LibraryReplica
from memark.sync.merge import fields, state
from memark.sync.merge.register import EMPTY
from memark.sync.protocol import Counts, exchange
from memark.sync.remotes.git import tree
from memark.sync.remotes.webdav import client
from memark.sync.remotes.webdav.remote import Uploads
from tests.support.world import FIXTURES
from tests.sync.machine import Machine
from tests.sync.simulation.devices import ADDRESS
from tests.sync.simulation.remotes import Branch, Files

NAME = f"memark-{'0' * 32}.state.gz"
ERROR_CODES = (
    "damaged-remote",
    "unsafe-remote",
    "newer-remote",
    "not-a-remote",
    "remote-too-large",
)
PIECES = (
    b"\0", b"\xff", b"\r", b"\n", b"\t", b"\\ud800", b"\\n", b"\\u0000", b"../", b"null", b"1e999",
    b"9" * 5000, b"[" * 3000, b"\xef\xbb\xbf", b"```\n", b"---\n", b"<!--", b"-->", b"\n## New\n",
    b'"', b"%2F", b"%ff", b"\xe2\x80\xa8", b"NaN",
)  # fmt: skip
VALUES = (
    None, True, 0, -1, 1.5, 10**30, float("nan"), float("inf"), "", " ", "x", "../../x", "/x", "a\nb",
    "a\r\nb\n", "\0", "-->", "x" * 5000, "CON", ".", "```", "---\na: b\n---", '<!-- meta {"a": -->',
    [], [1], [[]], ["a", "a"], {}, {"name": "inbox"}, {"text": ""}, {"folder": "../x"},
    {"folder": "a\nb"}, {"project": "p" * 300}, {"project": "p"}, {"journal": "log"},
    {"project": "p", "journal": "log", "day": "2026-02-30"}, {"journal": "log", "day": "2026-01-01"},
    {"project": "p", "journal": "reflection", "day": "2026-01-01"}, "9999-99-99",
)  # fmt: skip
NAMES = (
    "text", "home", "shelf", "trash", "tags", "tags/", "tags/a b", "order", "occurrence", "name",
    "folderName", "linkedTo", "meta.", "meta.home", "meta.tags", "meta.updated", "meta.revises",
    "meta.conflict", "meta.plan", "meta.sections", "meta.x", "meta.shelved", "meta.purgeAfter",
    "dismissed/x", "sourceMemoryIds/x",
)  # fmt: skip
KEYS = ("folder:..%2Fx", "folder:a%0Ab", "folder:%00", "project:p", "project:" + "p" * 300, "x")
LISTING = f"""<?xml version="1.0" encoding="utf-8"?><multistatus xmlns="DAV:"><response>
<href>/dav/{NAME}</href><propstat><prop><getcontentlength>12</getcontentlength><getlastmodified>
Tue, 01 Dec 2026 10:00:00 GMT</getlastmodified></prop></propstat></response></multistatus>""".encode()


def mutated(data, chance):
    for _ in range(chance.choice([1, 1, 1, 2, 4])):
        at, other = (chance.randrange(len(data) + 1) for _ in range(2))
        piece = chance.choice([chance.choice(PIECES), b"", data[other : other + 80], b"7"])
        data = data[:at] + piece + data[at + chance.choice([0, 0, 1, 8, 60]) :]
    return data


def released():
    (file,) = (FIXTURES / "sync-0.1/webdav").iterdir()
    return state.load(gzip.decompress(file.read_bytes()), "")[0]


def remote_with(data, name=NAME):
    folder = Files()
    folder.files[name] = data
    return Uploads(folder)


def bytes_changed(chance, items):
    data = state.dump(items)
    return remote_with(mutated(chance.choice([data, gzip.compress(data, mtime=0)]), chance))


def lines_changed(chance, items):
    """Under a checksum that fits."""
    key = chance.choice(sorted(items))
    line = mutated(f"{key}\t{items.pop(key)}".encode(), chance).decode(errors="replace")
    key, _, items[key] = line.partition("\t")
    return remote_with(state.dump(items))


def values_changed(chance, items):
    """Under a checksum and version ids that fit."""
    key = chance.choice([*sorted(items) * 2, *KEYS])
    item = dict(state.decode(items.get(key)))
    name = chance.choice(NAMES if fields.is_memory(key) else ("name", "name", "order", "linkedTo"))
    item[name] = item.get(name, EMPTY).write(chance.choice(VALUES))
    return remote_with(state.dump({**items, key: state.encode(item)}))


def markdown_changed(chance, items):
    written = tree.markdown(items)
    path = chance.choice(sorted(written))
    edited = tree.with_edits(items, {path: mutated(written[path], chance)}, written, 1 << 30, "")
    branch = Branch()
    branch.push(edited, "1")
    return branch


def listing_changed(chance, _whole):
    body = mutated(LISTING, chance)
    with closing(client.WebDav(ADDRESS, None, sleep=lambda _: None)) as folder:
        folder._send = lambda *_, **__: httpx.Response(207, content=body)
        folder.listing()


def sync(machine, remote):
    exchange(LibraryReplica(machine.library, ADDRESS), remote, counts := Counts())
    return counts


def trial(seed, root):
    """Returns the code of the error, or `synced`."""
    chance = random.Random(seed)
    kinds = [bytes_changed, lines_changed, markdown_changed, listing_changed, *[values_changed] * 3]
    machine = Machine(root / "deep/library", root)
    before = {}
    try:
        if (remote := chance.choice(kinds)(chance, released())) is None:
            return "synced"
        if seed % 4 == 0:
            sync(machine, remote_with(state.dump(released()), NAME.replace("0", "1")))
            before = machine.files()
        sync(machine, remote)
    except MemarkError as error:
        assert error.code in ERROR_CODES, error
        assert machine.files() == before
        return error.code
    else:
        again = sync(machine, remote)
        assert not (again.received or again.uploaded)
        tree.markdown(remote.fetch(None).state)
        return "synced"
    finally:
        machine.library.index.close()
        shutil.rmtree(machine.root, ignore_errors=True)
        assert not [path for path in root.rglob("*") if path.name != "deep"], "it wrote outside"


def main(count, first=0):
    totals = Counter()
    with tempfile.TemporaryDirectory() as root:
        for seed in range(first, first + count):
            try:
                totals[trial(seed, Path(root))] += 1
            except Exception as error:
                totals["FAILED"] += 1
                where = traceback.extract_tb(error.__traceback__)[-3:]
                places = [f"{Path(frame.filename).name}:{frame.lineno}" for frame in where]
                print(f"seed {seed}: {places} {error!r}"[:300], flush=True)
    print(dict(totals))
    return totals["FAILED"] > 0


if __name__ == "__main__":
    sys.exit(main(*map(int, sys.argv[1:] or ["3000"])))
