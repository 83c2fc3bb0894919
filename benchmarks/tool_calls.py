"""What the hook costs on a tool call, in CPU time beside a bare Python.

Run it with `python -m benchmarks.tool_calls`.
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
from benchmarks.corpus import markdown, notes, private_home, write_library
from memark.api.table import call
from memark.library.library import Library

_HOOK = [sys.executable, "-P", "-m", "memark", "hook", "claude-code"]
Fields = dict[str, object]


def call_costs(size: int = 10_000, triggers: int = 500, runs: int = 31) -> dict[str, float]:
    """By case, the median CPU time as a multiple of that of `python -c pass`, run in turn with it."""
    compileall.compile_dir(os.path.dirname(memark.__file__), quiet=1)
    records = notes(size)
    with private_home() as home:
        project, file = home / "project", home / ".memark/folders/triggered.md"
        (project / ".git").mkdir(parents=True)
        write_library(home / ".memark", records[triggers:])
        file.parent.mkdir()
        file.write_text("".join(_triggered(n, *records[n], size) for n in range(triggers)))
        time.sleep(0.05)  # a file that was written just now is read again on every refresh
        library = Library(cwd=str(project))
        call(library, "sessions.default", {"mode": "all"})
        library.index.close()
        _send(project, {"hook_event_name": "SessionStart"})
        _send(project, _shell("ls"))

        def cost(case: Callable[[int], Fields], *, fires: bool) -> float:
            return _beside_bare(lambda run: bool(_send(project, case(run))) == fires, runs)

        line = "cd packages && npm run build 2>&1 | tail -20"
        figures = {
            "an edit that triggers nothing": cost(lambda _: _edit("src/main.ts"), fires=False),
            "a command that triggers nothing": cost(lambda _: _shell(line), fires=False),
            "output that triggers nothing": cost(
                lambda _: _shell(line, "Compiled a module.\n" * 200), fires=False
            ),
            "an edit that brings a memory": cost(
                lambda run: _edit(f"packages/pkg{run * 3}/src/main.ts"), fires=True
            ),
            "a command that brings a memory": cost(
                lambda run: _shell(f"cd web && tool{run * 3 + 1} deploy | tail"), fires=True
            ),
            "output that brings a memory": cost(
                lambda run: _shell("npm run build", f"Error E{run * 3 + 2}X: no luck"), fires=True
            ),
            "a failure, which is also searched for": cost(
                lambda run: _shell(line, f"Error E{(runs + run) * 3 + 2}X: no luck"), fires=True
            ),
        }
        file.write_text(file.read_text().replace("packages/pkg498/", "edited/"))
        if not _send(project, _edit("edited/a.ts")):
            raise RuntimeError("a hand edit did not take effect on the next call")
    return figures


def _triggered(number: int, title: str, body: str, offset: int) -> str:
    when = [
        {"paths": [f"packages/pkg{number}/**/*.ts"]},
        {"commands": [f"tool{number} deploy"]},
        {"errors": [f"E{number}X"]},
    ][number % 3]
    meta = f'"when":{json.dumps(when)},"created"'
    return markdown(title, body, offset + number).replace('"created"', meta)


def _edit(path: str) -> Fields:
    return {"hook_event_name": "PreToolUse", "tool_name": "Edit", "tool_input": {"file_path": path}}


def _shell(line: str, output: str | None = None) -> Fields:
    fields: Fields = {"tool_name": "Bash", "tool_input": {"command": line}}
    if output is None:
        return fields | {"hook_event_name": "PreToolUse"}
    return fields | {"hook_event_name": "PostToolUse", "tool_response": {"stdout": output}}


def _send(project: Path, fields: Fields) -> bytes:
    payload = json.dumps({"session_id": "timed", "cwd": str(project)} | fields)
    done = subprocess.run(_HOOK, input=payload.encode(), capture_output=True, check=True)
    if done.stderr:
        raise RuntimeError(done.stderr.decode())
    return done.stdout


def _beside_bare(case: Callable[[int], bool], runs: int) -> float:
    bare, hook = [], []
    for run in range(runs):
        started = _cpu_of_children()
        subprocess.run([sys.executable, "-c", "pass"], input=b"", capture_output=True, check=True)
        between = _cpu_of_children()
        if not case(run):
            raise RuntimeError(f"run {run} did not give the expected answer")
        hook.append(_cpu_of_children() - between)
        bare.append(between - started)
    return statistics.median(hook) / statistics.median(bare)


def _cpu_of_children() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def main() -> None:
    for case, ratio in call_costs().items():
        print(f"{case:40}{ratio:4.1f} times a bare Python")


if __name__ == "__main__":
    main()
