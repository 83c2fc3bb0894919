"""Syncing a large library over loopback, from a running language server."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path

from benchmarks.corpus import notes, private_home, write_library
from benchmarks.lsp_client import LspClient
from tests.sync import servers


def sync_times(backend: str, memories: int = 10_000, rounds: int = 5) -> dict[str, float]:
    """Seconds: the first upload and download, and the medians of the rest."""
    with private_home() as home, _remote(backend, home) as url:
        os.environ["MEMARK_SYNC_PASSWORD"] = servers.PASSWORD
        write_library(home / "first", notes(memories))
        with (
            _device(home, "first", backend, url) as first,
            _device(home, "second", backend, url) as second,
        ):
            figures = {
                "first upload": _timed(partial(first.op, "sync"), uploaded=True),
                "first download": _timed(partial(second.op, "sync"), received=memories),
            }
            idle, sent, received = [], [], []
            for item in first.op("list", limit=rounds)["items"]:
                idle.append(_timed(partial(first.op, "sync"), uploaded=False))
                first.op("edit", id=item["id"], body="Edited.")
                sent.append(_timed(partial(first.op, "sync"), uploaded=True))
                received.append(_timed(partial(second.op, "sync"), received=1, uploaded=False))
    return figures | {
        "nothing new": statistics.median(idle),
        "send one edit": statistics.median(sent),
        "receive one edit": statistics.median(received),
    }


@contextmanager
def _remote(backend: str, home: Path) -> Iterator[str]:
    (folder := home / "remote").mkdir()
    if backend == "webdav":
        with servers.wsgidav(folder) as url:
            yield url
    else:
        subprocess.run(["git", "init", "--quiet", "--bare", folder / "memory.git"], check=True)
        with servers.git_http(folder) as url:
            yield f"{url}memory.git"


@contextmanager
def _device(home: Path, name: str, backend: str, url: str) -> Iterator[LspClient]:
    os.environ["MEMARK_DIR"] = str(home / name)
    with LspClient(home) as client:
        switches = {"autoPull": False, "autoPush": False}
        client.op("sync.set", backend=backend, url=url, user=servers.USER, apply=True, **switches)
        yield client


def _timed(sync: Callable[[], dict], **expected: object) -> float:
    start = time.perf_counter()
    result = sync()
    seconds = time.perf_counter() - start
    assert expected.items() <= result.items(), result
    return seconds


def main() -> None:
    memories = int(sys.argv[1]) if sys.argv[1:] else 10_000
    for backend in ("webdav", "git"):
        for name, seconds in sync_times(backend, memories).items():
            print(f"{backend}, {memories} memories, {name}: {seconds:.3f} s")


if __name__ == "__main__":
    main()
