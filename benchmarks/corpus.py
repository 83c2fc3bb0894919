"""Made-up libraries of any size, the same on every run."""

import itertools
import os
import random
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

_COMMON = """build test deploy cache server client config release branch database schema migration
queue worker token session request response timeout retry index search log metric alert backup
staging production lint format package version module service container network storage""".split()  # noqa: SIM905
_GLUE = ["the", "a", "of", "to", "in", "is", "for", "with", "on", "after", "and", "when"]
_SYLLABLES = [first + second for first in "bdfgklmnprstvz" for second in "aeiou"]
_PART_BYTES = 256 * 1024


def notes(count: int) -> list[tuple[str, str]]:
    """Titles and bodies of about 250 characters, whose 20,000 words follow Zipf's law."""
    chance = random.Random(1)
    words = _COMMON + ["".join(chance.choices(_SYLLABLES, k=3)) for _ in range(20_000)]
    weights = list(itertools.accumulate(1 / (rank + 10) for rank in range(len(words))))

    def sentence(length: int) -> str:
        picked = chance.choices(words, cum_weights=weights, k=length)
        return " ".join(
            f"{chance.choice(_GLUE)} {word}" if n % 3 == 2 else word
            for n, word in enumerate(picked)
        ).capitalize()

    def body(number: int) -> str:
        opening = {0: "Never ", 1: "I prefer ", 2: "I prefer "}.get(number % 100, "")
        return f"{opening}{sentence(14)}. {sentence(12)}."

    return [(sentence(5), body(number)) for number in range(count)]


def markdown(title: str, body: str, number: int) -> str:
    created = f"2025-{number % 12 + 1:02}-{number % 28 + 1:02}T09:{number % 60:02}:00Z"
    return f'<!-- memory:mem_{random.Random(number).getrandbits(128):032x} -->\n<!-- meta: {{"created":"{created}"}} -->\n## {title}\n\n{body}\n\n'


def write_library(root: Path, records: list[tuple[str, str]]) -> None:
    """Global memories, in files of the size that Memark itself would make."""
    root.mkdir(parents=True, exist_ok=True)
    parts = [bytearray()]
    for number, (title, body) in enumerate(records):
        if len(parts[-1]) >= _PART_BYTES:
            parts.append(bytearray())
        parts[-1] += markdown(title, body, number).encode()
    for number, part in enumerate(parts, 1):
        (root / ("MEMORY.md" if number == 1 else f"MEMORY+{number}.md")).write_bytes(part)


@contextmanager
def private_home() -> Iterator[Path]:
    """Make a temporary folder the home of this process and its children."""
    before = dict(os.environ)
    with tempfile.TemporaryDirectory() as folder:
        for name in before:
            if name.startswith(("MEMARK_", "DSH_", "XDG_", "PYTHONDONTWRITEBYTECODE")):
                del os.environ[name]
        os.environ.update(HOME=folder, USERPROFILE=folder, APPDATA=folder)
        try:
            yield Path(folder)
        finally:
            os.environ.clear()
            os.environ.update(before)
