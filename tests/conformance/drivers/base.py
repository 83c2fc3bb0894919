"""What a driver knows about its host: how to start it, and what its tools are called."""

import json
import platform

from tests.conformance.apis import Reply
from tests.conformance.sandbox import host_cache, packages
from tests.conformance.steps import Mcp, Read, Run, Subagent, Write

PORT = 8642
"""Each sandbox has a loopback of its own, so the port is always free."""
MODEL_URL = f"http://127.0.0.1:{PORT}"
KEY = "made-up-key"
PLATFORM = "linux-" + {"x86_64": "x64", "aarch64": "arm64"}.get(platform.machine(), "unknown")
"""The suffix of the npm package that holds a host's native program."""


class Driver:
    host: str
    """As in `memark connect HOST`."""
    package: str
    features: frozenset[str]
    """What a scenario can ask for with `@pytest.mark.hosts(needs=...)`."""
    full_context = 990_000
    """A number of tokens at which the host compacts the conversation."""
    compact_prompt = None
    """What makes a host compact that does not go by the tokens that the model reports."""

    def __init__(self, home, cwd):
        self.home, self.cwd, self.packages, self.cache = home, cwd, packages(), host_cache()

    def configure(self):
        """Write what a user has before connecting: the choice of model, and no more."""

    def environment(self):
        return {}

    def command(self, prompt, resume):
        raise NotImplementedError

    def play(self, step, request):
        """Yield each reply that `step` takes. Each is answered by a request; return the last."""
        return (yield Reply([self.call(step)]))

    def call(self, step):
        match step:
            case Read(path):
                return self.read(str(self.cwd / path))
            case Write(path, text):
                return self.write(str(self.cwd / path), text)
            case Run(command):
                return self.run(command)
            case Mcp():
                return self.mcp(step.tool, step.arguments)
            case Subagent():
                return self.subagent(step.task)
        raise TypeError(step)

    def save(self, path, content):
        """Write a file in the home folder, as JSON unless it is text."""
        file = self.home / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_text(content if isinstance(content, str) else json.dumps(content), "utf-8")
