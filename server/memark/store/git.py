"""Asking the `git` program about a user's repository."""

import subprocess

from memark.store import programs

_TIMEOUT_SECONDS = 15
_OPTIONS = ("--no-optional-locks", "-c", "core.fsmonitor=false", "-c", "protocol.allow=never")


def git_text(root: str, *arguments: str) -> str:
    return git_bytes(root, *arguments).decode(errors="replace")


def git_bytes(root: str, *arguments: str, seconds: float = _TIMEOUT_SECONDS) -> bytes:
    """Git's output, which is empty without Git or a repository. Git may not use the network."""
    try:
        done = subprocess.run(
            programs.resolve(["git", *_OPTIONS, *arguments]),
            cwd=root,
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=seconds,
        )
    except (OSError, subprocess.TimeoutExpired):
        return b""
    return done.stdout
