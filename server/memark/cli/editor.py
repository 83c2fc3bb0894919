"""Editing a memory in the user's own editor."""

import os
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import click

from memark.cli.console import say
from memark.messages import MemarkError, tr


@contextmanager
def edited(text: str) -> Iterator[str]:
    """Yield the text as saved in $EDITOR. If the caller then fails, the draft file is kept."""
    if not (sys.stdin.isatty() or os.environ.get("VISUAL") or os.environ.get("EDITOR")):
        raise MemarkError(
            "editor-failed",
            tr("An editor cannot be opened without a terminal. Use --title, --body or --tag."),
        )
    handle, name = tempfile.mkstemp(prefix="memark-", suffix=".md")
    os.close(handle)
    draft, original = Path(name), (text + "\n").encode()
    draft.write_bytes(original)
    try:
        yield _edit(draft)
    except BaseException:
        if draft.exists() and draft.read_bytes() != original:
            say(tr("Your text is kept in {path}.", path=name), err=True, fg="yellow")
        else:
            draft.unlink(missing_ok=True)
        raise
    draft.unlink()


def _edit(draft: Path) -> str:
    try:
        click.edit(filename=str(draft))
        return draft.read_text("utf-8-sig")
    except click.ClickException as error:
        raise MemarkError(
            "editor-failed", tr("The editor failed, so nothing was changed. Check $EDITOR.")
        ) from error
    except UnicodeDecodeError as error:
        raise MemarkError(
            "not-utf8", tr("The editor did not save the text as UTF-8, so nothing was changed.")
        ) from error
