"""basic-memory as a peer, in keyword mode and with its updates and analytics off."""

import re
import subprocess
import sys
from pathlib import Path

from benchmarks.mcp_servers import Notes, Server

PACKAGE = "basic-memory==0.24.*"


def install(cache: Path) -> Path:
    """Its program. It needs Python 3.12 on PATH. Call this outside `private_home`."""
    environment = cache / "basic-memory"
    if not (program := environment / "bin" / "basic-memory").exists():
        uv = [sys.executable, "-m", "uv", "--quiet", "--no-python-downloads"]
        subprocess.run([*uv, "venv", "--clear", "--python", "3.12", environment], check=True)
        subprocess.run(
            [
                *uv,
                "pip",
                "install",
                "--compile-bytecode",
                "--prerelease=allow",
                "--python",
                environment / "bin" / "python",
                PACKAGE,
            ],
            check=True,
        )
    return program


def server(folder: Path, notes: Notes, program: Path) -> Server:
    (folder / "notes").mkdir(parents=True)
    for number, (title, body) in enumerate(notes):
        name = re.sub(r"\W+", " ", title)[:80]
        (folder / "notes" / f"{name} {number}.md").write_text(
            f"# {title}\n\n{body}\n", encoding="utf-8"
        )
    settings = {
        "HOME": str(folder / "notes"),
        "CONFIG_DIR": str(folder / "config"),
        "SEMANTIC_SEARCH_ENABLED": "false",
        "AUTO_UPDATE": "false",
        "NO_PROMOS": "1",
    }
    return Server(
        "basic-memory",
        [str(program), "mcp"],
        {f"BASIC_MEMORY_{name}": value for name, value in settings.items()},
        lambda process, query: process.call("search_notes", query=query),
        lambda process, title, body: process.call(
            "write_note", title=title, content=body, directory="new"
        ),
    )
