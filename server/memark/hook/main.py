"""The hook's process. Whatever happens, it ends soon with exit code 0 and valid output or none.

Most tool calls need nothing but the quick test, so everything else is imported only after it.
"""

import os
from _thread import allocate_lock, start_new_thread
from collections.abc import Sequence
from contextlib import suppress

from memark.hook import quick_test
from memark.hosts.tool_calls import MAX_INPUT_BYTES

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import NoReturn

    from memark.hook.call import Call

DEADLINE_SECONDS = 8.0


def run(arguments: Sequence[str], deadline: float = DEADLINE_SECONDS) -> "NoReturn":
    """Answer the event on stdin. The work runs on a thread, so that it can be abandoned."""
    try:
        if {"-h", "--help"} & set(arguments) or os.isatty(0):
            from memark.hook.call import usage

            print(usage(), flush=True)
        else:
            _Worker(arguments).run(deadline)
    finally:
        os._exit(0)


class _Worker:
    def __init__(self, arguments: Sequence[str]) -> None:
        self._arguments = arguments
        self._call: Call | None = None
        self._busy = allocate_lock()

    def run(self, deadline: float) -> None:
        self._busy.acquire()
        start_new_thread(self._work, ())
        if not self._busy.acquire(timeout=deadline):
            self._started_call().give_up()

    def _work(self) -> None:
        try:
            data = b""
            # Read first, so that a host that is still writing does not meet a closed pipe.
            with suppress(OSError), open(0, "rb", closefd=False) as stdin:
                data = stdin.read(MAX_INPUT_BYTES + 1)
            if quick_test.is_needed(data) and not _is_idle_prompt(self._arguments, data):
                from memark.hook.code_cache import CodeCache

                cache = CodeCache()
                self._started_call().work(data)
                cache.finish()
        finally:
            self._busy.release()

    def _started_call(self) -> "Call":
        from memark.hook.call import Call

        self._call = self._call or Call(self._arguments)
        return self._call


def _is_idle_prompt(arguments: Sequence[str], data: bytes) -> bool:
    if b'"tool_name"' in data:
        return False
    from memark.hook.idle_prompt import is_idle  # a tool call does not need it

    return is_idle(arguments, data)
