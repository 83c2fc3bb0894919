"""From an edit in a file of 1,000 records to its diagnostics, beside marksman."""

import statistics
import time
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpus import markdown, notes, private_home
from benchmarks.lsp_client import MEMARK, LspClient

# A fault for each server: reserved syntax for Memark, and a broken link for marksman.
_FAULT = "[[nowhere]] <!-- memory: "


def edit_to_diagnostics(
    root: Path, command: Sequence[str], records: int = 1000, edits: int = 30, patience: float = 3600
) -> float:
    """The median in seconds, over edits that by turns make and fix a fault in mid-file."""
    text = "".join(markdown(*note, number) for number, note in enumerate(notes(records)))
    path, line = root / "MEMORY.md", 6 * (records // 2) + 4
    root.mkdir(exist_ok=True)
    path.write_text(text)
    (root / ".marksman.toml").write_text("[core]\ntext_sync = 'incremental'\n")
    times = []
    with LspClient(root, command, patience) as client:
        client.notify(
            "textDocument/didOpen",
            {
                "textDocument": {
                    "uri": path.as_uri(),
                    "languageId": "markdown",
                    "version": 0,
                    "text": text,
                }
            },
        )
        for version in range(1, edits + 5):
            faulty = version % 2 == 1
            span = {
                "start": {"line": line, "character": 0},
                "end": {"line": line, "character": 0 if faulty else len(_FAULT) + 2},
            }
            change = {"range": span, "text": f"{version:02}{_FAULT}" if faulty else ""}
            start = time.perf_counter()
            client.notify(
                "textDocument/didChange",
                {
                    "textDocument": {"uri": path.as_uri(), "version": version},
                    "contentChanges": [change],
                },
            )
            client.wait(lambda message, faulty=faulty: _shows_fault(message, line) is faulty)
            times.append(time.perf_counter() - start)
    return statistics.median(times[4:])


def _shows_fault(message: dict, line: int) -> bool | None:
    if message.get("method") != "textDocument/publishDiagnostics":
        return None
    return any(
        diagnostic["range"]["start"]["line"] == line and diagnostic.get("severity", 1) <= 2
        for diagnostic in message["params"]["diagnostics"]
    )


def main() -> None:
    with private_home() as home:
        ours = edit_to_diagnostics(home / ".memark", [*MEMARK, "lsp"])
        theirs = edit_to_diagnostics(home / "notes", ["marksman", "server"])
    print(
        f"memark {ours * 1000:.1f} ms, marksman {theirs * 1000:.1f} ms: {theirs / ours:.1f} times sooner"
    )


if __name__ == "__main__":
    main()
