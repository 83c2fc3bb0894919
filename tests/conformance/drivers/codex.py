"""Codex offers its tools in one of three ways, which the model's name decides."""

import json
import shlex

from tests.conformance.apis import Call, Reply
from tests.conformance.drivers.base import KEY, MODEL_URL, Driver
from tests.conformance.steps import Mcp, Subagent

_CONFIG = f"""\
model_provider = "scripted"

[model_providers.scripted]
name = "Scripted"
base_url = "{MODEL_URL}/v1"
wire_api = "responses"
env_key = "SCRIPTED_KEY"
"""


class Codex(Driver):
    """With its default model, which calls tools from JavaScript: code mode."""

    host = "codex"
    package = "@openai/codex"
    features = frozenset({"subagent-rules"})
    model = None

    def configure(self):
        self.save(".codex/config.toml", _CONFIG)

    def environment(self):
        return {"SCRIPTED_KEY": KEY}

    def command(self, prompt, resume):
        program = ["node", self.packages / self.package / "bin/codex.js", "exec"]
        # The first stands in for the user's /hooks. Codex's own sandbox is not needed within ours.
        options = ["--dangerously-bypass-hook-trust", "--sandbox", "danger-full-access"]
        options += ["--skip-git-repo-check", *(["--model", self.model] if self.model else [])]
        return [*program, *options, *["resume", "--last"] * resume, prompt]

    def play(self, step, request):
        request = yield Reply([self.call(step)])
        if isinstance(step, Subagent):
            request = yield Reply([Call("wait_agent", {"timeout_ms": 120_000}, "collaboration")])
        return request

    def read(self, path):
        return self.run(f"cat {shlex.quote(path)}")

    def write(self, path, text):
        lines = "".join(f"+{line}\n" for line in text.splitlines())
        return self._tool(
            "apply_patch", f"*** Begin Patch\n*** Add File: {path}\n{lines}*** End Patch\n"
        )

    def run(self, command):
        return self._tool("exec_command", {"cmd": command, "yield_time_ms": 30_000})

    def mcp(self, tool, arguments):
        return self._tool(f"mcp__memark__{tool}", arguments)

    def subagent(self, task):
        return Call(
            "spawn_agent",
            {"task_name": "helper", "message": task, "fork_turns": "none"},
            "collaboration",
        )

    def _tool(self, name, arguments):
        return Call("exec", f"text(await tools.{name}({json.dumps(arguments)}))", "functions")


class CodexWithToolSearch(Codex):
    """With an older model of its own, which calls tools directly and has a search for more."""

    model = "gpt-5.5"

    def play(self, step, request):
        if isinstance(step, Mcp) and f"mcp__memark.{step.tool}" not in request.tools:
            request = yield Reply([Call("tool_search", {"query": step.tool})])
        return (yield from super().play(step, request))

    def mcp(self, tool, arguments):
        return Call(tool, arguments, "mcp__memark")

    def _tool(self, name, arguments):
        return Call(name, arguments)


class CodexWithOtherModel(CodexWithToolSearch):
    """With a model that it does not know, to which it lists every tool."""

    model = "scripted"
