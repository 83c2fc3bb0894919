"""Reading single key presses from the terminal."""

import os
import sys
from collections.abc import Callable

import click


def read_key(ask: Callable[[], None]) -> str:
    """Call `ask`, and return the next key. Keys typed before the question are discarded.

    A paste or an escape sequence is returned whole. The end of input is returned as Ctrl-D.
    """
    if sys.platform == "win32":
        ask()
        return click.getchar()
    import termios
    import tty

    terminal = sys.stdin.fileno()
    before = termios.tcgetattr(terminal)
    try:
        tty.setcbreak(terminal, termios.TCSAFLUSH)
        ask()
        typed = os.read(terminal, 4096).decode(errors="replace")
    finally:
        termios.tcsetattr(terminal, termios.TCSANOW, before)
    return typed.rstrip("\r\n") or typed or "\x04"
