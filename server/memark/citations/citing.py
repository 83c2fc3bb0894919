"""Turning what a user or a model names into a citation of the code as it is now."""

import difflib
import os
import re

from memark.citations.working_tree import MAX_FILE_BYTES, WorkingTree
from memark.messages import MemarkError, tr
from memark.text.citations import MAX_REFERENCE_CHARS
from memark.text.code.source_file import Piece, SourceFile
from memark.text.types import Citation

_LINES = re.compile(r"L([1-9]\d{0,7})(?:-L?([1-9]\d{0,7}))?", re.A)


def cite(tree: WorkingTree, given: str, cwd: str | None) -> Citation:
    """`given` is `path`, `path#symbol`, or `path#L10-L20` for the symbol around those lines.

    The path is absolute, or relative to `cwd` or to the checkout's root. Raises `bad-citation`.
    """
    if len(given) > MAX_REFERENCE_CHARS or not given.isprintable():
        raise _error(
            tr(
                "A citation is one line of at most {limit} visible characters.",
                limit=MAX_REFERENCE_CHARS,
            )
        )
    # A folder such as `C#` and a private member such as `#size` both hold the separator.
    ends = [len(given), *(at for at, char in enumerate(given) if char == "#")]
    bases = [cwd, tree.root] if cwd and tree.holds(os.path.realpath(cwd)) else [tree.root]
    for end in ends:
        for base in bases:
            if os.path.isfile(path := os.path.join(base, given[:end])):
                return pinned(tree, _piece(_file(tree, path), given[end + 1 :].strip()))
    raise _error(tr("{path} is not a file in this project.", path=given[: ends[-1]]))


def pinned(tree: WorkingTree, piece: Piece) -> Citation:
    citation = Citation(piece.file.path, piece.symbol, piece.digest)
    tree.remember(citation, piece)
    return citation


def _file(tree: WorkingTree, path: str) -> SourceFile:
    if not tree.holds(real := os.path.realpath(path)):
        raise _error(tr("{path} is outside the project, so it cannot be cited.", path=path))
    name = os.path.relpath(real, tree.root).replace(os.sep, "/")
    if (file := tree.file(name)) is None:
        raise _error(
            tr(
                "{path} cannot be read, or is larger than {limit} MiB.",
                path=name,
                limit=MAX_FILE_BYTES >> 20,
            )
        )
    return file


def _piece(file: SourceFile, symbol: str) -> Piece:
    symbol = symbol.replace("::", ".").removesuffix("()")
    found = file.matching(symbol or None)
    if len(found) == 1:
        return found[0]
    if lines := _LINES.fullmatch(symbol):
        return file.around(int(lines[1]), int(lines[2] or lines[1]))
    if found:
        raise _error(
            tr(
                "{path} has several symbols named {symbol}. Choose one of: {names}.",
                path=file.path,
                symbol=symbol,
                names=", ".join(str(piece.symbol) for piece in found[:10]),
            )
        )
    message = tr("{path} defines no symbol named {symbol}.", path=file.path, symbol=symbol)
    if close := difflib.get_close_matches(symbol, file.symbols):
        message += " " + tr("Similar names: {names}.", names=", ".join(close))
    raise _error(message)


def _error(message: str) -> MemarkError:
    return MemarkError("bad-citation", message)
