"""The hook's process. Whatever happens, it ends soon with exit code 0 and valid output or none."""

import os
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from memark.hook.handler import Handler
from memark.hosts import payloads
from memark.hosts.caps import HOSTS
from memark.messages import MemarkError, tr, use_language
from memark.store import settings
from memark.store.environment import locate
from memark.store.layout import Layout

DEADLINE_SECONDS = 8.0


def run(arguments: Sequence[str], deadline: float = DEADLINE_SECONDS) -> NoReturn:
    """Answer the event on stdin. The work runs on a thread, so that we can walk away from it."""
    try:
        if {"-h", "--help"} & set(arguments) or os.isatty(0):
            print(_usage(), flush=True)
        else:
            call = _Call(arguments)
            worker = threading.Thread(target=call.work, daemon=True)
            worker.start()
            worker.join(deadline)
            if worker.is_alive():
                call.give_up()
    finally:
        os._exit(0)


class _Call:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self._layout: Layout | None = None
        self._language = "auto"
        self._event: payloads.Event | None = None
        self._handler: Handler | None = None
        self._turn = threading.Lock()
        """Taken for good by whoever answers, since a host reads one JSON object."""

    def work(self) -> None:
        try:
            self._layout = layout = Layout(locate().path)
            in_force = settings.load(layout)
            self._language = in_force.language
            use_language(self._language)
            self._event = event = self._read()
            if event:
                self._handler = Handler(layout, in_force, event, self._arguments[0])
                self._handler.handle(self._answer)
        except MemarkError as error:
            self._fail(error.message)
        except Exception as error:
            self._fail(f"{type(error).__name__}: {error}")

    def give_up(self) -> None:
        use_language(self._language)
        if self._handler and self._handler.indexing:
            _index_in_background()
            self._fail(
                tr("The library is still being indexed. Memory follows with a later prompt.")
            )
        else:
            self._fail(tr("The hook took too long, and sent nothing."))

    def _read(self) -> payloads.Event | None:
        # Read first, so that a host that is still writing does not meet a closed pipe.
        with open(0, "rb", closefd=False) as stdin:
            data = stdin.read(payloads.MAX_INPUT_BYTES + 1)
        if len(self._arguments) != 1 or self._arguments[0] not in HOSTS:
            raise MemarkError("bad-arguments", _usage())
        return payloads.read_event(self._arguments[0], data)

    def _answer(self, context: str, notice: str) -> None:
        if self._event and self._turn.acquire(blocking=False):
            with open(1, "wb", closefd=False) as stdout:
                stdout.write(payloads.reply(self._event, context, notice))
        elif context:
            raise MemarkError("too-late", tr("The hook took too long, and sent nothing."))

    def _fail(self, cause: str) -> None:
        if self._layout:
            if os.access(self._layout.root, os.W_OK):
                self._layout.create()
            self._layout.errors.record_once(" ".join(["hook", *self._arguments[:1]])[:40], cause)
        if self._event and self._event.occasion in ("start", "resume"):
            self._answer("", f"Memark: {cause}")
        os.write(2, f"memark hook: {cause}\n".encode(errors="replace"))


def _usage() -> str:
    return tr(
        "Usage: memark hook HOST, with the host's event as JSON on stdin. HOST is one of: {hosts}.",
        hosts=", ".join(HOSTS),
    )


def _index_in_background() -> None:
    """Hand the indexing to a process that may take its time. Any command that reads does it."""
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-m", "memark", "list", "--limit", "0"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
