"""What Memark needs to know about a host. The defaults are the conventions that most hosts share.

The hook imports this package on every call, so nothing here may be slow to import.
"""

import os
from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal

from memark.hosts.events import Event, EventKind, Payload, Subscription, bad_payload
from memark.messages import tr
from memark.text.types import Guard
from memark.tuples import NamedTuple

if TYPE_CHECKING:
    from memark.hosts.registry import HostId, ImportKind

MAX_ID_CHARS = 200
"""The longest session id that Memark accepts from a host."""
MAX_PROMPT_CHARS = 4000
HOOK_SECONDS = 30
"""How long a host is told to wait for the hook, which gives up by itself much earlier."""
SERVER_NAME = "memark"

LOADED_BYTES = 32 * 1024
"""Codex reads no more of its instruction files than this."""

_COMMON_EVENTS: Mapping[str, EventKind] = {
    "sessionstart": "start",
    "userpromptsubmit": "prompt",
    "subagentstart": "subagent",
    "precompact": "compaction",
    "postcompact": "compaction",
    "pretooluse": "before-tool",
    "posttooluse": "after-tool",
    "posttoolusefailure": "after-tool",
}
"""The hook understands these from any host, also where the user subscribed to them by hand."""

Unit = Literal["utf-16", "utf-8"]
Shell = Literal["bash", "powershell"]
OffSwitch = tuple[str, str, Callable[[Any], bool]]
"""A config file, the dotted name of a setting in it, and a test for a value that blocks Memark."""


class HostLimits(NamedTuple):
    """How much text a host takes from a hook, and which files it needs no copy of."""

    host: str | None = None
    cap: int | None = None
    unit: Unit = "utf-16"
    """What `cap` counts: characters as JavaScript counts them, or bytes."""
    own_files: tuple[str, ...] = ()
    """Files that the host loads by itself."""
    tool_hooks: bool = False
    """Whether a memory with triggers can wait for the tool call that it is about."""


class Host:
    """A program that runs agents. Paths come from methods, since they depend on the environment."""

    id: "HostId"
    name: str
    program: str
    """The command that starts the host."""

    # Its folders and instruction files

    folder: str
    """The name of its folder in the user's home folder and in projects."""
    home_variable: str | None = None
    """The environment variable that names its folder for the user's config."""
    nested_files: Sequence[str] = ()
    """Instruction files, and folders of them, that apply to whichever folder holds them."""
    project_files: Sequence[str] = ()
    """Instruction files, and folders of them, relative to a project's root."""
    file_pattern: str | None = None
    """A regular expression for the end of its instruction files' paths, which Memark checks."""
    markdown_endings: Sequence[str] = ()
    """The endings other than `.md` of its instruction files, which are Markdown all the same."""
    import_kind: "ImportKind" = "markdown"
    """What an import calls the files for which `owns_file` is true."""
    globs_key: str | None = None
    """The key in a rule's front matter that limits it to certain files."""
    optional_rule_ending: str | None = None
    """The ending of rule files that it does not load by itself if their front matter has no globs."""
    path_rules: tuple[str, str]
    """If `memark team export` writes its path rules, their folder and the end of their names."""
    loads_rules_of: Sequence["HostId"] = ()
    """The other hosts whose path rules it loads too."""

    def path_rule_header(self, globs: Sequence[str]) -> str:
        """The lines of front matter that limit one of its `path_rules` to these globs."""
        raise NotImplementedError

    def home(self) -> str:
        """Return the folder of the user's config, which applies to all projects."""
        return os.environ.get(self.home_variable or "") or self.default_home()

    def default_home(self) -> str:
        return in_home(self.folder)

    def traces(self) -> list[str]:
        """List files and folders whose presence shows that the host is used on this machine."""
        return [self.home()]

    def user_files(self) -> list[str]:
        """List glob patterns, relative to `home`, for the instructions and memory kept there."""
        return []

    def owns_file(self, parts: Sequence[str]) -> bool:
        """Whether a path, given as its parts in lower case, is in this host's own format."""
        return False

    def projects_of(self, path: str) -> list[str] | None:
        """List the projects that a path in `home` may be about. None if it is about no project."""
        return None

    def loaded_files(self, folders: list[str]) -> list[str]:
        """List the files that the host loads by itself in every session, and its exported path rules.

        `folders` runs from the working folder up to the project's root. Leave out a file that is
        not certain to be loaded: it is better to send a memory twice than never.
        """
        return []

    # What its hooks take and give

    cap: int | None = None
    """The most text that the host takes from one hook call, in `cap_unit`."""
    cap_unit: Unit = "utf-16"
    subscriptions: Sequence[Subscription]
    takes_context_on: Sequence[EventKind] = (
        "start",
        "resume",
        "prompt",
        "subagent",
        "before-tool",
        "after-tool",
    )
    can_ask = True
    """Whether the host asks the user about a call if the hook says so, and refuses it if it cannot."""
    relies_on_tool_hooks = True
    """Whether text from a tool hook is so sure to arrive that a snapshot can leave it out."""
    fails_closed = False
    """Whether the host refuses a tool call if the hook's command fails."""
    shows_notices = True
    """Whether the hook can show the user a line that the model does not get."""
    hook_variable: str | None = None
    """An environment variable that it sets for hooks, and by which the hook recognises it."""
    runs_hooks_of: Sequence[str] = ()
    """The ids of other hosts whose configured hooks this host runs too."""
    removal_markers: Sequence[bytes] = ()
    """What its transcript records when messages are removed, if no event says so reliably."""
    marks_subagent_prompts = True
    """Whether a subagent's prompt can be told from the user's by its payload."""
    marks_subagent_calls = True
    """The same for its tool calls. Otherwise, all calls between its start and its end count as its."""

    @property
    def takes_updates(self) -> bool:
        return "prompt" in self.takes_context_on

    def subscribes_to(self, kind: EventKind) -> bool:
        return any(event.kind == kind for event in self.subscriptions)

    def limits(self, cwd: str | None = None, root: str | None = None) -> HostLimits:
        """Describe a session in `cwd`, whose project is at `root` or else at the nearest `.git`."""
        files = self.loaded_files(_folders_up(cwd, root) if cwd else [])
        with_targets = dict.fromkeys([*files, *_real_paths(files)])
        return HostLimits(self.id, self.cap, self.cap_unit, tuple(with_targets))

    def recognises(self, payload: Payload) -> bool:
        """Whether the payload looks like one of this host's. See `registry.caller`."""
        return True

    def read_event(self, payload: Payload) -> Event | None:
        """Return None for an event that Memark does not handle. Raises `bad-payload`."""
        name = self.event_name(payload)
        if name is None:
            raise bad_payload(tr("it names no event"))
        kind, subagent = self.event_kind(name, payload), payload.text("agent_id")
        if subagent and kind in ("start", "compaction"):
            kind = "subagent-end"
        if kind is None or (subagent and kind in ("resume", "prompt", "compaction-check")):
            return None
        session = self.session_id(payload)
        if session and len(session) > MAX_ID_CHARS:
            cause = tr("its session id has more than {limit} characters", limit=MAX_ID_CHARS)
            raise bad_payload(cause)
        return Event(
            name=name,
            kind=kind,
            session=session,
            cwd=self.working_folder(payload),
            prompt=(payload.text("prompt") or "")[:MAX_PROMPT_CHARS],
            title=payload.text("session_title"),
            transcript=payload.text("transcript_path"),
            subagent=subagent,
            is_clear=payload.fields.get("source") == "clear",
            payload=payload,
        )

    def event_name(self, payload: Payload) -> str | None:
        return payload.text("hook_event_name", "hookEventName")

    def event_kind(self, name: str, payload: Payload) -> EventKind | None:
        own = {event.name.lower(): event.kind for event in self.subscriptions}
        kind = own.get(name.lower()) or _COMMON_EVENTS.get(name.lower())
        return "resume" if kind == "start" and payload.fields.get("source") == "resume" else kind

    def session_id(self, payload: Payload) -> str | None:
        return payload.text("conversation_id", "session_id", "sessionId")

    def working_folder(self, payload: Payload) -> str | None:
        return payload.text("cwd")

    def reply(self, event: Event, context: str, notice: str) -> dict[str, object]:
        """Build the hook's output. `context` is for the model, and `notice` is for the user."""
        output: dict[str, object] = {}
        if context:
            output["hookSpecificOutput"] = {
                "hookEventName": event.name,
                "additionalContext": context,
            }
        if notice:
            output["systemMessage"] = notice
        return output

    def stop(
        self, event: Event, guard: Guard, reason: str, context: str, notice: str
    ) -> dict[str, object]:
        """Like `reply`, for a tool call that a guard stops. Memark never answers `allow`."""
        specific = {"hookEventName": event.name, **self.decision(guard, reason, context)}
        return {**Host.reply(self, event, "", notice), "hookSpecificOutput": specific}

    def decision(self, guard: Guard, reason: str, context: str) -> dict[str, object]:
        return {
            "permissionDecision": guard if self.can_ask else "deny",
            "permissionDecisionReason": reason,
            **({"additionalContext": context} if context else {}),
        }

    def notice_line(self, notice: str) -> dict[str, object] | None:
        """For a host that takes no notice in a reply, the line of JSON that is printed before it."""
        return None

    def sample_payload(self, event: str, session: str, cwd: str | None) -> dict[str, object]:
        """Build a payload like the host's own, with which `memark doctor` tries a hook."""
        return {"hook_event_name": event, "source": "startup", "session_id": session, "cwd": cwd}

    def context_in(self, output: Mapping[str, Any]) -> str:
        """Read a hook's output as the host does, and return what its model would get."""
        match output:
            case {"hookSpecificOutput": {"additionalContext": str(context)}}:
                return context
        return ""

    # Its config files

    groups_hooks = True
    """Whether an event lists groups, each with a matcher and `hooks`, or the hooks themselves."""
    hooks_version: int | None = None
    """The `version` that the hooks file must state."""
    plugin: str | None = None
    """For a host without hooks, the source of the plugin that is installed as `hooks_file`."""
    servers_key = "mcpServers"
    server_variables_key = "env"
    allows_trailing_commas = False
    windows_shell: Shell = "powershell"
    """The shell that runs a hook's command on Windows."""
    bash_variable: str | None = None
    """The environment variable that tells it where `bash` is on Windows."""

    def hooks_file(self) -> str:
        raise NotImplementedError

    def servers_file(self) -> str:
        raise NotImplementedError

    def hook_entry(self, command: str) -> dict[str, object]:
        return {"type": "command", "timeout": HOOK_SECONDS, "command": command}

    def server_entry(self, command: Sequence[str]) -> dict[str, object]:
        return {"command": command[0], "args": list(command[1:])}

    def server_command(self, entry: Mapping[str, Any]) -> list[object]:
        """Return the command line in an MCP server's entry. The inverse of `server_entry`."""
        arguments = entry.get("args")
        return [entry.get("command"), *arguments] if isinstance(arguments, list) else []

    def server_settings(self) -> dict[str, object]:
        """Return top-level settings of `servers_file` that the server needs.

        A user's own value stays. Memark knows its own by the value, which should be an unusual one.
        """
        return {}

    def off_switches(self) -> list[OffSwitch]:
        """List the settings with which the user can keep the host from using Memark."""
        entry = f"{self.servers_key}.{SERVER_NAME}"
        return [
            (self.servers_file(), f"{entry}.enabled", lambda value: value is False),
            (self.servers_file(), f"{entry}.disabled", lambda value: value is True),
        ]

    def extension_note(self) -> str | None:
        """If an extension of Memark's provides the MCP server here, return a line that says so."""
        return None

    def approval_note(self) -> str | None:
        """If the user must approve new hooks in the host, return a line that says how."""
        return None

    # What its MCP client tells the server

    client_name: str
    """How its MCP client's name starts, in lower case."""
    session_variable: str | None = None
    """The environment variable that tells the server the session's id."""
    server_outlives_clear = False
    """Whether the server keeps running, with the old session id, when the user clears the chat."""
    starts_server_in_project = True

    def session_in(self, meta: Mapping[str, object]) -> object:
        """Return the session id in the `_meta` of an MCP request, if the host puts it there."""
        return None

    def workspace_folders(self) -> list[str]:
        """List the open folders, if the host names them in the server's environment."""
        return []


def in_home(*parts: str) -> str:
    return os.path.join(os.path.expanduser("~"), *parts)


def read_start(path: str, limit: int = LOADED_BYTES) -> bytes:
    """Read as much of a file as every host loads, or nothing if the file cannot be read."""
    try:
        with open(path, "rb") as file:
            return file.read(limit)
    except OSError:
        return b""


def _real_paths(files: list[str]) -> list[str]:
    """Resolve each folder only once, since one may hold hundreds of exported rules."""
    folders = {folder: os.path.realpath(folder) for folder in set(map(os.path.dirname, files))}
    paths = (os.path.join(folders[folder], name) for folder, name in map(os.path.split, files))
    return [os.path.realpath(path) if os.path.islink(path) else path for path in paths]


def _folders_up(cwd: str, root: str | None) -> list[str]:
    """List the folders from `cwd` up to its project's root. Outside a project, only `cwd`."""
    folders = [os.path.abspath(cwd)]
    while folders[-1] != root and not os.path.exists(os.path.join(folders[-1], ".git")):
        if (parent := os.path.dirname(folders[-1])) == folders[-1]:
            return folders[:1]
        folders.append(parent)
    return folders
