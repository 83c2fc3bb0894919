"""What the hook costs: its time beside a bare Python, and the characters that a session is sent.

Run it with `python -m benchmarks.hooks`.
"""

import compileall
import datetime
import itertools
import json
import os
import random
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


class _Agent:
    """A library in a private home, and a host that runs the real hook."""

    def __init__(self, home: Path, records: list[tuple[str, str]]) -> None:
        self.project = home / "project"
        self.project.mkdir()
        write_library(home / ".memark", records)
        time.sleep(0.05)  # a file that was written just now is read again on every refresh
        self.library = Library(cwd=str(self.project))
        call(self.library, "sessions.default", {"mode": "all"})
        self.library.index.close()

    def send(self, event: str, session: str, **fields: str) -> str:
        payload = {"hook_event_name": event, "session_id": session, "cwd": str(self.project)}
        done = subprocess.run(
            _HOOK, input=json.dumps(payload | fields).encode(), capture_output=True, check=True
        )
        if done.stderr:
            raise RuntimeError(done.stderr.decode())
        output = json.loads(done.stdout or "{}")
        return str(output.get("hookSpecificOutput", {}).get("additionalContext", ""))

    def start(self, session: str) -> str:
        return self.send("SessionStart", session, source="startup")

    def prompt(self, session: str, prompt: str) -> str:
        return self.send("UserPromptSubmit", session, prompt=prompt)


def hook_times(size: int = 10_000, runs: int = 31) -> dict[str, tuple[float, float]]:
    """By case: the median time in ms, and its ratio to `python -c pass` run in turn with it."""
    compileall.compile_dir(os.path.dirname(memark.__file__), quiet=1)
    records = notes(size)
    figures = {}
    for days, name in ((0, "20 memories"), (365, "and a year of logs in five projects")):
        with private_home() as home:
            _write_logs(home / ".memark", days)
            figures |= _idle_times(_Agent(home, records[:20]), name, runs)
    with private_home() as home:
        agent = _Agent(home, records)
        figures[f"a session start, {size:,} memories"] = _beside_bare(
            lambda run: bool(agent.start(f"start-{run}")), runs
        )
        agent.start("long")
        figures[f"a prompt that brings a match, {size:,} memories"] = _beside_bare(
            lambda run: bool(agent.prompt("long", f"What about {records[run * 97 + 5][0]}?")), runs
        )
        figures[f"a prompt that matches nothing, {size:,} memories"] = _beside_bare(
            lambda _: not agent.prompt("long", "Thanks, that looks right to me. Go ahead."), runs
        )

        def start_after_a_change(run: int) -> bool:
            return bool(agent.start(f"changed-{run}"))

        def change(run: int) -> None:
            call(agent.library, "add", {"title": records[run][0], "body": records[-run][1]})
            time.sleep(0.05)
            agent.library.refresh()

        figures[f"a session start just after a change, {size:,} memories"] = _beside_bare(
            start_after_a_change, runs, change
        )
        agent.library.index.close()
    return figures


def _idle_times(agent: _Agent, name: str, runs: int) -> dict[str, tuple[float, float]]:
    def is_silent(_: int) -> bool:
        return not agent.prompt("idle", "Please carry on with the next step")

    agent.start("idle")
    return {
        f"a prompt with nothing to send, {name}": _beside_bare(is_silent, runs),
        f"the same after another session's prompt, {name}": _beside_bare(
            is_silent, runs, lambda _: agent.prompt("other", "Go on")
        ),
    }


def _write_logs(root: Path, days: int) -> None:
    for project, day in itertools.product(range(5), range(days)):
        name = datetime.date(2025, 1, 1) + datetime.timedelta(day)
        log = root / "workspaces" / f"project-{project}" / f"{name}.md"
        log.parent.mkdir(parents=True, exist_ok=True)
        log.write_text(markdown("Log", "Fixed the build.", 1000 + project * days + day))


def replay(size: int, prompts: int = 50) -> dict[str, float]:
    """The characters sent to a session whose library changes before every eighth prompt.

    Every tenth prompt names a memory's subject. `resent` is a snapshot with every prompt.
    """
    records, chance = notes(size + prompts), random.Random(1)
    with private_home() as home:
        agent = _Agent(home, records[:size])
        library = agent.library
        sent, resent = len(agent.start("replay")), 0
        for number in range(prompts):
            if number % 8 == 7:
                title, body = records[size + number]
                listed = call(library, "list", {"limit": 20})["items"]
                target = chance.choice(listed)["id"]
                operation, request = [
                    ("add", {"title": title, "body": body}),
                    ("edit", {"id": target, "body": body}),
                    ("trash", {"ids": [target], "apply": True}),
                ][number // 8 % 3]
                call(library, operation, request)
            prompt = "Fine, carry on and tell me when you are through."
            if number % 10 == 9:
                prompt = f"What do we know about {chance.choice(records[:size])[0]}?"
            sent += len(agent.prompt("replay", prompt))
            resent += len(call(library, "inject", {"all": True})["text"])
        library.index.close()
    return {"sent": sent, "resent": resent, "share": sent / resent}


def _beside_bare(
    case: Callable[[int], bool], runs: int, prepare: Callable[[int], object] = lambda _: None
) -> tuple[float, float]:
    bare, hook, expected = [], [], 0
    for run in range(runs):
        prepare(run)
        started = time.perf_counter()
        subprocess.run([sys.executable, "-c", "pass"], input=b"", capture_output=True, check=True)
        between = time.perf_counter()
        expected += case(run)
        hook.append(time.perf_counter() - between)
        bare.append(between - started)
    if expected < runs * 0.8:
        raise RuntimeError(f"only {expected} of {runs} runs gave the expected answer")
    return statistics.median(hook) * 1000, statistics.median(hook) / statistics.median(bare)


def main() -> None:
    for case, (milliseconds, ratio) in hook_times().items():
        print(f"{case:78}{milliseconds:6.0f} ms  {ratio:4.1f} times a bare Python")
    for size in (25, 1000):
        figures = replay(size)
        print(
            f"50 prompts, {size:,} memories: {figures['sent']:,} characters sent,",
            f"{figures['share']:.1%} of the {figures['resent']:,} of resending the snapshot",
        )


if __name__ == "__main__":
    main()
