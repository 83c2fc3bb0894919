"""How fast search is, through the real server: python -m benchmarks.search [SIZE...]"""

import random
import re
import sys
import time
from collections.abc import Callable
from pathlib import Path
from statistics import median, quantiles

from benchmarks.corpus import notes, private_home, write_library
from benchmarks.lsp_client import LspClient

_QUERIES = 200


def speed(size: int) -> dict[str, float]:
    """No query is repeated, so that hardly any hit has its topic cached."""
    records = notes(size)
    with private_home() as home:
        write_library(home / ".memark", records)
        start = time.perf_counter()
        with LspClient(home) as server:
            assert server.op("search", query=records[-1][0])["hits"]
            figures = {"cold start to first hit (s)": time.perf_counter() - start}
            for name, texts in queries(records).items():
                typing = name == "typing"
                times = _times(
                    lambda text, p=typing: server.op("search", query=text, prefix=p), texts
                )
                figures[f"{name}, median (ms)"] = median(times)
                figures[f"{name}, 95th percentile (ms)"] = quantiles(times, n=20)[-1]
            titles = [f"Benchmark note {number}" for number in range(20)]
            times = _times(lambda title: server.op("add", title=title), titles)
            figures["add, median (ms)"] = median(times)
            status = Path(f"/proc/{server.process.pid}/status")
            if status.exists():
                peak = re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]
                figures["peak memory (MB)"] = int(peak) / 1024
    return figures


def queries(records: list[tuple[str, str]]) -> dict[str, list[str]]:
    """Words are drawn from the memories' text, so common ones come up as often as they do there."""
    chance = random.Random(2)

    def words(count: int) -> str:
        body = chance.choice(records)[1].replace(".", "").split()
        return " ".join(chance.sample(body, count))

    return {
        "three words": [words(3) for _ in range(_QUERIES)],
        "a question": [f"How do we {words(7)}?" for _ in range(_QUERIES)],
        "typing": [words(2)[: chance.randint(2, 12)] for _ in range(_QUERIES)],
    }


def main() -> None:
    for size in map(int, sys.argv[1:] or (10_000, 100_000)):
        print(f"{size:,} memories")
        for name, value in speed(size).items():
            print(f"  {name:36}{value:8.1f}")


def _times(work: Callable[[str], object], texts: list[str]) -> list[float]:
    times = []
    for text in texts:
        start = time.perf_counter()
        work(text)
        times.append(1000 * (time.perf_counter() - start))
    return times


if __name__ == "__main__":
    main()
