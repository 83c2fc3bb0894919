"""Reading single key presses from the terminal."""

import os
import sys
from collections.abc import Callable

import click

from memark.cli.console import styled
from memark.messages import tr

QUIT_KEYS = ("q", "\x04", "\x1b")


def choose(show: Callable[[str], None], lines: list[str], labels: dict[str, str]) -> str:
    """Show the lines and each key's label. Return one of those keys, or of `QUIT_KEYS`."""
    keys = {**labels, "q": tr("quit")}.items()
    prompt = "  ".join(f"{styled(f'[{key}]', fg='cyan')} {styled(text)}" for key, text in keys)
    key = read_key(lambda: show("\n".join([*lines, "", prompt]))).lower()
    while key not in labels and key not in QUIT_KEYS:
        key = read_key(lambda: show(prompt)).lower()
    return key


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
