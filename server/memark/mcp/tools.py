"""The tools. Each method's docstring is the description that a model reads."""

from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import ToolAnnotations
from pydantic import Field

from memark.api.agent import tools as work
from memark.api.agent.tools import OLD_DAYS, Scope
from memark.mcp.dispatch import Dispatcher
from memark.text.memory import MAX_BODY_CHARS, MAX_TAG_CHARS, MAX_TAGS, MAX_TITLE_CHARS
from memark.text.triggers.changes import GuardChoice, TriggerChanges
from memark.text.types import Guard, Strength

Title = Annotated[str, Field(max_length=MAX_TITLE_CHARS)]
Text = Annotated[str, Field(max_length=MAX_BODY_CHARS)]
Tags = Annotated[list[Annotated[str, Field(max_length=MAX_TAG_CHARS)]], Field(max_length=MAX_TAGS)]
Points = Annotated[list[Text], Field(max_length=20)]
Paths = Annotated[
    list[str] | None,
    Field(description='Files that it is about, as .gitignore globs from the project root: "db/**"'),
]
Commands = Annotated[
    list[str] | None,
    Field(description='Commands that it is about, as a program and key words: "git push --force"'),
]
Errors = Annotated[
    list[str] | None,
    Field(description="Error text that it explains, quoted exactly, with * for what varies"),
]
Cites = Annotated[
    list[str] | None,
    Field(
        description='Code that it describes, as "path#symbol" or "path". It is flagged when that changes'
    ),
]
Expires = Annotated[
    Title | None,
    Field(description='Only if it is temporary: a date (YYYY-MM-DD), a span ("30d"), or "never"'),
]
Reason = Annotated[
    Text | None, Field(description="One line for the user's review: what led you to propose it")
]
_GUARD = (
    "Only if the user forbade those commands or file changes (deny), or wants to be asked (ask)"
)


def register(server: MCPServer, dispatcher: Dispatcher) -> None:
    tools = _Tools(dispatcher)
    reads = ToolAnnotations(read_only_hint=True, open_world_hint=False)
    adds = ToolAnnotations(read_only_hint=False, destructive_hint=False, open_world_hint=False)
    replaces = ToolAnnotations(
        read_only_hint=False, destructive_hint=True, idempotent_hint=True, open_world_hint=False
    )
    for tool, title, annotations in (
        (tools.memory_context, "Load memory", reads),
        (tools.memory_search, "Search memory", reads),
        (tools.memory_read, "Read a memory", reads),
        (tools.memory_write, "Propose a memory", adds),
        (tools.memory_revise, "Propose a revision", adds),
        (tools.memory_log, "Write to the log", adds),
        (tools.memory_reflect, "Write the day's reflection", replaces),
        (tools.memory_consolidate, "Consolidate a conversation", adds),
        (tools.memory_maintain, "Summarise old logs", adds),
    ):
        server.add_tool(
            tool,
            title=title,
            description=" ".join((tool.__doc__ or "").split()),
            annotations=annotations,
            structured_output=False,
        )


class _Tools:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._serve = dispatcher.serve

    async def memory_context(self, ctx: Context, seen: Title | int | None = None) -> str:
        """Get the user's memories for this project, if this conversation has none yet. Later, pass
        the last marker that you saw as `seen`, to get only what has changed."""
        return await self._serve(ctx, "memory_context", lambda caller: work.context(caller, seen))

    async def memory_search(self, ctx: Context, query: Text, limit: int | None = None) -> str:
        """Search the user's memories and this project's logs by keywords. Returns ids, titles and
        snippets, best match first. `limit` is 5 by default, and 20 at most."""
        return await self._serve(
            ctx, "memory_search", lambda caller: work.search(caller, query, limit)
        )

    async def memory_read(self, ctx: Context, id: Title) -> str:
        """Read one memory in full, by its id. The id "project" returns this project's whole notes
        file, and "global" returns the notes file for all projects."""
        return await self._serve(ctx, "memory_read", lambda caller: work.read(caller, id))

    async def memory_write(
        self,
        ctx: Context,
        title: Annotated[Title, Field(description="The conclusion, in one line")],
        body: Annotated[Text, Field(description="The details: exact values, and the reason")],
        tags: Tags | None = None,
        scope: Annotated[
            Scope | None, Field(description="This project (the default), or all projects")
        ] = None,
        strength: Annotated[
            Strength | None, Field(description="If omitted, it is inferred from the text")
        ] = None,
        paths: Paths = None,
        commands: Commands = None,
        errors: Errors = None,
        guard: Annotated[Guard | None, Field(description=_GUARD)] = None,
        expires: Expires = None,
        reason: Reason = None,
        cites: Cites = None,
    ) -> str:
        """Propose a lasting memory: something the user asked you to remember, or stated. It takes
        effect when the user accepts it. Never include secrets.
        If it matters only for certain files, commands or errors, give `paths`, `commands` or `errors`,
        so that it arrives at that moment."""
        triggers = TriggerChanges(paths, commands, errors, guard)
        return await self._serve(
            ctx,
            "memory_write",
            lambda caller: work.write(
                caller, title, body, tags or (), scope, strength, triggers, expires, reason, cites
            ),
        )

    async def memory_revise(
        self,
        ctx: Context,
        id: Title,
        body: Annotated[str, Field(max_length=5 * MAX_BODY_CHARS)] | None = None,
        title: Title | None = None,
        tags: Tags | None = None,
        paths: Paths = None,
        commands: Commands = None,
        errors: Errors = None,
        guard: Annotated[GuardChoice | None, Field(description=_GUARD)] = None,
        expires: Expires = None,
        reason: Reason = None,
        cites: Cites = None,
    ) -> str:
        """Propose a change to a memory's text or triggers, for the user to review. Omitted fields stay.
        A list of triggers replaces the old one, and [] removes it.
        With the id "project" or "global", `body` is that whole notes file: read it first, as
        what you leave out is removed."""
        triggers = TriggerChanges(paths, commands, errors, guard)
        if not body and (triggers.given or expires or cites):
            body = None  # some models fill in every argument; by itself, "" empties the body
        return await self._serve(
            ctx,
            "memory_revise",
            lambda caller: work.revise(
                caller, id, body, title, tags or (), triggers, expires, reason, cites
            ),
        )

    async def memory_log(self, ctx: Context, note: Text) -> str:
        """Add a line to this project's log for today: what was done, found or left open. It needs
        no review, and later sessions find it only by searching."""
        return await self._serve(ctx, "memory_log", lambda caller: work.log(caller, note))

    async def memory_reflect(
        self,
        ctx: Context,
        text: Text | None = None,
        day: Annotated[Title | None, Field(description="YYYY-MM-DD; today by default")] = None,
    ) -> str:
        """Set this project's reflection for a day, replacing any earlier one. Without `text`, get
        that day's log and current reflection instead."""
        return await self._serve(
            ctx, "memory_reflect", lambda caller: work.reflect(caller, text, day)
        )

    async def memory_consolidate(
        self,
        ctx: Context,
        log: Points | None = None,
        project: Points | None = None,
        user: Points | None = None,
    ) -> str:
        """Save the results of a conversation, as lists of one-sentence points. `log` is added to
        today's log. `project` (memories for this project) and `user` (memories for all projects)
        wait for the user's review."""
        return await self._serve(
            ctx,
            "memory_consolidate",
            lambda caller: work.consolidate(caller, log or (), project or (), user or ()),
        )

    async def memory_maintain(
        self,
        ctx: Context,
        summary: Text | None = None,
        digest: Title | None = None,
        days: Annotated[int | None, Field(description=f"{OLD_DAYS} by default")] = None,
    ) -> str:
        """Summarise old logs in two calls. Without `summary`, it returns this project's logs that
        are older than `days`, and a digest. Then call it with your summary and that digest. The
        logs are archived when the user accepts the summary."""
        return await self._serve(
            ctx, "memory_maintain", lambda caller: work.maintain(caller, summary, digest, days)
        )
