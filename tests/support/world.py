"""One user's machine, and short ways to write memory files."""

import json
import shlex
import shutil
import subprocess
import sys
from functools import cached_property
from pathlib import Path

import pytest

from memark.api.table import call
from memark.library.library import Library
from memark.messages import MemarkError

ROOT = Path(__file__).parents[2]
FIXTURES = ROOT / "fixtures"
MEMARK = [sys.executable, "-m", "memark"]
KEY = "ghp_" + "q7Lm2Xv9Rt4Kp8Zc1Nb6Hs3Wd5Fj0Gy2Ta9U"
"""A made-up access token."""


def mem(number):
    return f"mem_{number:032x}"


def anchor(number):
    return f"<!-- memory:{mem(number)} -->"


def record(number, text, **meta):
    line = f"<!-- meta: {json.dumps(meta)} -->\n" if meta else ""
    return f"{anchor(number)}\n{line}{text}\n"


def tool(name):
    """The path of a program that scripts/test installs."""
    return shutil.which(name) or pytest.skip(f"{name} is not installed")


def use_editor(monkeypatch, world, code):
    script = world.home / "editor.py"
    script.write_text(f"import pathlib, sys\nfile = pathlib.Path(sys.argv[1])\n{code}", "utf-8")
    monkeypatch.delenv("VISUAL", raising=False)
    monkeypatch.setenv("EDITOR", shlex.join([sys.executable, str(script)]))
    monkeypatch.setenv("TMPDIR", str(world.home))


class World:
    def __init__(self, folder):
        self.home = folder / "home 家"
        self.root = self.home / ".memark"
        self.project = folder / "shop"
        self.home.mkdir()
        self.project.mkdir()
        self.environment = {
            "HOME": str(self.home),
            "USERPROFILE": str(self.home),
            "APPDATA": str(self.home / ".config"),
            "LANG": "C.UTF-8",
            "GIT_CONFIG_NOSYSTEM": "1",
            "PYTHON_KEYRING_BACKEND": "keyring.backends.fail.Keyring",
        }

    @cached_property
    def library(self):
        return Library(cwd=str(self.project))

    def write(self, path, *blocks):
        """Write a file, by default in the library, with a blank line between blocks."""
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(
            b"\n".join(block if isinstance(block, bytes) else block.encode() for block in blocks)
        )
        return file

    def read(self, path):
        return (self.root / path).read_bytes().decode()

    def op(self, operation, /, **arguments):
        return call(self.library, operation, arguments)

    def refusal(self, operation, /, **arguments):
        with pytest.raises(MemarkError) as caught:
            self.op(operation, **arguments)
        return caught.value

    def titles(self, shelf="live"):
        return sorted(item["title"] for item in self.op("list", shelf=shelf, limit=1000)["items"])

    def run(self, *arguments, expect=0, **options):
        """Run the real command."""
        options.setdefault("input", "")
        done = subprocess.run(
            [*MEMARK, *map(str, arguments)],
            capture_output=True,
            encoding="utf-8",
            timeout=120,
            **options,
        )
        assert done.returncode == expect, done.stderr
        assert "Traceback" not in done.stderr
        return done

    def json(self, *arguments, **options):
        return json.loads(self.run(*arguments, "--json", **options).stdout)

    def git(self, *arguments, cwd=None):
        identity = ["-c", "user.name=Test", "-c", "user.email=test@example.invalid"]
        command = ["git", *identity, *map(str, arguments)]
        return subprocess.run(
            command, cwd=cwd or self.project, check=True, capture_output=True, encoding="utf-8"
        ).stdout
