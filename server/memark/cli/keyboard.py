"""Single key presses."""

import os
import sys
from collections.abc import Callable

import click


def read_key(ask: Callable[[], None]) -> str:
    """The first key pressed after `ask` began. What was typed before it cannot be an answer.

    A paste, or a key that sends a sequence, comes back whole. The end of input is Ctrl-D.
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
