from tests.conformance.apis import Call
from tests.conformance.drivers.base import KEY, MODEL_URL, PLATFORM, Driver


class Copilot(Driver):
    host = "copilot"
    package = "@github/copilot"
    features = frozenset({"subagent-rules"})
    compact_prompt = "/compact"

    def configure(self):
        import trustme  # not at the top, since the model imports this module on every run

        # Copilot CLI does not start without a root certificate, though it uses none here.
        self.save("certificates.pem", trustme.CA().cert_pem.bytes().decode())

    def environment(self):
        return {
            "COPILOT_OFFLINE": "true",
            "COPILOT_PROVIDER_TYPE": "anthropic",
            "COPILOT_PROVIDER_BASE_URL": MODEL_URL,
            "COPILOT_PROVIDER_API_KEY": KEY,
            "COPILOT_MODEL": "claude-sonnet-4.5",
            "COPILOT_PKG_CACHE_HOME": self.cache / "copilot",
            "SSL_CERT_FILE": self.home / "certificates.pem",
        }

    def command(self, prompt, resume):
        program = self.packages / f"{self.package}-{PLATFORM}" / "copilot"
        return [program, "--allow-all", *["--continue"] * resume, "-p", prompt]

    def read(self, path):
        return Call("view", {"path": path})

    def write(self, path, text):
        return Call("create", {"path": path, "file_text": text})

    def run(self, command):
        return Call("bash", {"command": command, "description": "Run"})

    def mcp(self, tool, arguments):
        return Call(f"memark-{tool}", arguments)

    def subagent(self, task):
        return Call(
            "task",
            {
                "name": "helper",
                "description": "Help",
                "prompt": task,
                "agent_type": "general-purpose",
                "mode": "sync",
            },
        )
