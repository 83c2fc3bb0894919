"""Running what is installed in each host as the host would, and saying what is wrong."""

import json
import os
import shutil
import subprocess
from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memark.connect import mcp_process
from memark.connect.catalogue import HOOK_SECONDS, Setup, setups
from memark.connect.command import Launch
from memark.connect.entries import Hook, Wiring
from memark.connect.status import DOCTOR, HostStatus, status
from memark.hosts.caps import Host
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.sessions import database
from memark.store.environment import variable
from memark.store.error_log import Logged

RECENT_ERRORS = 10

Severity = Literal["error", "warning", "info"]

_COMPLAINT = "memark hook: "
_FAILURES = (MemarkError, OSError, ValueError, subprocess.TimeoutExpired)
_LOCATING = ("MEMARK_DIR", "MEMARK_CONFIG", "DSH_MEMORY_DIR", "DSH_MEMORY_CONFIG")


@frozen
class Diagnosis:
    severity: Severity
    code: str
    host: Host | None
    message: str
    command: str | None = None
    """What mends it, or shows more."""
    path: str | None = None
    """The library file that it is about."""


@frozen
class Trial:
    id: Host
    name: str
    context: str | None
    """What a new session in this folder would be given. None if no hook ran."""
    tools: list[str]
    """Those that its MCP server offered."""
    version: str | None
    last_hook: str | None
    last_tool: str | None


@frozen
class Examination:
    ok: bool
    """No finding is an error."""
    version: str
    library: str
    hosts: list[Trial]
    findings: list[Diagnosis]
    errors: list[Logged]
    """The newest entries of the error log."""


def doctor(library: Library, host: Host | None = None) -> Examination:
    """Run each connected host's hooks and MCP server, and report what a model would get."""
    examiner = _Examiner(library)
    trials = [examiner.examine(setup) for setup in setups() if host in (None, setup.id)]
    connected = [each for each in trials if each]
    examiner.examine_rest(anything_connected=bool(connected))
    return Examination(
        all(each.severity != "error" for each in examiner.findings),
        examiner.version,
        library.layout.root,
        connected,
        examiner.findings,
        library.layout.errors.recent()[:RECENT_ERRORS],
    )


class _Examiner:
    def __init__(self, library: Library) -> None:
        from importlib import metadata  # slow, and every command imports this module

        self.version = metadata.version("memark")
        self.findings: list[Diagnosis] = []
        self._library = library
        self._versions: dict[Sequence[str], str | None] = {}

    def examine(self, setup: Setup) -> Trial | None:
        state = status(self._library.layout, setup)
        if state.problem:
            self._find("error", "broken-config", setup, state.problem)
            return None
        wiring = Wiring(setup)
        hooks, server = wiring.hooks(), wiring.server()
        if not hooks and not server:
            if setup.installed:
                self._reconnect("info", "not-connected", setup, tr("It is not connected."))
            return None
        self._check_completeness(setup, state)
        for message in wiring.switched_off():
            self._find("error", "switched-off", setup, message)
        context = self._try_hooks(setup, hooks)
        tools = self._try_server(setup, server) if server else []
        launches = [*(hook.launch for hook in hooks), *filter(None, [server])]
        versions = [self._check_install(setup, each) for each in launches]
        return Trial(
            setup.id, setup.name, context, tools, versions[0], state.last_hook, state.last_tool
        )

    def examine_rest(self, *, anything_connected: bool) -> None:
        settings = self._library.settings()
        if not anything_connected:
            message = tr("No agent is connected.")
            self._find("warning", "not-connected", None, message, "memark connect")
        elif settings.paused:
            message = tr("Memory is paused.")
            self._find("warning", "paused", None, message, "memark session resume --all")
        elif settings.session_default in ("ask", "none"):
            message = tr("New sessions load no memory.")
            self._find("warning", "nothing-loaded", None, message, "memark session default all")
        layout = self._library.layout
        if os.path.isdir(layout.state) and (obstacle := database.obstacle(layout)):
            self._find("warning", "cannot-write", None, obstacle.message)
        for path in map(layout.absolute, self._library.index.conflicted_files()):
            message = tr("{path} has a problem.", path=path)
            self.findings.append(
                Diagnosis("warning", "conflict", None, message, "memark check", path)
            )
        if on_path := shutil.which("memark"):
            self._check_version(None, (on_path,))

    def _check_completeness(self, setup: Setup, state: HostStatus) -> None:
        if not state.connected:
            message = tr("The MCP server is missing.") if state.hooks else tr("A hook is missing.")
            self._reconnect("error", "incomplete", setup, message)
        elif state.last_hook is None:
            message = (
                tr("Codex runs a new hook only once you trust it. Type /hooks in Codex.")
                if setup.id == "codex"
                else tr("It has not called the hook yet. Start a new conversation there.")
            )
            self._find("info", "never-called", setup, message)

    def _try_hooks(self, setup: Setup, hooks: list[Hook]) -> str | None:
        """Run them as one session, and return what its start gave."""
        session, context = f"{DOCTOR}-{os.urandom(8).hex()}", None
        try:
            for hook in sorted(hooks, key=lambda hook: hook.event != setup.events[0]):
                text = self._run_hook(setup, hook, session)
                if context is None and hook.event == setup.events[0]:
                    context = text
        except _FAILURES as error:
            cause = str(error).rstrip(".")
            message = tr("The {event} hook fails: {cause}.", event=hook.event, cause=cause)
            self._reconnect("error", "hook-failed", setup, message)
        return context

    def _run_hook(self, setup: Setup, hook: Hook, session: str) -> str:
        cwd = self._library.cwd
        payload: dict[str, object] = {"hook_event_name": hook.event, "source": "startup"}
        if setup.id == "cursor":
            roots = [cwd] if cwd else []
            payload |= {"conversation_id": session, "workspace_roots": roots, "cursor_version": "1"}
        else:
            payload |= {"session_id": session, "cwd": cwd}
        if hook.event == setup.events[1]:
            payload["prompt"] = "memark doctor"
        done = subprocess.run(
            _through_shell(setup, hook.command),
            input=json.dumps(payload).encode(),
            capture_output=True,
            env=_environment(hook.launch.program),
            cwd=cwd,
            timeout=HOOK_SECONDS,
        )
        # Once it has started, a hook exits with 0 whatever happens.
        if done.returncode or _COMPLAINT.encode() in done.stderr:
            cause = mcp_process.last_line(done.stderr).removeprefix(_COMPLAINT)
            raise MemarkError("hook-failed", cause or tr("exit code {code}", code=done.returncode))
        match json.loads(done.stdout.strip() or b"{}"):
            case {"hookSpecificOutput": {"additionalContext": str(text)}}:
                return text
            case {"additional_context": str(text)}:
                return text
        return ""

    def _try_server(self, setup: Setup, server: Launch) -> list[str]:
        try:
            with mcp_process.running(
                [*server.program, *server.arguments],
                _environment(server.program) | server.environment,
                self._library.cwd,
                2 * HOOK_SECONDS,
            ) as process:
                process.initialize(DOCTOR)
                tools = [tool["name"] for tool in process.request("tools/list")["tools"]]
                process.call("memory_search", query="memark doctor", limit=1)
        except _FAILURES as error:
            message = tr("The MCP server fails: {cause}.", cause=str(error).rstrip("."))
            self._reconnect("error", "server-failed", setup, message)
            return []
        return tools

    def _check_install(self, setup: Setup, launch: Launch) -> str | None:
        ours = self._library.layout.root
        theirs = launch.environment.get("MEMARK_DIR")
        if os.path.realpath(theirs) != os.path.realpath(ours) if theirs else variable("DIR"):
            message = tr("It may use another library than {path}.", path=ours)
            self._reconnect("warning", "other-library", setup, message)
        return self._check_version(setup, launch.program)

    def _check_version(self, setup: Setup | None, program: Sequence[str]) -> str | None:
        if program not in self._versions:
            self._versions[program] = self._version_of(program)
        if (version := self._versions[program]) not in (None, self.version):
            message = tr(
                "{program} is Memark {theirs}, and this is {ours}. Upgrade the older one.",
                program=program[0],
                theirs=version,
                ours=self.version,
            )
            self._find("warning", "other-version", setup, message)
        return version

    def _version_of(self, program: Sequence[str]) -> str | None:
        try:
            done = subprocess.run(
                [*program, "--version"],
                stdin=subprocess.DEVNULL,
                capture_output=True,
                env=_environment(program),
                timeout=HOOK_SECONDS,
            )
        except _FAILURES:
            return None
        name, _, version = mcp_process.last_line(done.stdout).partition(" ")
        return version if name == "memark" else None

    def _reconnect(self, severity: Severity, code: str, setup: Setup, message: str) -> None:
        self._find(severity, code, setup, message, f"memark connect {setup.id}")

    def _find(
        self,
        severity: Severity,
        code: str,
        setup: Setup | None,
        message: str,
        command: str | None = None,
    ) -> None:
        finding = Diagnosis(severity, code, setup.id if setup else None, message, command)
        if finding not in self.findings:
            self.findings.append(finding)


def _environment(program: Sequence[str]) -> dict[str, str]:
    """A host that is started from the desktop has neither the shell's variables nor its PATH.

    Whoever wrote a bare command by hand starts the host from a shell.
    """
    environment = {name: value for name, value in os.environ.items() if name not in _LOCATING}
    if os.name != "nt" and os.path.isabs(program[0]):
        environment["PATH"] = os.defpath
    return environment


def _through_shell(setup: Setup, command: str) -> Sequence[str]:
    if os.name != "nt":
        return ["/bin/sh", "-c", command]
    if setup.windows_shell == "cmd":
        return f'cmd /s /c "{command}"'
    if setup.windows_shell == "bash" and (bash := shutil.which("bash")):
        return [bash, "-c", command]
    return ["powershell", "-NoProfile", "-NonInteractive", "-Command", command]
