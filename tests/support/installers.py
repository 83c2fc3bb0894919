"""Installing Memark as users do: outside the checkout, with nothing but its own dependencies."""

import ast
import os
import shutil
import subprocess
import sys
import venv
from functools import cache
from pathlib import Path

from tests.support.world import ROOT, tool

WAYS = [("uv", "wheel"), ("uv", "git"), ("pip", "git")]
"""Each installer, with where it takes Memark from."""

# Installers keep the machine's own settings and caches, which say where packages come from.
_MACHINE = {name: value for name, value in os.environ.items() if name != "PYTHONPATH"}
_PIP = [sys.executable, "-m", "pip"]


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, encoding="utf-8", **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def install(world, folder, installer, origin):
    """Install the checkout as it is now into `folder`, and return the path of `memark`."""
    source = _release(world, folder / "source")
    package = f"git+{source.as_uri()}"
    if origin == "wheel":
        run(sys.executable, "-m", "hatchling", "build", "--target", "wheel", cwd=source)
        (package,) = source.glob("dist/*.whl")
    wanted = ["--constraint", ROOT / "requirements-dev.txt", package]
    programs = folder / ("Scripts" if os.name == "nt" else "bin")
    if installer == "uv":
        places = {"UV_TOOL_DIR": str(folder / "tools"), "UV_TOOL_BIN_DIR": str(programs)}
        environment = _pip_settings_for_uv() | _MACHINE | places
        run(tool("uv"), "tool", "install", "--python", sys.executable, *wanted, env=environment)
    else:
        venv.create(folder, symlinks=os.name != "nt")
        python = shutil.which("python", path=programs)
        run(*_PIP, "--python", python, "install", "--no-compile", *wanted, env=_MACHINE)
    shutil.rmtree(source, ignore_errors=True)  # an install must not depend on it
    return Path(shutil.which("memark", path=programs))


def _release(world, folder):
    """A repository of the files that a release is built from."""
    shutil.copytree(
        ROOT / "server", folder / "server", ignore=shutil.ignore_patterns("__pycache__")
    )
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, folder)
    for arguments in (["init", "-q"], ["add", "."], ["commit", "-m", "Release"]):
        world.git(*arguments, cwd=folder)
    return folder


@cache
def _pip_settings_for_uv():
    """uv does not read pip's settings, which may be all that leads to this machine's index."""
    listed = run(*_PIP, "config", "list", env=_MACHINE)
    settings = dict(line.split("=", 1) for line in listed.splitlines())
    return {
        variable: ast.literal_eval(settings[key])
        for option, variable in (("index-url", "UV_DEFAULT_INDEX"), ("cert", "SSL_CERT_FILE"))
        for section in ("global", "install", ":env:")  # the last one wins, as in pip
        if (key := f"{section}.{option}") in settings
    }
