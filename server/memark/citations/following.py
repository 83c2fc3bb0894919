"""Finding cited code in a checkout, also after it has been renamed or moved."""

import re
from collections import Counter
from collections.abc import Iterator

from memark.citations.results import Result, Status
from memark.citations.working_tree import Baseline, WorkingTree
from memark.text.code.source_file import Piece, short_name
from memark.text.types import Citation

_DISTINCTIVE_TOKENS = 30
"""Shorter code can equal unrelated code in another file by chance."""
_SIMILAR = 0.6
_SEARCHED_WORDS = 2


def check(tree: WorkingTree, citation: Citation) -> Result:
    """A citation without a digest can only be found or gone."""
    file = tree.file(citation.path)
    in_place = file.matching(citation.symbol) if file else []
    for piece in in_place:
        if citation.digest in (piece.digest, None):
            tree.remember(citation, piece)
            return _result("same", piece, is_known=True)
    baseline = tree.baseline(citation)
    is_known = baseline is not None
    if in_place:
        return _result("changed", in_place[0], is_known=is_known)
    candidates = list(_candidates(tree, citation, baseline))
    same = [piece for piece in candidates if _is_same_code(piece, citation)]
    if found := _closest(same, citation):
        return _result("moved", found, is_known=is_known)
    if baseline and (found := _most_similar(candidates, citation, baseline)):
        return _result("changed", found, is_known=True)
    return Result("gone", citation, 0, is_known)


def piece_of(tree: WorkingTree, result: Result) -> Piece | None:
    file = tree.file(result.now.path) if result.status != "gone" else None
    return next(iter(file.matching(result.now.symbol)), None) if file else None


def _result(status: Status, piece: Piece, *, is_known: bool) -> Result:
    return Result(
        status, Citation(piece.file.path, piece.symbol, piece.digest), piece.line, is_known
    )


def _candidates(tree: WorkingTree, citation: Citation, old: Baseline | None) -> Iterator[Piece]:
    """The new symbols of the cited file, and the symbols of files that share rare words with it."""
    words = sorted(set(re.findall(r"\w{4,80}", old.text if old else "")))
    words = sorted(words, key=len, reverse=True)[:_SEARCHED_WORDS]
    if citation.symbol is None:
        yield from (file.whole for file in tree.files_like(citation.path, words))
        return
    if file := tree.file(citation.path):
        siblings = set(old.siblings if old else ())
        yield from (piece for name, piece in file.symbols.items() if name not in siblings)
    for file in tree.files_like(citation.path, [short_name(citation.symbol), *words]):
        yield from file.symbols.values()


def _is_same_code(piece: Piece, citation: Citation) -> bool:
    if citation.digest not in (piece.digest, citation.symbol and piece.digest_as(citation.symbol)):
        return False
    return (
        piece.file.path == citation.path
        or piece.symbol == citation.symbol
        or len(piece.tokens) >= _DISTINCTIVE_TOKENS
    )


def _closest(pieces: list[Piece], citation: Citation) -> Piece | None:
    """The one piece that kept most of the citation's name and place, if there is no tie."""

    def closeness(piece: Piece) -> tuple[bool, ...]:
        path = piece.file.path
        return (
            piece.symbol == citation.symbol,
            path == citation.path,
            _has_name(piece, citation),
            path.rpartition("/")[2] == citation.path.rpartition("/")[2],
        )

    best = max(map(closeness, pieces), default=None)
    closest = [piece for piece in pieces if closeness(piece) == best]
    return closest[0] if len(closest) == 1 else None


def _most_similar(pieces: list[Piece], citation: Citation, old: Baseline) -> Piece | None:
    """Code that changed as it moved. It must have kept its name or its file."""
    before = Counter(re.findall(r"\w+", old.text))

    def similarity(piece: Piece) -> float:
        after = Counter(re.findall(r"\w+", piece.text))
        return 2 * (before & after).total() / (before.total() + after.total() or 1)

    related = [
        piece for piece in pieces if piece.file.path == citation.path or _has_name(piece, citation)
    ]
    best = max(related, key=similarity, default=None)
    return best if best and similarity(best) >= _SIMILAR else None


def _has_name(piece: Piece, citation: Citation) -> bool:
    return short_name(piece.symbol or "") == short_name(citation.symbol or "")
