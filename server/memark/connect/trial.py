"""Running an installed hook or MCP server the way that its host would."""

import json
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path

from memark.connect import mcp_process
from memark.connect.command import Launch
from memark.connect.hook_entries import Hook
from memark.connect.status import DOCTOR
from memark.hosts.base import HOOK_SECONDS, Host
from memark.hosts.registry import all_hosts
from memark.messages import MemarkError, tr
from memark.store import programs

FAILURES = (MemarkError, OSError, ValueError, subprocess.TimeoutExpired)
"""What `run_hook` and `run_server` raise."""

_ERROR_PREFIX = "memark hook: "
_SHELL_VARIABLES = (
    *("MEMARK_DIR", "MEMARK_CONFIG", "DSH_MEMORY_DIR", "DSH_MEMORY_CONFIG"),
    *(host.hook_variable for host in all_hosts() if host.hook_variable),
)


def run_hook(host: Host, hook: Hook, session: str, cwd: str | None) -> str:
    """Send the hook a sample event, and return the text that the model would get."""
    payload = host.sample_payload(hook.event, session, cwd)
    if any(event.name == hook.event and event.kind == "prompt" for event in host.subscriptions):
        payload["prompt"] = "memark doctor"
    launch = hook.launch
    words = launch.program + launch.arguments
    done = subprocess.run(
        programs.resolve(_through_shell(host, hook.command) if hook.command else words),
        input=json.dumps(payload).encode(),
        capture_output=True,
        env=_environment(launch.program) | ({} if hook.command else launch.environment),
        cwd=cwd,
        timeout=HOOK_SECONDS,
    )
    # A hook that has started exits with 0 even if it fails, so its stderr counts too.
    if done.returncode or _ERROR_PREFIX.encode() in done.stderr:
        cause = mcp_process.last_line(done.stderr).removeprefix(_ERROR_PREFIX)
        raise MemarkError("hook-failed", cause or tr("exit code {code}", code=done.returncode))
    output = json.loads(done.stdout.strip() or b"{}")
    return host.context_in(output) if isinstance(output, dict) else ""


def run_server(server: Launch, cwd: str | None) -> list[str]:
    """Start the MCP server and search through it. Return the names of its tools."""
    command = [*server.program, *server.arguments]
    environment = _environment(server.program) | server.environment
    with mcp_process.running(command, environment, cwd, 2 * HOOK_SECONDS) as process:
        process.initialize(DOCTOR)
        tools = [tool["name"] for tool in process.request("tools/list")["tools"]]
        process.call("memory_search", query="memark doctor", limit=1)
    return tools


def version_of(program: Sequence[str]) -> str | None:
    """Return the version of the Memark that a command starts, or None if it starts none."""
    try:
        done = subprocess.run(
            programs.resolve([*program, "--version"]),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            env=_environment(program),
            timeout=HOOK_SECONDS,
        )
    except FAILURES:
        return None
    name, _, version = mcp_process.last_line(done.stdout).partition(" ")
    return version if name == "memark" else None


def _environment(program: Sequence[str]) -> dict[str, str]:
    """A host that is started from the desktop has neither the shell's variables nor its PATH.

    PATH is kept for a bare command, since a user who wrote one starts the host from a shell.
    """
    environment = {key: value for key, value in os.environ.items() if key not in _SHELL_VARIABLES}
    if os.name != "nt" and os.path.isabs(program[0]):
        environment["PATH"] = os.defpath
    return environment


def _through_shell(host: Host, command: str) -> list[str]:
    return windows_shell(host, command) if os.name == "nt" else ["/bin/sh", "-c", command]


def windows_shell(host: Host, command: str) -> list[str]:
    if host.windows_shell == "bash" and (bash := _git_bash(host)):
        return [bash, "-c", command]
    return ["powershell", "-NoProfile", "-NonInteractive", "-Command", command]


def _git_bash(host: Host) -> str | None:
    """Find Git for Windows' bash. The `bash` on the PATH is often WSL's, which runs in Linux."""
    candidates = [os.environ.get(host.bash_variable or "", "")]
    if git := programs.find("git"):  # in cmd, bin or mingw64/bin
        candidates += [str(folder / "bin" / "bash.exe") for folder in Path(git).parents[:3]]
    if program_files := os.environ.get("PROGRAMFILES"):
        candidates.append(os.path.join(program_files, "Git", "bin", "bash.exe"))
    return next(filter(os.path.isfile, candidates), None)
