"""The hook's process. Whatever happens, it ends soon with exit code 0 and valid output or none."""

import json
import os
import sys
import threading
from collections.abc import Sequence
from typing import NoReturn

from memark.hook.handler import Handler
from memark.hosts import registry
from memark.hosts.base import Host
from memark.hosts.events import MAX_INPUT_BYTES, Event, Payload
from memark.messages import MemarkError, tr, use_language
from memark.store import settings
from memark.store.environment import locate
from memark.store.layout import Layout

DEADLINE_SECONDS = 8.0


def run(arguments: Sequence[str], deadline: float = DEADLINE_SECONDS) -> NoReturn:
    """Answer the event on stdin. The work runs on a thread, so that it can be abandoned."""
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
        self._host: Host | None = None
        self._event: Event | None = None
        self._handler: Handler | None = None
        self._answered = threading.Lock()
        """The thread that answers takes this and keeps it, since a host reads one JSON object."""

    def work(self) -> None:
        try:
            self._layout = layout = Layout(locate().path)
            current = settings.load(layout)
            self._language = current.language
            use_language(self._language)
            configured, payload = self._read()
            host = registry.caller(configured, payload)
            self._host, self._event = host, host.read_event(payload)
            if self._event:
                self._handler = Handler(layout, current, host, self._event, configured)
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

    def _read(self) -> tuple[Host, Payload]:
        """Return the host for which the hook was installed, and the payload on stdin."""
        # Read first, so that a host that is still writing does not meet a closed pipe.
        with open(0, "rb", closefd=False) as stdin:
            data = stdin.read(MAX_INPUT_BYTES + 1)
        configured = registry.find(self._arguments[0]) if len(self._arguments) == 1 else None
        if configured is None:
            raise MemarkError("bad-arguments", _usage())
        return configured, Payload(data)

    def _answer(self, context: str, notice: str) -> None:
        if self._host and self._event and self._answered.acquire(blocking=False):
            if output := self._host.reply(self._event, context, notice):
                with open(1, "wb", closefd=False) as stdout:
                    # JSON in ASCII, which no code page can garble.
                    stdout.write(json.dumps(output).encode() + b"\n")
        elif context:
            raise MemarkError("too-late", tr("The hook took too long, and sent nothing."))

    def _fail(self, cause: str) -> None:
        if self._layout:
            if os.access(self._layout.root, os.W_OK):
                self._layout.create()
            self._layout.errors.record_once(" ".join(["hook", *self._arguments[:1]])[:40], cause)
        if self._event and self._event.begins_session:
            self._answer("", f"Memark: {cause}")
        os.write(2, f"memark hook: {cause}\n".encode(errors="replace"))


def _usage() -> str:
    return tr(
        "Usage: memark hook HOST, with the host's event as JSON on stdin. HOST is one of: {hosts}.",
        hosts=", ".join(registry.HOST_IDS),
    )


def _index_in_background() -> None:
    """Start a process that has no deadline. Every command that reads refreshes the index."""
    import subprocess

    subprocess.Popen(
        [sys.executable, "-P", "-m", "memark", "list", "--limit", "0"],
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        creationflags=getattr(subprocess, "DETACHED_PROCESS", 0),
    )
