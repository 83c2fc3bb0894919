"""A user who talks to one real host."""

import pickle
import sys

from memark.connect.config_file import ConfigFile
from memark.hosts import registry
from tests.conformance.sandbox import ROOT, Sandbox
from tests.conformance.steps import FillContext
from tests.support.world import MEMARK

_MODEL = f"import sys; sys.path.append({str(ROOT)!r}); from tests.conformance.model import main; main(sys.argv[1])"


class Conversation:
    """Each prompt is one run of the host. Every prompt after the first resumes the conversation."""

    def __init__(self, world, driver_class):
        self.driver = driver_class(world.home, world.project)
        self.host = self.driver.host
        self.environment = self.driver.environment()
        self._sandbox = Sandbox(world.home.parent, world.home)
        self._started = False
        self._memark = MEMARK
        self.driver.configure()

    def memark(self, *arguments, expect=0):
        """Run the command in the sandbox, where the host will look for what it installs."""
        done = self._sandbox.run([*self._memark, *arguments], self.driver.cwd, self.environment)
        assert done.returncode == expect, done.stdout + done.stderr
        return done.stdout

    def connect(self):
        self.memark("connect", self.host, "--yes")

    def say(self, prompt, *steps):
        """Send a prompt, let the model take `steps`, and return the Turn."""
        turn = self.run(self.driver.command(prompt, self._started), *steps)
        assert turn.requests, f"The prompt never reached the model.\n{turn.output}"
        self._started = True
        return turn

    def compact(self):
        """Have the host replace the conversation so far with a summary."""
        if self.driver.compact_prompt:
            self.run(self.driver.command(self.driver.compact_prompt, resume=True))
        else:
            self.say("Fill the context", FillContext())

    def delay_server(self, seconds):
        """Make the installed MCP server start late, as on a busy machine."""
        host = registry.get(self.host)
        file, entry = ConfigFile(host.servers_file()), (host.servers_key, "memark")
        command = host.server_command(file.get(entry))
        file.set((*entry, "command"), "/bin/sh")
        file.set((*entry, "args"), ["-c", f'sleep {seconds}; exec "$@"', "sh", *command])
        file.write()

    def remove_memark(self):
        """From now on the installed hooks and server fail, as after `pip uninstall`."""
        self._sandbox.hidden.append(ROOT / "server")

    def use_install(self, folder, program):
        """Replace the checkout's Memark with `program`, which is installed in `folder`."""
        self.remove_memark()
        self._sandbox.installs = (folder,)
        self._memark = [program]

    def start_over(self):
        """Make the next prompt the first of a new conversation."""
        self._started = False

    def run(self, command, *steps):
        """Run the host. The bodies of its requests stay in a `run-*` folder, to read on a failure."""
        count = len(list(self._sandbox.folder.glob("run-*")))
        folder = self._sandbox.folder / f"run-{count + 1}"
        folder.mkdir()
        (folder / "job").write_bytes(pickle.dumps((self.driver, command, steps)))
        done = self._sandbox.run(
            [sys.executable, "-P", "-c", _MODEL, folder], self.driver.cwd, self.environment
        )
        output = done.stdout + done.stderr
        print(f"--- {folder}\n{output}")
        assert done.returncode == 0, output[-2000:]
        turn = pickle.loads((folder / "turn").read_bytes())
        turn.output = output
        return turn
