"""Running the real command in a pseudo-terminal."""

import os
import select
import subprocess
from contextlib import suppress

import pytest

from tests.support.world import MEMARK


def at_terminal(*arguments, typed="", expect=0):
    """Run a command with its answers typed ahead, and return all that it draws, with colours."""
    pytest.importorskip("termios")
    screen, device = os.openpty()
    os.write(screen, typed.encode())
    streams = dict.fromkeys(("stdin", "stdout", "stderr"), device)
    environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
    environment.pop("NO_COLOR", None)
    process = subprocess.Popen([*MEMARK, *map(str, arguments)], env=environment, **streams)
    os.close(device)
    drawn = b""
    try:
        with suppress(OSError):  # Linux reports the end of the output as an error
            while select.select([screen], [], [], 60)[0] and (more := os.read(screen, 65536)):
                drawn += more
        assert process.wait(10) == expect, drawn.decode()
    finally:
        process.kill()
        process.wait()
        os.close(screen)
    return drawn.decode().replace("\r\n", "\n")
