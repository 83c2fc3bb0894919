"""Import and export through the real command: python -m benchmarks.exchange [RECORDS]."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from benchmarks import corpus


def measure(count: int = 50_000) -> dict[str, tuple[float, float]]:
    """Elapsed and CPU seconds for each step, starting the process and indexing included."""
    notes = corpus.notes(count)
    figures: dict[str, tuple[float, float]] = {}
    with corpus.private_home() as home:

        def run(label: str, library: str, *arguments: str) -> dict[str, int]:
            start, cpu = time.perf_counter(), sum(os.times()[2:4])
            done = subprocess.run(
                [sys.executable, "-m", "memark", *arguments, "--json"],
                env={**os.environ, "MEMARK_DIR": str(home / library)},
                cwd=home,
                capture_output=True,
                check=True,
            )
            figures[label] = time.perf_counter() - start, sum(os.times()[2:4]) - cpu
            return dict(json.loads(done.stdout))

        _write_sources(home, notes)
        assert run("preview Markdown", "a", "import", "notes.md")["added"] == count
        assert run("import Markdown", "a", "import", "notes.md", "--live", "-y")["added"] == count
        assert run("import it again", "a", "import", "notes.md", "-y")["skipped"] == count
        assert run("import JSON lines", "b", "import", "graph.jsonl", "-y")["added"] == count
        for name, label in (("out.json", "JSON"), ("out.md", "Markdown")):
            run(f"export {label}", "a", "export", "-o", name)
            restored = run(f"import the {label} export", label, "import", name, "-y")
            assert restored["added"] == count
    return figures


def _write_sources(folder: Path, notes: list[tuple[str, str]]) -> None:
    sections = (f"## {title}\n\n{body}\n\n" for title, body in notes)
    (folder / "notes.md").write_text("".join(sections), encoding="utf-8")
    entities = (
        json.dumps({"type": "entity", "name": f"{title} {number}", "observations": [body]})
        for number, (title, body) in enumerate(notes)
    )
    (folder / "graph.jsonl").write_text("\n".join(entities), encoding="utf-8")


def main() -> None:
    for label, (seconds, cpu) in measure(*map(int, sys.argv[1:2])).items():
        print(f"{label:28}{seconds:6.1f} s{cpu:6.1f} s of CPU")


if __name__ == "__main__":
    main()
