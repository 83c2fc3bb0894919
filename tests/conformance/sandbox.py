"""The only place where a host is ever run: inside bubblewrap.

A host gets no network but its own loopback, an empty environment and the test's private home
folder. Its root holds the system's programs, Python, Node, Memark and our own install of the hosts.
So it can reach no account, no real model, and no agent or configuration of the machine's user.
"""

import os
import shutil
import subprocess
import sys
from functools import cache
from pathlib import Path

SUITE = Path(__file__).parent
ROOT = SUITE.parents[1]
_SYSTEM = (
    "/usr/bin",
    "/usr/lib",
    "/usr/lib64",
    "/usr/libexec",
    "/usr/share",
    "/bin",
    "/lib",
    "/lib64",
    "/etc/alternatives",
    "/etc/ld.so.cache",
)
_USER = "1000"
"""Hosts behave differently for root."""


def packages():
    """The node_modules folder that scripts/install-hosts made."""
    return (ROOT / os.environ.get("MEMARK_TEST_HOSTS", ".tools/hosts") / "node_modules").resolve()


def host_cache():
    """Where hosts unpack and compile their own code, once for all tests."""
    return packages().parent / "cache"


@cache
def node():
    """Node itself, since the one on the PATH may be a wrapper script."""
    return Path(subprocess.check_output(["node", "-p", "process.execPath"], text=True).strip())


class Sandbox:
    """`folder` is the test's own. A host can change nothing else, apart from `host_cache`."""

    def __init__(self, folder, home):
        self.folder, self.home = folder, home
        self.hidden = []
        """Folders that appear empty."""
        self.installs = ()
        """Folders that a test has installed Memark into. They are read-only too."""
        host_cache().mkdir(exist_ok=True)
        self._own = folder / "sandbox"
        self._own.mkdir(exist_ok=True)
        for name, text in {
            "passwd": f"user:x:{_USER}:{_USER}::{home}:/bin/bash\n",
            "group": f"user:x:{_USER}:\n",
            "hosts": "127.0.0.1 localhost\n",
        }.items():
            (self._own / name).write_text(text, "utf-8")

    def run(self, command, cwd, environment=None, timeout=300):
        variables = {
            "HOME": self.home,
            "USER": "user",
            "SHELL": "/bin/bash",
            "LANG": "C.UTF-8",
            "TMPDIR": "/var/tmp",  # Codex distrusts a home folder below the temporary folder
            "PATH": f"{node().parent}:/usr/bin:/bin",
            **(environment or {}),
        }
        arguments = [
            shutil.which("bwrap") or "bwrap",
            "--unshare-all",
            "--unshare-user",
            "--clearenv",
        ]
        arguments += ["--die-with-parent", "--new-session", "--uid", _USER, "--gid", _USER]
        arguments += [
            "--proc",
            "/proc",
            "--dev",
            "/dev",
            "--tmpfs",
            "/tmp",
            "--tmpfs",
            "/var/tmp",
            *_read_only_mounts(self.installs),
        ]
        for name in ("passwd", "group", "hosts"):
            arguments += ["--ro-bind", self._own / name, f"/etc/{name}"]
        for path in self.hidden:
            arguments += ["--tmpfs", path]
        for path in (self.folder, host_cache()):
            arguments += ["--bind", path, path]
        arguments += ["--chdir", cwd]
        for name, value in variables.items():
            arguments += ["--setenv", name, value]
        return subprocess.run(
            [*map(str, arguments), "--", *map(str, command)],
            env={},  # bubblewrap is the sandbox's first process, whose environment can be read
            stdin=subprocess.DEVNULL,
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            timeout=timeout,
        )


@cache
def _read_only_mounts(installs):
    imports = (Path(entry) for entry in sys.path if entry.endswith("site-packages"))
    wanted = [*map(Path, _SYSTEM), Path(sys.prefix), *imports, ROOT / "server", SUITE, packages()]
    wanted += installs
    pythons = [python for folder in installs for python in folder.glob("**/bin/python")]
    for program in (Path(sys.executable), *pythons, node()):
        wanted += [*_link_chain(program), program.resolve().parents[1] / "lib"]
    mounted = []
    for path in wanted:
        if path.exists() and not any(path.is_relative_to(other) for other in mounted):
            mounted.append(path)
    arguments = [word for path in mounted for word in ("--ro-bind", path, path)]
    for path in mounted:
        if (path / "node_modules").is_dir():  # the machine's own global packages
            arguments += ["--tmpfs", path / "node_modules"]
    return arguments


def _link_chain(path):
    yield path
    while path.is_symlink():
        path = Path(os.path.normpath(path.parent / path.readlink()))
        yield path
