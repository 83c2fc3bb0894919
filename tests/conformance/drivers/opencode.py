from tests.conformance.apis import Call
from tests.conformance.drivers.base import KEY, MODEL_URL, PLATFORM, Driver


class OpenCode(Driver):
    host = "opencode"
    package = "opencode-ai"
    features = frozenset({"subagent-rules"})

    def configure(self):
        options = {"baseURL": f"{MODEL_URL}/v1", "apiKey": KEY}
        config = {
            "model": "anthropic/claude-sonnet-4-5",
            "provider": {"anthropic": {"options": options}},
        }
        self.save(".config/opencode/opencode.json", config)
        # With these in place, OpenCode does not try to download its plugin types.
        wanted = {"dependencies": {"@opencode-ai/plugin": "*"}}
        self.save(".config/opencode/package.json", wanted)
        self.save(".config/opencode/package-lock.json", {"packages": {"": wanted}})
        (self.home / ".config/opencode/node_modules").mkdir()

    def environment(self):
        return {"OPENCODE_DISABLE_MODELS_FETCH": "1", "OPENCODE_DISABLE_DEFAULT_PLUGINS": "1"}

    def command(self, prompt, resume):
        program = self.packages / f"opencode-{PLATFORM}" / "bin/opencode"
        # It puts quotation marks around an argument that holds a space.
        return [program, "run", *["--continue"] * resume, *prompt.split(" ")]

    def read(self, path):
        return Call("read", {"filePath": path})

    def write(self, path, text):
        return Call("write", {"filePath": path, "content": text})

    def run(self, command):
        return Call("bash", {"command": command})

    def mcp(self, tool, arguments):
        return Call(f"memark_{tool}", arguments)

    def subagent(self, task):
        return Call("task", {"description": "Help", "prompt": task, "subagent_type": "general"})
