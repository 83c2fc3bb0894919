"""Running the real command in a pseudo-terminal."""

import os
import select
import subprocess
from contextlib import suppress

import click
import pytest

from tests.support.world import MEMARK


class Terminal:
    """Runs one command. Leaving the `with` block ends it."""

    def __init__(self):
        self._termios = pytest.importorskip("termios")
        self.screen, self.device = os.openpty()
        self._modes = self._termios.tcgetattr(self.screen)
        self.process = None

    def __enter__(self):
        return self

    def __exit__(self, *_):
        if self.process:
            self.process.kill()
            self.process.wait()
        else:
            os.close(self.device)
        os.close(self.screen)

    def run(self, *arguments, typed=""):
        """Start the command, with `typed` typed ahead."""
        os.write(self.screen, typed.encode())
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), self.device)
        environment = os.environ | {"TERM": "xterm", "COLUMNS": "100"}
        environment.pop("NO_COLOR", None)
        self.process = subprocess.Popen([*MEMARK, *map(str, arguments)], env=environment, **streams)
        os.close(self.device)

    def press(self, keys, until):
        """All that is drawn from then on, without colours, up to the text `until`."""
        os.write(self.screen, keys.encode())
        drawn = b""
        while until not in (text := click.unstyle(drawn.decode(errors="replace"))):
            more = self._read()
            assert more, text
            drawn += more
        return text

    def wait(self, expect=0):
        """All that is drawn until the command ends, with colours. It must restore the modes."""
        drawn = b"".join(iter(self._read, b"")).decode()
        assert self.process.wait(10) == expect, drawn
        assert self._termios.tcgetattr(self.screen) == self._modes
        return drawn.replace("\r\n", "\n")

    def _read(self):
        with suppress(OSError):  # Linux reports the end of the output as an error
            if select.select([self.screen], [], [], 60)[0]:
                return os.read(self.screen, 65536)
        return b""


def at_terminal(*arguments, typed="", expect=0):
    """Run a command with its answers typed ahead, and return all that it draws, with colours."""
    with Terminal() as terminal:
        terminal.run(*arguments, typed=typed)
        return terminal.wait(expect)
