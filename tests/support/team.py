"""A repository with team memory: a teammate's clone, and the user's clone of it."""

import json

from tests.support.world import record

PNPM = record(1, "## Install with pnpm\n\nThe lock file is pnpm's.")
GUARD = record(
    2,
    "## Never force a push\n\nIt loses commits.",
    when={"commands": ["git push --force"]},
    guard="deny",
)


class Team:
    """`upstream` is the remote, where a teammate commits. The world's project is a clone of it."""

    def __init__(self, world, *options, **files):
        self.world = world
        self.upstream = world.project.with_name("upstream")
        self.upstream.mkdir()
        world.git("init", "-qb", "main", *options, cwd=self.upstream)
        self.merge(**files)

    def clone(self, *options, to=None):
        self.world.git("clone", "-q", *options, self.upstream.as_uri(), to or self.world.project)
        return self

    def merge(self, author="Teammate", **files):
        """Commit files in the remote. A name stands for `.memark/NAME.md`, and None deletes it."""
        self.write(self.upstream, **files)
        self.commit(self.upstream, author)

    def write(self, root, **files):
        (root / ".memark").mkdir(exist_ok=True)
        for name, text in files.items():
            path = root / ".memark" / f"{name}.md"
            if text is None:
                path.unlink()
            else:
                path.write_bytes(text if isinstance(text, bytes) else text.encode())

    def commit(self, root, author="Teammate"):
        self.world.git("add", "-A", cwd=root)
        who = f"--author={author} <team@example.invalid>"
        self.world.git("commit", "-qm", "Change", "--allow-empty", who, cwd=root)

    def trust(self, **arguments):
        self.world.op("team.trust", apply=True, **arguments)
        return self

    def sent(self):
        return self.world.op("inject", all=True)["text"]

    def hook(self, event, session="one", **fields):
        """The text for the model, and the notice for the user."""
        output = self._answer(event, session, None, fields)
        context = output.get("hookSpecificOutput", {}).get("additionalContext", "")
        return context, output.get("systemMessage", "")

    def decision(self, command, cwd=None):
        """What a guard decides about a command, in a session of that folder."""
        call = {"tool_name": "Bash", "tool_input": {"command": command}}
        output = self._answer("PreToolUse", "elsewhere" if cwd else "one", cwd, call)
        return output.get("hookSpecificOutput", {}).get("permissionDecision")

    def _answer(self, event, session, cwd, fields):
        cwd = str(cwd or self.world.project)
        payload = {"hook_event_name": event, "session_id": session, "cwd": cwd, **fields}
        done = self.world.run("hook", "claude-code", input=json.dumps(payload))
        assert not done.stderr
        return json.loads(done.stdout or "{}")
