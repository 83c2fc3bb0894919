"""Git over ssh: running the user's ssh command as Git would, but never with a prompt."""

import contextlib
import os
import re
import shlex
import signal
import subprocess
import sys
from functools import cached_property

from dulwich.client import SSHVendor, SubprocessWrapper
from dulwich.config import Config
from dulwich.errors import GitProtocolError

from memark.store import programs

NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}

_PROBE_SECONDS = 10
_OPENSSH_OPTIONS = ("BatchMode=yes", "ConnectTimeout=10", "ServerAliveInterval=10")
_VARIANTS = {
    # The options that keep each kind of client from asking or hanging, and its flag for a port.
    "ssh": (["-x", *(word for option in _OPENSSH_OPTIONS for word in ("-o", option))], "-p"),
    "plink": (["-batch"], "-P"),
    "putty": ([], "-P"),
    "tortoiseplink": (["-batch"], "-P"),
    "simple": ([], ""),
}


class Ssh(SSHVendor):
    def __init__(self, config: Config) -> None:
        self._config = config
        self._started: list[subprocess.Popen[bytes]] = []

    def run_command(
        self,
        host: str,
        command: bytes,
        username: str | None = None,
        port: int | None = None,
        password: str | None = None,
        key_filename: str | None = None,
        ssh_command: str | None = None,
        protocol_version: int | None = None,
    ) -> SubprocessWrapper:
        target = f"{username}@{host}" if username else host
        if target.startswith("-"):
            raise GitProtocolError(f"ssh would take the host {target} for an option")
        options, port_flag = _VARIANTS[self._variant(target)]
        if port and not port_flag:
            raise GitProtocolError("the ssh command takes no port")
        ported = [port_flag, str(port)] if port else []
        process = self._start([*options, *ported, target, os.fsdecode(command)], subprocess.PIPE)
        return SubprocessWrapper(process)

    def close(self) -> None:
        for process in self._started:
            if process.poll() is None:
                if sys.platform == "win32":
                    process.kill()
                else:
                    os.killpg(process.pid, signal.SIGKILL)  # ssh can be a child of a shell
                process.wait()

    @cached_property
    def _command(self) -> tuple[str, list[str]]:
        """The name of the client, and the start of the command line that runs it.

        `GIT_SSH_COMMAND` and `core.sshCommand` are shell text, while `GIT_SSH` is a program's path.
        """
        text = os.environ.get("GIT_SSH_COMMAND") or setting(self._config, "core", "sshCommand")
        if not text:
            program = os.environ.get("GIT_SSH") or "ssh"
            return program, [program]
        try:
            words = shlex.split(text)
        except ValueError as error:
            raise GitProtocolError(f"the ssh command cannot be read: {error}") from None
        shell = programs.find("sh")
        return "".join(words[:1]), [shell, "-c", f'{text} "$@"', text] if shell else words

    def _variant(self, target: str) -> str:
        """Git knows a client by its name, or else tries whether it takes OpenSSH's options."""
        name = re.split(r"[\\/]", self._command[0])[-1].lower().removesuffix(".exe")
        chosen = os.environ.get("GIT_SSH_VARIANT") or setting(self._config, "ssh", "variant")
        if known := next((variant for variant in (chosen, name) if variant in _VARIANTS), None):
            return known
        with contextlib.suppress(subprocess.TimeoutExpired):
            if self._start(["-G", target], subprocess.DEVNULL).wait(_PROBE_SECONDS) == 0:
                return "ssh"
        return "simple"

    def _start(self, arguments: list[str], streams: int) -> subprocess.Popen[bytes]:
        process = subprocess.Popen(
            programs.resolve([*self._command[1], *arguments]),
            bufsize=0,
            stdin=streams,
            stdout=streams,
            stderr=streams,
            env=os.environ | NO_PROMPTS,
            start_new_session=True,
        )
        self._started.append(process)
        return process


def setting(config: Config, section: str, name: str) -> str | None:
    try:
        return config.get((section.encode(),), name.encode()).decode(errors="replace")
    except KeyError:
        return None
