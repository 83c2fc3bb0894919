"""What the scripted model does in a turn, in terms that hold for every host.

Each host's driver turns a step into a call of that host's own tool. A relative path starts at the
working folder.
"""

from typing import NamedTuple


class Read(NamedTuple):
    path: str


class Write(NamedTuple):
    """Create a file."""

    path: str
    text: str = "new\n"


class Run(NamedTuple):
    """Run a shell command."""

    command: str


class Mcp:
    """Call one of Memark's tools."""

    def __init__(self, tool, /, **arguments):
        self.tool, self.arguments = tool, arguments


class Together:
    """Make several calls of Read, Write or Run in one reply."""

    def __init__(self, *steps):
        self.steps = steps


class Subagent:
    """Start a subagent, which takes `steps` of its own, and wait for it.

    The model knows a subagent's requests by `task`, so no prompt may contain that text.
    """

    def __init__(self, task, *steps):
        self.task, self.steps = task, steps


class FillContext:
    """Run a command, and report that the context is nearly full, so that the host compacts it.

    The model's summary is "Done.". Some hosts ask for it like any other reply, so this step comes
    last in its turn.
    """


class Meanwhile:
    """The user runs `memark` with these arguments in another terminal, while the model thinks."""

    def __init__(self, *arguments):
        self.arguments = arguments
