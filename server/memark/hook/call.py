"""One run of the hook that the quick test has passed on: reading the event, answering and failing."""

import json
import os
import sys
from _thread import allocate_lock
from collections.abc import Sequence
from contextlib import suppress

from memark.hook.handler import Handler, Stop
from memark.hosts import registry
from memark.hosts.base import Host
from memark.hosts.events import Event, Payload
from memark.messages import MemarkError, tr, use_language
from memark.store import settings
from memark.store.environment import locate
from memark.store.layout import Layout
from memark.store.settings import Settings


class Call:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self._layout: Layout | None = None
        self._language = "auto"
        self._host: Host | None = None
        self._event: Event | None = None
        self._handler: Handler | None = None
        self._answered = allocate_lock()
        """The thread that answers takes this and keeps it, since a host reads one reply."""

    def work(self, data: bytes) -> None:
        try:
            try:
                layout, current = self._load()
            finally:  # so that a failure can be answered
                configured = self._read(data)
            if self._host and self._event:
                handler = _handler_for(self._event)
                self._handler = handler(layout, current, self._host, self._event, configured)
                self._handler.handle(self._answer)
        except MemarkError as error:
            self._fail(error.message)
        except Exception as error:
            self._fail(f"{type(error).__name__}: {error}")

    def give_up(self) -> None:
        if self._layout is None:
            with suppress(MemarkError, OSError):
                self._load()
        use_language(self._language)
        if self._handler and self._handler.indexing:
            _index_in_background()
            self._fail(
                tr("The library is still being indexed. Memory follows with a later prompt.")
            )
        else:
            self._fail(tr("The hook took too long, and sent nothing."))

    def _load(self) -> tuple[Layout, Settings]:
        self._layout = Layout(locate().path)
        current = settings.load(self._layout)
        self._language = current.language
        use_language(self._language)
        return self._layout, current

    def _read(self, data: bytes) -> Host:
        """Read the event, and return the host for which the hook was installed."""
        configured = registry.find(self._arguments[0]) if len(self._arguments) == 1 else None
        if configured is None:
            raise MemarkError("bad-arguments", usage())
        payload = Payload(data)
        self._host = registry.caller(configured, payload)
        self._event = self._host.read_event(payload)
        return configured

    def _answer(self, context: str, notice: str, stop: Stop | None) -> None:
        host, event = self._host, self._event
        if host and event and self._answered.acquire(blocking=False):
            output = (
                host.stop(event, *stop, context, notice)
                if stop
                else host.reply(event, context, notice)
            )
            if lines := list(filter(None, [notice and host.notice_line(notice), output])):
                with open(1, "wb", closefd=False) as stdout:
                    # JSON in ASCII, which no code page can garble.
                    stdout.writelines(json.dumps(line).encode() + b"\n" for line in lines)
        elif context or stop:
            raise MemarkError("too-late", tr("The hook took too long, and sent nothing."))

    def _fail(self, cause: str) -> None:
        if self._layout:
            if os.access(self._layout.root, os.W_OK):
                self._layout.create()
            self._layout.errors.record_once(" ".join(["hook", *self._arguments[:1]])[:40], cause)
        if self._event and self._event.begins_session:
            self._answer("", f"Memark: {cause}", None)
        elif self._event and self._event.kind == "before-tool":
            self._answer("", tr("Memark: no guard checked this call. {cause}", cause=cause), None)
        os.write(2, f"memark hook: {cause}\n".encode(errors="replace"))


def _handler_for(event: Event) -> type[Handler]:
    if event.is_tool_call:
        from memark.hook.tool_handler import ToolHandler

        return ToolHandler
    from memark.hook.session_handler import SessionHandler

    return SessionHandler


def usage() -> str:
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
