"""The tools. Each method's docstring is the description that a model reads."""

from typing import Annotated

from mcp.server import MCPServer
from mcp.server.mcpserver import Context
from mcp.types import ToolAnnotations
from pydantic import Field

from memark.hosts.registry import host_limits
from memark.injection.delivery import Request, deliver
from memark.library.agent import notes as model_notes
from memark.library.agent import reads as model_reads
from memark.library.agent import writes
from memark.library.agent.notes import Scope
from memark.library.memories import daily_logs
from memark.mcp import replies
from memark.mcp.dispatch import Caller, Dispatcher
from memark.messages import MemarkError, tr
from memark.sessions.store import open_sessions
from memark.text.memory import MAX_BODY_CHARS, MAX_TAG_CHARS, MAX_TAGS, MAX_TITLE_CHARS
from memark.text.types import Strength

Title = Annotated[str, Field(max_length=MAX_TITLE_CHARS)]
Text = Annotated[str, Field(max_length=MAX_BODY_CHARS)]
Tags = Annotated[list[Annotated[str, Field(max_length=MAX_TAG_CHARS)]], Field(max_length=MAX_TAGS)]
Points = Annotated[list[Text], Field(max_length=20)]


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
        self._dispatcher = dispatcher
        self._versions: dict[str, str] = {}
        """The version that the model last read, of each memory and each notes file."""

    async def memory_context(self, ctx: Context, seen: Title | int | None = None) -> str:
        """Get the user's memories for this project, if this conversation has none yet. Later, pass
        the last marker that you saw as `seen`, to get only what has changed."""

        def work(caller: Caller) -> str:
            library, project = caller.library, caller.library.project()
            key, root = (project.key, project.root) if project else (None, None)
            host = caller.host
            host_id = host.id if host else None
            with open_sessions(library.layout) as sessions:
                session = sessions.record(
                    caller.reader(sessions).id, host=host_id, cwd=library.cwd, project=key
                )
                limits = host_limits(host_id, library.cwd, root)
                marker = str(seen) if seen else None
                request = Request(session.id, key, limits, fresh=not marker, seen=marker)
                # The caller may be a subagent, and must not use up its parent's next update.
                hooked = bool(session.title and host and host.takes_updates)
                return replies.context(
                    deliver(library.index, sessions, library.settings(), request, preview=hooked)
                )

        return await self._dispatcher.serve(ctx, "memory_context", work)

    async def memory_search(self, ctx: Context, query: Text, limit: int | None = None) -> str:
        """Search the user's memories and this project's logs by keywords. Returns ids, titles and
        snippets, best match first. `limit` is 5 by default, and 20 at most."""
        most = 5 if limit is None else limit
        return await self._dispatcher.serve(
            ctx,
            "memory_search",
            lambda caller: replies.hits(model_reads.find(caller.library, query, most)),
        )

    async def memory_read(self, ctx: Context, id: Title) -> str:
        """Read one memory in full, by its id. The id "project" returns this project's whole notes
        file, and "global" returns the notes file for all projects."""

        def work(caller: Caller) -> str:
            if scope := _scope(id):
                notes = model_notes.notes(caller.library, scope)
                self._versions[scope] = notes.version
                return replies.notes(notes.for_model())
            reading = model_reads.read(caller.library, id)
            self._versions[reading.entry.id] = reading.entry.text_digest
            return replies.reading(reading)

        return await self._dispatcher.serve(ctx, "memory_read", work)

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
    ) -> str:
        """Propose a lasting memory: what the user asked you to remember, or a preference, fact or
        decision that they stated. It takes effect when the user accepts it. Never include secrets."""
        return await self._dispatcher.serve(
            ctx,
            "memory_write",
            lambda caller: replies.proposed(
                writes.write(
                    caller.library, caller.writer(), title, body, tags or (), scope, strength
                )
            ),
        )

    async def memory_revise(
        self,
        ctx: Context,
        id: Title,
        body: Annotated[str, Field(max_length=5 * MAX_BODY_CHARS)],
        title: Title | None = None,
        tags: Tags | None = None,
    ) -> str:
        """Propose a new body for a memory that is wrong or out of date. The user reviews a diff.
        With the id "project" or "global", `body` is that whole notes file: read it first, and
        send all of it, because anything that you leave out is removed."""

        def work(caller: Caller) -> str:
            library, writer = caller.library, caller.writer()
            if scope := _scope(id):
                version = self._versions.get(scope)
                return replies.proposed(writes.rewrite(library, writer, scope, body, version))
            target = model_reads.visible(library, id).id
            version = self._versions.get(target)
            return replies.proposed(
                writes.revise(library, writer, target, body, title, tags or (), version)
            )

        return await self._dispatcher.serve(ctx, "memory_revise", work)

    async def memory_log(self, ctx: Context, note: Text) -> str:
        """Add a line to this project's log for today: what was done, found or left open. It needs
        no review, and later sessions find it only by searching."""
        return await self._dispatcher.serve(
            ctx,
            "memory_log",
            lambda caller: replies.written(
                daily_logs.log(caller.library, note, caller.writer().author)
            ),
        )

    async def memory_reflect(
        self,
        ctx: Context,
        text: Text | None = None,
        day: Annotated[Title | None, Field(description="YYYY-MM-DD; today by default")] = None,
    ) -> str:
        """Set this project's reflection for a day, replacing any earlier one. Without `text`, get
        that day's log and current reflection instead."""

        def work(caller: Caller) -> str:
            if text is None:
                return replies.daily_log(model_reads.journal(caller.library, day))
            author = caller.writer().author
            return replies.written(daily_logs.reflect(caller.library, text, day, author))

        return await self._dispatcher.serve(ctx, "memory_reflect", work)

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
        return await self._dispatcher.serve(
            ctx,
            "memory_consolidate",
            lambda caller: replies.consolidated(
                writes.consolidate(
                    caller.library, caller.writer(), log or (), project or (), user or ()
                )
            ),
        )

    async def memory_maintain(
        self,
        ctx: Context,
        summary: Text | None = None,
        digest: Title | None = None,
        days: Annotated[int | None, Field(description=f"{daily_logs.OLD_DAYS} by default")] = None,
    ) -> str:
        """Summarise old logs in two calls. Without `summary`, it returns this project's logs that
        are older than `days`, and a digest. Then call it with your summary and that digest. The
        logs are archived when the user accepts the summary."""
        age = daily_logs.OLD_DAYS if days is None else days

        def work(caller: Caller) -> str:
            library, writer = caller.library, caller.writer()
            if summary is None:
                return replies.old_logs(daily_logs.old_logs(library, age, writer.author))
            if not digest:
                raise MemarkError(
                    "bad-request", tr("Call this without a summary first, to get the digest.")
                )
            return replies.written(writes.summarise(library, writer, summary, digest, age))

        return await self._dispatcher.serve(ctx, "memory_maintain", work)


def _scope(memory_id: str) -> Scope | None:
    scopes: dict[str, Scope] = {"project": "project", "global": "global"}
    return scopes.get(memory_id.strip().lower())
