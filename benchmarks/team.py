"""What team memory adds to the hook, in processor time, which a busy machine distorts less.

Run it with `python -m benchmarks.team`. It needs Git, and a system with `resource`.
"""

import compileall
import json
import os
import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable
from pathlib import Path

import memark
from benchmarks.corpus import notes, private_home, write_library

_MEMARK = [sys.executable, "-P", "-m", "memark"]
_OWN_MEMORIES = 20

Case = Callable[[int], object]


class _User:
    """A library of its own, and a clone."""

    def __init__(self, folder: Path, origin: Path, records: list[tuple[str, str]]) -> None:
        self.clone = folder / "clone"
        self._environment = os.environ | {"MEMARK_DIR": str(folder / "library")}
        write_library(folder / "library", records)
        _git(folder, "clone", "--quiet", origin.as_uri(), "clone")
        self.run("config", "set", "sessionDefault", "all")

    def run(self, *arguments: str, data: str = "") -> str:
        done = subprocess.run(
            [*_MEMARK, *arguments],
            input=data,
            cwd=self.clone,
            env=self._environment,
            capture_output=True,
            check=True,
            encoding="utf-8",
        )
        if done.stderr:
            raise RuntimeError(done.stderr)
        return done.stdout

    def hook(self, event: str, session: str = "long", **fields: object) -> str:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.clone)}
        return self.run("hook", "claude-code", data=json.dumps(payload | fields))


_EVENTS: dict[str, Callable[[_User, int], str]] = {
    "a session start": lambda user, run: user.hook("SessionStart", f"new-{run}", source="startup"),
    "a searched prompt": lambda user, run: user.hook(
        "UserPromptSubmit", prompt=f"Rename the websocket handler ({run})"
    ),
    "small talk": lambda user, _: user.hook("UserPromptSubmit", prompt="Thanks, go ahead."),
    "a tool call": lambda user, _: user.hook(
        "PreToolUse", tool_name="Bash", tool_input={"command": "ls"}
    ),
}


def main(size: int = 1000, runs: int = 61) -> None:
    compileall.compile_dir(os.path.dirname(memark.__file__), quiet=1)
    records = notes(size + _OWN_MEMORIES)
    own, shared = records[size:], records[:size]
    with private_home() as home:
        origin = home / "origin"
        (origin / ".memark").mkdir(parents=True)
        for number, (title, body) in enumerate(shared):
            (origin / f".memark/{number}.md").write_text(f"# {title}\n\n{body}\n", "utf-8")
        _git(origin, "init", "--quiet")
        _commit(origin)
        member = _User(home / "member", origin, own)
        member.run("team", "trust", "--yes")
        users = (member, _User(home / "same", origin, records), _User(home / "few", origin, own))
        for user in users:
            user.hook("SessionStart", source="startup")
        print(f"With {size:,} team memories, beside as many personal ones, and beside neither:")
        for name, event in _EVENTS.items():
            cases = [lambda run, user=user, event=event: event(user, run) for user in users]
            team, personal, neither = _medians(cases, runs)
            print(f"{name:18}{team * 1000:5.0f} ms  {team / personal:5.2f}  {team / neither:5.2f}")

        def pull(run: int) -> None:
            (origin / f".memark/{run}.md").write_text(f"# Changed {run}\n\n{own[0][1]}\n", "utf-8")
            _commit(origin)
            _git(member.clone, "pull", "--quiet")

        def first_hook(run: int) -> None:
            if f"Changed {run}" not in member.hook("UserPromptSubmit", prompt=f"Go on ({run})"):
                raise RuntimeError("the change did not arrive")

        _, hook, bare = _medians([pull, first_hook, _bare_python], runs)
        print(
            f"The first prompt after a pull: {hook * 1000:.0f} ms, {hook / bare:.1f} bare Pythons"
        )


def _medians(cases: list[Case], runs: int) -> list[float]:
    """The median processor seconds of each case's child processes. The cases take turns."""
    times: list[list[float]] = [[] for _ in cases]
    for run in range(runs):
        for case, taken in zip(cases, times, strict=True):
            before = _child_seconds()
            case(run)
            taken.append(_child_seconds() - before)
        time.sleep(0.02)  # a file that was written just now is read again on every refresh
    return list(map(statistics.median, times))


def _child_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def _bare_python(_run: int) -> None:
    subprocess.run([sys.executable, "-c", "pass"], check=True)


def _commit(folder: Path) -> None:
    _git(folder, "add", "--all")
    _git(folder, "commit", "--quiet", "--message", "Change")


def _git(folder: Path, *arguments: str) -> None:
    identity = ["-c", "user.name=Benchmark", "-c", "user.email=benchmark@example.invalid"]
    subprocess.run(["git", *identity, *arguments], cwd=folder, check=True)


if __name__ == "__main__":
    main()
