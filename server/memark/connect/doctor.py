"""`memark doctor`: trying what is installed in each host, and reporting what is wrong."""

import os
from collections.abc import Sequence
from typing import Literal

from attrs import frozen

from memark.connect import trial
from memark.connect.command import Launch
from memark.connect.hook_entries import Hook
from memark.connect.installation import Installation
from memark.connect.status import DOCTOR, HostStatus, status
from memark.hosts.base import Host
from memark.hosts.registry import HostId, all_hosts
from memark.library.library import Library
from memark.library.memories.overview import team_state
from memark.messages import tr
from memark.sessions import database
from memark.store import programs, projects
from memark.store.environment import variable
from memark.store.error_log import Logged

RECENT_ERRORS = 10

Severity = Literal["error", "warning", "info"]


@frozen
class Diagnosis:
    severity: Severity
    code: str
    host: HostId | None
    message: str
    command: str | None = None
    """The command that fixes the problem, or shows more about it."""
    path: str | None = None
    """The library file that has the problem."""


@frozen
class Trial:
    id: HostId
    name: str
    context: str | None
    """What a new session in this folder would be given. None if no hook ran."""
    tools: list[str]
    """The tools that the MCP server offered."""
    version: str | None
    last_hook: str | None
    last_tool: str | None


@frozen
class Examination:
    ok: bool
    """True if no finding is an error."""
    version: str
    library: str
    hosts: list[Trial]
    findings: list[Diagnosis]
    errors: list[Logged]
    """The newest entries of the error log."""


def doctor(library: Library, host: HostId | None = None) -> Examination:
    """Run each connected host's hooks and MCP server, and report what a model would get."""
    examiner = _Examiner(library)
    chosen = [candidate for candidate in all_hosts() if host in (None, candidate.id)]
    connected = list(filter(None, map(examiner.examine, chosen)))
    examiner.examine_library(anything_connected=bool(connected))
    return Examination(
        all(finding.severity != "error" for finding in examiner.findings),
        examiner.version,
        library.layout.root,
        connected,
        examiner.findings,
        library.layout.errors.recent()[:RECENT_ERRORS],
    )


class _Examiner:
    def __init__(self, library: Library) -> None:
        from importlib import metadata  # slow to import, and every command imports this module

        self.version = metadata.version("memark")
        self.findings: list[Diagnosis] = []
        self._library = library
        self._versions: dict[Sequence[str], str | None] = {}

    def examine(self, host: Host) -> Trial | None:
        state = status(self._library.layout, host)
        if state.problem:
            self._report("error", "broken-config", host, state.problem)
            return None
        installation = Installation(host)
        hooks, server = installation.hooks.installed(), installation.server.installed()
        if not hooks and not server:
            if state.installed:
                self._advise_connect(
                    "info", "not-connected", host, tr("The agent is not connected.")
                )
            return None
        self._check_completeness(host, state)
        if events := installation.newer_events():
            message = tr(
                "Memark has newer hooks for this agent: {events}.", events=", ".join(events)
            )
            self._advise_connect("info", "newer-hooks", host, message)
        for message in installation.blocking_settings():
            self._report("error", "switched-off", host, message)
        context = self._try_hooks(host, hooks)
        tools = self._try_server(host, server) if server else []
        launches = [*(hook.launch for hook in hooks), *filter(None, [server])]
        versions = [self._check_install(host, launch) for launch in launches]
        return Trial(
            host.id, host.name, context, tools, versions[0], state.last_hook, state.last_tool
        )

    def examine_library(self, *, anything_connected: bool) -> None:
        settings = self._library.settings()
        if not anything_connected:
            message = tr("No agent is connected.")
            self._report("warning", "not-connected", None, message, "memark connect")
        elif settings.paused:
            message = tr("Memory is paused.")
            self._report("warning", "paused", None, message, "memark session resume --all")
        elif settings.session_default in ("ask", "none"):
            message = tr("New sessions load no memory.")
            self._report("warning", "nothing-loaded", None, message, "memark session default all")
        layout = self._library.layout
        if os.path.isdir(layout.state) and (error := database.write_error(layout)):
            self._report("warning", "cannot-write", None, error.message)
        project = self._library.project()
        if project and (old := projects.probable_origin(layout, project)):
            message = tr("This folder may be the project {name} after a move.", name=old.name)
            command = f"memark projects link {project.key} {old.key}"
            self._report("warning", "project-moved", None, message, command)
        if team_state(self._library) == "untrusted":
            message = tr("This repository has team memory, which is not used until you trust it.")
            self._report("info", "untrusted-team", None, message, "memark team trust")
        for path in map(layout.absolute, self._library.index.conflicted_files()):
            message = tr("{path} has a problem.", path=path)
            self.findings.append(
                Diagnosis("warning", "conflict", None, message, "memark check", path)
            )
        if on_path := programs.find("memark"):
            self._check_version(None, (on_path,))

    def _check_completeness(self, host: Host, state: HostStatus) -> None:
        if not state.connected:
            message = tr("The MCP server is missing.") if state.hooks else tr("A hook is missing.")
            self._advise_connect("error", "incomplete", host, message)
        elif state.last_hook is None:
            message = host.approval_note() or tr(
                "The agent has not called the hook yet. Start a new conversation in it."
            )
            self._report("info", "never-called", host, message)

    def _try_hooks(self, host: Host, hooks: list[Hook]) -> str | None:
        """Run the hooks as one session, and return what the model would get at its start."""
        session, context = f"{DOCTOR}-{os.urandom(8).hex()}", None
        kinds = {event.name: event.kind for event in host.subscriptions}
        starts = [hook for hook in hooks if kinds.get(hook.event) in ("start", "resume")]
        prompts = [hook for hook in hooks if kinds.get(hook.event) == "prompt"]
        opening = starts if "start" in host.takes_context_on else prompts
        try:
            for hook in sorted(hooks, key=lambda hook: hook not in starts):
                text = trial.run_hook(host, hook, session, self._library.cwd)
                if context is None and hook in opening:
                    context = text
        except trial.FAILURES as error:
            cause = str(error).rstrip(".")
            message = tr("The {event} hook fails: {cause}.", event=hook.event, cause=cause)
            self._advise_connect("error", "hook-failed", host, message)
        return context

    def _try_server(self, host: Host, server: Launch) -> list[str]:
        try:
            return trial.run_server(server, self._library.cwd)
        except trial.FAILURES as error:
            message = tr("The MCP server fails: {cause}.", cause=str(error).rstrip("."))
            self._advise_connect("error", "server-failed", host, message)
            return []

    def _check_install(self, host: Host, launch: Launch) -> str | None:
        ours = self._library.layout.root
        theirs = launch.environment.get("MEMARK_DIR")
        if os.path.realpath(theirs) != os.path.realpath(ours) if theirs else variable("DIR"):
            message = tr("The agent may use a different library from {path}.", path=ours)
            self._advise_connect("warning", "other-library", host, message)
        return self._check_version(host, launch.program)

    def _check_version(self, host: Host | None, program: Sequence[str]) -> str | None:
        if program not in self._versions:
            self._versions[program] = trial.version_of(program)
        if (version := self._versions[program]) not in (None, self.version):
            message = tr(
                "{program} is Memark {theirs}, and this is {ours}. Upgrade the older one.",
                program=program[0],
                theirs=version,
                ours=self.version,
            )
            self._report("warning", "other-version", host, message)
        return version

    def _advise_connect(self, severity: Severity, code: str, host: Host, message: str) -> None:
        self._report(severity, code, host, message, f"memark connect {host.id}")

    def _report(
        self,
        severity: Severity,
        code: str,
        host: Host | None,
        message: str,
        command: str | None = None,
    ) -> None:
        finding = Diagnosis(severity, code, host.id if host else None, message, command)
        if finding not in self.findings:
            self.findings.append(finding)
