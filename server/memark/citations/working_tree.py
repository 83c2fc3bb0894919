"""The source files of one checkout, and the code that they held when they were cited."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from typing import NamedTuple

from memark.citations.results import baseline_file, signature
from memark.store.git import git_bytes, git_text
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.text.code.grammars import related_extensions
from memark.text.code.source_file import Piece, SourceFile
from memark.text.types import Citation

MAX_FILE_BYTES = 2 << 20

_MAX_COMMITS = 50
_MAX_CANDIDATES = 100


class Baseline(NamedTuple):
    """The code that a citation's digest was made from."""

    text: str
    siblings: list[str]
    """The symbols that its file had, none of which can be its new name."""


class WorkingTree:
    """A checkout at one moment. It reads and parses each file once."""

    def __init__(self, layout: Layout, root: str, project: str) -> None:
        self.root = os.path.realpath(root)
        self.signatures: dict[str, str] = {}
        """The `signature` of each file from just before it was read."""
        self._layout, self._project = layout, project
        self._files: dict[str, SourceFile | None] = {}

    def file(self, path: str) -> SourceFile | None:
        """None unless the path names a regular file inside the checkout that is not too large."""
        if path not in self._files:
            self.signatures[path], self._files[path] = signature(self.root, path), None
            with suppress(OSError, ValueError):
                if self.holds(real := os.path.realpath(os.path.join(self.root, path))):
                    self._files[path] = _read(path, real)
        return self._files[path]

    def holds(self, real_path: str) -> bool:
        return real_path.startswith(os.path.join(self.root, ""))

    def files_like(self, path: str, words: Iterable[str]) -> list[SourceFile]:
        """The other files that have this file's name, or its language and one of these words."""
        name = re.sub(r"([*?\[\\])", r"\\\1", path.rpartition("/")[2])
        found = self._grep("", [f"**/{name}"])
        for word in words:
            found += self._grep(word, [f"**/*{ending}" for ending in related_extensions(path)])
        others = [other for other in dict.fromkeys(found) if other != path]
        return list(filter(None, map(self.file, others[:_MAX_CANDIDATES])))

    def remember(self, citation: Citation, piece: Piece) -> Baseline:
        """Keep the cited code, since it may never be committed as it is."""
        baseline = Baseline(piece.text, list(piece.file.symbols))
        if os.path.isdir(self._layout.state):
            with suppress(OSError):  # only the diff needs it
                if self._stored(citation) != baseline:
                    write_json(
                        baseline_file(self._layout, self._project, citation), baseline._asdict()
                    )
        return baseline

    def baseline(self, citation: Citation) -> Baseline | None:
        """The cited code, if this machine has seen it in this project, or Git's history has it."""
        if stored := self._stored(citation):
            return stored
        log = ("log", "--no-show-signature", "--format=%H", f"--max-count={_MAX_COMMITS}", "--")
        commits = "\0" not in citation.path and git_text(
            self.root, "--literal-pathspecs", *log, citation.path
        )
        for commit in (commits or "").split():
            data = git_bytes(self.root, "cat-file", "blob", f"{commit}:./{citation.path}")
            for piece in SourceFile(citation.path, data[:MAX_FILE_BYTES]).matching(citation.symbol):
                if piece.digest == citation.digest:
                    return self.remember(citation, piece)
        return None

    def _grep(self, word: str, globs: list[str]) -> list[str]:
        in_git = os.path.exists(os.path.join(self.root, ".git"))
        where = ("--untracked",) if in_git else ("--no-index", "--exclude-standard")
        patterns = [f":(glob){glob}" for glob in globs]
        if any("\0" in argument for argument in (word, *patterns)):
            return []
        listed = git_text(self.root, "grep", *where, "-lzF", "-e", word, "--", *patterns)
        return [name for name in listed.split("\0") if name]

    def _stored(self, citation: Citation) -> Baseline | None:
        try:
            return Baseline(**read_json(baseline_file(self._layout, self._project, citation)))
        except (OSError, TypeError, ValueError):
            return None


def _read(path: str, real_path: str) -> SourceFile | None:
    if not os.path.isfile(real_path) or os.path.getsize(real_path) > MAX_FILE_BYTES:
        return None
    with open(real_path, "rb") as file:
        return SourceFile(path, file.read())
