"""A source file, and the pieces of it that can be cited: its symbols, or all of it."""

import hashlib
import json
from collections.abc import Sequence
from functools import cached_property

from memark.text.code import grammars, plain_files
from memark.text.code.definitions import Definition, definitions
from memark.text.code.normal_form import NormalForm


class SourceFile:
    """`path` chooses the language. A BOM and the kind of line end make no difference."""

    def __init__(self, path: str, data: bytes) -> None:
        self.path = path
        self.data = data.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
        if b"\n" not in self.data:
            self.data = self.data.replace(b"\r", b"\n")
        self.grammar = grammars.grammar_of(path)

    @cached_property
    def whole(self) -> "Piece":
        return Piece(self, None, ())

    @cached_property
    def symbols(self) -> dict[str, "Piece"]:
        """By full name. Definitions with the same name, such as overloads, are one symbol."""
        grouped: dict[str, list[Definition]] = {}
        if self.grammar:
            root = grammars.parse(self.grammar, self.data)
            for definition in definitions(self.grammar.family, root):
                grouped.setdefault(definition.name, []).append(definition)
        return {name: Piece(self, name, found) for name, found in grouped.items()}

    def matching(self, symbol: str | None) -> list["Piece"]:
        """The symbol with this full name, or else those whose names end with it."""
        if symbol is None or self.grammar is None:
            return [self.whole]
        if symbol in self.symbols:
            return [self.symbols[symbol]]
        return [piece for name, piece in self.symbols.items() if name.endswith(f".{symbol}")]

    def around(self, first_line: int, last_line: int) -> "Piece":
        """The innermost symbol that holds the code on these lines, or else the whole file."""
        lines = self.data.split(b"\n")
        last_line = min(last_line, len(lines))
        used = [at for at in range(first_line, last_line + 1) if lines[at - 1].strip()]
        holding = [
            piece
            for piece in self.symbols.values()
            if used and any(start <= used[0] and used[-1] <= end for start, end in piece.spans)
        ]
        # Of several symbols on the same lines, the outermost is the one that was selected.
        return min(holding, key=lambda piece: piece.text.count("\n"), default=self.whole)


class Piece:
    """A symbol of a file or, if `symbol` is None, the whole file."""

    def __init__(self, file: SourceFile, symbol: str | None, parts: Sequence[Definition]) -> None:
        self.file, self.symbol, self._parts = file, symbol, parts

    @cached_property
    def spans(self) -> list[tuple[int, int]]:
        """The first and last line of each definition, counted from 1."""
        data = self.file.data
        ranges = [(part.nodes[0].start_byte, part.nodes[-1].end_byte - 1) for part in self._parts]
        return [
            (data.count(b"\n", 0, start) + 1, data.count(b"\n", 0, end) + 1)
            for start, end in ranges or [(0, len(data))]
        ]

    @property
    def line(self) -> int:
        return self.spans[0][0]

    @cached_property
    def text(self) -> str:
        lines = self.file.data.decode(errors="replace").split("\n")
        return "\n".join(line for first, last in self.spans for line in lines[first - 1 : last])

    @cached_property
    def tokens(self) -> list[str]:
        file, grammar = self.file, self.file.grammar
        if grammar is None:
            text = file.data.decode(errors="surrogateescape")
            return plain_files.tokens(grammars.extension(file.path), text)
        if not self._parts:
            return NormalForm(grammar.family).tokens(grammars.parse(grammar, file.data))
        return [
            token
            for part in self._parts
            for node in part.nodes
            for token in NormalForm(grammar.family, part.name_node).tokens(node)
        ]

    @cached_property
    def digest(self) -> str:
        """It ignores layout, comments and the symbol's own name."""
        return _digest(self.tokens)

    def digest_as(self, old_symbol: str) -> str:
        """The digest that this code had under another name, if it refers to itself."""
        old, new = short_name(old_symbol), short_name(self.symbol or "")
        return _digest([old if token == new else token for token in self.tokens])


def short_name(symbol: str) -> str:
    return symbol.rpartition(".")[2]


def _digest(tokens: list[str]) -> str:
    return hashlib.sha256(json.dumps(tokens).encode()).hexdigest()[:16]
