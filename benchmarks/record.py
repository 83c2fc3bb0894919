"""What the session log adds to the hook, in processor time, which other programs disturb less.

Run it with `python -m benchmarks.record`.
"""

import compileall
import json
import os
import statistics
import subprocess
import sys
from collections.abc import Callable
from pathlib import Path

import memark
from benchmarks.corpus import notes, private_home, write_library
from memark.api.table import call
from memark.library.library import Library
from memark.sessions import log
from memark.sessions.store import open_sessions

# The real hook, with a stopwatch around the log. The hook may leave without running exit handlers.
_TIMED_HOOK = """
import os, runpy, sys, time
from importlib.machinery import SourceFileLoader
from memark.hook.code_cache import CodeCache

def timed(function):
    def run(*arguments):
        started = time.process_time()
        function(*arguments)
        os.write(2, b"%f " % (time.process_time() - started))
    return run

def watched(load):
    def exec_module(loader, module):
        if module.__name__ != "memark.sessions.log":
            return load(loader, module)
        timed(load)(loader, module)
        module.Log.add = timed(module.Log.add)
    return exec_module

for loader in (SourceFileLoader, CodeCache):
    loader.exec_module = watched(loader.exec_module)
sys.argv = ["memark", "hook", "claude-code"]
runpy.run_module("memark", run_name="__main__")
"""

_Payload = Callable[[int], dict[str, object]]


def shares(size: int = 1000, runs: int = 15) -> dict[str, tuple[float, float]]:
    """By case: the hook's median processor time in ms, and the part of it that the log takes.

    That part is importing the log's module, and writing the event to a log that is full.
    """
    compileall.compile_dir(os.path.dirname(memark.__file__), quiet=1)
    with private_home() as home:
        write_library(home / ".memark", notes(size))
        (project := home / "project").mkdir()
        library = Library(cwd=str(project))
        call(library, "sessions.default", {"mode": "all"})
        call(library, "add", {"title": "Compose needs the VPN", "commands": ["docker compose"]})
        call(library, "add", {"title": "No force", "commands": ["git push -f"], "guard": "deny"})
        library.index.close()
        with open_sessions(library.layout) as sessions, sessions.writing():
            parts = [log.Part(f"mem_{number:032x}", "loaded") for number in range(20)]
            for _ in range(log.MAX_EVENTS):
                sessions.log.add("earlier", "snapshot", 0, parts)
        cases: dict[str, _Payload] = {
            "a session start": lambda run: _event("SessionStart", run, source="startup"),
            "a call that brings a memory": lambda run: _call(run, "docker compose up"),
            "a call that is refused": lambda run: _call(run, "git push -f"),
            "a call that matches nothing": lambda run: _call(run, "ls"),
            "a prompt with nothing to send": lambda _: _event("UserPromptSubmit", 0, prompt="OK"),
        }
        return {name: _measure(project, payload, runs) for name, payload in cases.items()}


def _event(name: str, run: int, **fields: object) -> dict[str, object]:
    return {"hook_event_name": name, "session_id": f"session-{run}", **fields}


def _call(run: int, command: str) -> dict[str, object]:
    return _event("PreToolUse", run, tool_name="Bash", tool_input={"command": command})


def _measure(project: Path, payload: _Payload, runs: int) -> tuple[float, float]:
    import resource  # not on Windows

    totals, logged = [], []
    for run in range(runs):
        before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
        done = subprocess.run(
            [sys.executable, "-P", "-c", _TIMED_HOOK],
            input=json.dumps(payload(run) | {"cwd": str(project)}).encode(),
            capture_output=True,
            check=True,
        )
        totals.append(sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before)
        if done.stdout and not done.stderr:
            raise RuntimeError("the hook sent something, and the stopwatch missed its log")
        logged.append(sum(map(float, done.stderr.split())))
    return statistics.median(totals) * 1000, statistics.median(logged) * 1000


def main() -> None:
    for case, (total, logged) in shares().items():
        added = logged / (total - logged)
        print(f"{case:32}{total:6.1f} ms, of which the log {logged:4.2f} ms: {added:5.1%} more")


if __name__ == "__main__":
    main()
