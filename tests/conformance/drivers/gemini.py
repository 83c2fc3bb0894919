from tests.conformance.apis import Call
from tests.conformance.drivers.base import KEY, MODEL_URL, Driver


class Gemini(Driver):
    host = "gemini"
    package = "@google/gemini-cli"
    features = frozenset()

    def configure(self):
        settings = {
            "security": {"auth": {"selectedType": "gemini-api-key"}},
            "privacy": {"usageStatisticsEnabled": False},
        }
        self.save(".gemini/settings.json", settings)

    def environment(self):
        return {
            "GOOGLE_GEMINI_BASE_URL": MODEL_URL,
            "GEMINI_API_KEY": KEY,
            "GEMINI_CLI_TRUST_WORKSPACE": "true",
            "NODE_COMPILE_CACHE": self.cache / "node",
            "GEMINI_CLI_NO_RELAUNCH": "true",  # it would start twice, to get a larger heap
        }

    def command(self, prompt, resume):
        program = ["node", self.packages / self.package / "bundle/gemini.js"]
        return [
            *program,
            "--yolo",
            "-m",
            "gemini-2.5-pro",
            *["--resume", "latest"] * resume,
            "-p",
            prompt,
        ]

    def read(self, path):
        return Call("read_file", {"file_path": path})

    def write(self, path, text):
        return Call("write_file", {"file_path": path, "content": text})

    def run(self, command):
        return Call("run_shell_command", {"command": command})

    def mcp(self, tool, arguments):
        return Call(f"mcp_memark_{tool}", arguments)

    def subagent(self, task):
        return Call("invoke_agent", {"agent_name": "generalist", "prompt": task})
