"""The languages whose symbols can be cited. Each grammar is an installed package."""

import posixpath
from functools import cache
from importlib import import_module
from typing import Literal, NamedTuple

from tree_sitter import Language, Node, Parser

Family = Literal["python", "javascript", "go", "rust", "java"]


class Grammar(NamedTuple):
    family: Family
    """TypeScript belongs to the JavaScript family, since code moves between the two."""
    module: str
    function: str = "language"


_JAVASCRIPT = Grammar("javascript", "tree_sitter_javascript")
_TYPESCRIPT = Grammar("javascript", "tree_sitter_typescript", "language_typescript")
_BY_EXTENSION = {
    **dict.fromkeys((".py", ".pyi"), Grammar("python", "tree_sitter_python")),
    **dict.fromkeys((".js", ".jsx", ".mjs", ".cjs"), _JAVASCRIPT),
    **dict.fromkeys((".ts", ".mts", ".cts"), _TYPESCRIPT),
    ".tsx": _TYPESCRIPT._replace(function="language_tsx"),
    ".go": Grammar("go", "tree_sitter_go"),
    ".rs": Grammar("rust", "tree_sitter_rust"),
    ".java": Grammar("java", "tree_sitter_java"),
}


def extension(path: str) -> str:
    return posixpath.splitext(path)[1].lower()


def grammar_of(path: str) -> Grammar | None:
    return _BY_EXTENSION.get(extension(path))


def related_extensions(path: str) -> list[str]:
    """The extensions of the files to which code in this file can move."""
    own = grammar_of(path)
    related = [key for key, other in _BY_EXTENSION.items() if own and other.family == own.family]
    return related or [extension(path)]


def parse(grammar: Grammar, data: bytes) -> Node:
    return Parser(_language(grammar)).parse(data).root_node


def text_of(node: Node) -> str:
    return (node.text or b"").decode(errors="surrogateescape")


@cache
def _language(grammar: Grammar) -> Language:
    return Language(getattr(import_module(grammar.module), grammar.function)())
