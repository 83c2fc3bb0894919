"""Processes that share the first indexing of a large library.

`multiprocessing` is not used, because it would run the main script of a Python caller again.
"""

import gc
import io
import os
import pickle
import subprocess
import sys
from collections.abc import Generator, Sequence
from contextlib import ExitStack, suppress
from typing import IO, NamedTuple

from memark.index import rows
from memark.index.changes import Changes
from memark.index.entry import File
from memark.store import files
from memark.store.conflict_copies import original_of
from memark.store.layout import Layout, place_of
from memark.text.ids import digest
from memark.text.parser import parse

MIN_BYTES = 2 * 1024 * 1024
"""A smaller library is indexed before the workers would have paid for their start."""
_MAX_WORKERS = 4
"""More would only wait for the one process that can write to the database."""


class Prepared(NamedTuple):
    """The rows of a file that the index has never seen."""

    file: File
    batch: rows.Batch


def are_worthwhile(changed: Changes) -> bool:
    size = sum(info.st_size for info in changed.values() if info)
    return size >= MIN_BYTES and (os.cpu_count() or 1) > 1


def prepared(layout: Layout, paths: Sequence[str]) -> Generator[Prepared | None, None, None]:
    """A result for each path, in order. After a None, the caller does that file's work itself."""
    count = min(os.cpu_count() or 1, _MAX_WORKERS)
    with ExitStack() as stack:
        outputs = [_start(stack, layout, paths[first::count]) for first in range(count)]
        for number in range(len(paths)):
            result = None
            with suppress(EOFError, pickle.UnpicklingError):  # the worker has died
                result = pickle.load(outputs[number % count])
            yield result


def _start(stack: ExitStack, layout: Layout, paths: Sequence[str]) -> IO[bytes]:
    command = [sys.executable, "-P", "-c", f"import {__name__} as workers; workers.work()"]
    pipe = subprocess.PIPE
    try:
        worker = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL)
    except OSError:  # a host's sandbox may allow no further processes
        return io.BytesIO()
    stack.enter_context(worker)
    stack.callback(worker.kill)
    assert worker.stdin and worker.stdout
    with suppress(OSError), worker.stdin:
        pickle.dump((layout.root, paths), worker.stdin)
    return worker.stdout


def _prepare(layout: Layout, path: str) -> Prepared | None:
    """Do all the work on a new file that needs no database. Only an ordinary file gets a result."""
    place, absolute = place_of(path), layout.absolute(path)
    info, data = os.stat(absolute), files.read(absolute) or b""
    if place is None or original_of(layout, path, data):
        return None
    document = parse(data, single=place.kind == "reflection")
    if document.problems or not document.records:
        return None
    file = rows.file_of(path, place, info, rows.trusted_signature(info), digest(data), document)
    home = rows.home_of(place, file)
    records = [
        rows.entry_of(name, path, place, home, document, record, file.modified)
        for name, record in rows.named_records(path, document)
    ]
    return Prepared(file, rows.Batch.of(records))


def work() -> None:
    """The body of a worker. It reads its paths from stdin, and writes each result to stdout."""
    gc.disable()
    root, paths = pickle.load(sys.stdin.buffer)
    layout = Layout(root)
    for path in paths:
        result = None
        with suppress(OSError):  # the caller meets the same error, and reports it
            result = _prepare(layout, path)
        sys.stdout.buffer.write(pickle.dumps(result))
        sys.stdout.buffer.flush()
