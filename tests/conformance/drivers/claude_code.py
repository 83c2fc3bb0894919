from tests.conformance.apis import Call, Reply
from tests.conformance.drivers.base import KEY, MODEL_URL, PLATFORM, Driver
from tests.conformance.steps import Mcp


class ClaudeCode(Driver):
    host = "claude-code"
    package = "@anthropic-ai/claude-code"
    features = frozenset({"subagent-rules"})

    def environment(self):
        return {
            "ANTHROPIC_BASE_URL": MODEL_URL,
            "ANTHROPIC_API_KEY": KEY,
            "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC": "1",
        }

    def command(self, prompt, resume):
        program = self.packages / f"{self.package}-{PLATFORM}" / "claude"
        allowed = "Bash,Read,Write,Agent,mcp__memark"
        return [program, "--allowedTools", allowed, *["--continue"] * resume, "-p", prompt]

    def play(self, step, request):
        if isinstance(step, Mcp) and "still connecting" in request.text:
            # Claude Code tells the model that a search waits for a server that is starting.
            while self.call(step).name not in request.tools and len(request.results) < 8:
                request = yield Reply([Call("ToolSearch", {"query": f"memark {step.tool}"})])
        return (yield from super().play(step, request))

    def read(self, path):
        return Call("Read", {"file_path": path})

    def write(self, path, text):
        return Call("Write", {"file_path": path, "content": text})

    def run(self, command):
        return Call("Bash", {"command": command})

    def mcp(self, tool, arguments):
        return Call(f"mcp__memark__{tool}", arguments)

    def subagent(self, task):
        return Call(
            "Agent",
            {
                "description": "Help",
                "prompt": task,
                "subagent_type": "general-purpose",
                "run_in_background": False,
            },
        )
