"""How well search finds, through the real server: python -m benchmarks.retrieval FOLDER [--semantic]

FOLDER holds one library in each JSON file, as `{"records": [{"key", "title", "body"}], "queries":
[{"text", "relevant": [key]}]}`. Files whose names agree up to the first hyphen are one data set.
"""

import argparse
import json
import os
import re
from collections import defaultdict
from pathlib import Path
from statistics import mean

from benchmarks.corpus import markdown, private_home, write_library
from benchmarks.lsp_client import LspClient


def quality(folder: Path, *, semantic: bool = False) -> dict[str, dict[str, float]]:
    """For each data set, recall and MRR at 10, and how often another set's questions find anything."""
    files = {path: json.loads(path.read_bytes()) for path in sorted(folder.glob("*.json"))}
    libraries = {path: data for path, data in files.items() if isinstance(data, dict)}
    figures: dict[str, dict[str, list[float]]] = defaultdict(lambda: defaultdict(list))
    for path, data in libraries.items():
        rows = figures[_set_of(path)]
        foreign = [
            query["text"]
            for other in libraries
            if _set_of(other) != _set_of(path)
            for query in libraries[other]["queries"][:20]
        ]
        with private_home() as home:
            keys = write_records(home / ".memark", data["records"])
            with LspClient(home) as server:
                if semantic:
                    server.op("semantic.enable", apply=True)
                    server.op("semantic.build")
                for query in data["queries"]:
                    hits = server.op("search", query=query["text"], limit=10)["hits"]
                    right = [keys[hit["id"]] in query["relevant"] for hit in hits]
                    rows["recall@10"].append(sum(right) / len(set(query["relevant"])))
                    rows["MRR@10"].append(1 / (right.index(True) + 1) if any(right) else 0)
                for text in foreign:
                    rows["unrelated found"].append(bool(server.op("search", query=text)["hits"]))
    return {name: {key: mean(row) for key, row in rows.items()} for name, rows in figures.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--semantic", action="store_true", help="also use the embedding model")
    options = parser.parse_args()
    # Each library gets a private home, and the model should be fetched only once.
    os.environ.setdefault("HF_HOME", str(Path.home() / ".cache" / "huggingface"))
    for name, figures in quality(options.folder, semantic=options.semantic).items():
        print(f"{name:8}", "  ".join(f"{key} {value:.3f}" for key, value in figures.items()))


def _set_of(path: Path) -> str:
    return path.stem.partition("-")[0]


def write_records(root: Path, records: list[dict[str, str]]) -> dict[str, str]:
    """Returns each record's key by its memory id."""
    write_library(root, [(record["title"], record["body"]) for record in records])
    return {
        re.search(r"mem_\w+", markdown("", "", number))[0]: record["key"]
        for number, record in enumerate(records)
    }


if __name__ == "__main__":
    main()
