"""A syntax tree as a list of tokens, without anything that a formatter or a comment changes.

Users' files store digests of these lists, so a change here makes their citations stale. The list
holds no names of node types, since those change between releases of a grammar.
"""

import re
import textwrap
from collections.abc import Iterator
from decimal import Decimal

from tree_sitter import Node

from memark.text.code.grammars import Family, text_of

_OPEN, _CLOSE = "\0(", "\0)"
"""These enclose the parts of a node, so nesting counts although parentheses and indents do not."""
_MAX_DEPTH = 150

_PARENTHESISED = {"parenthesized_expression", "parenthesized_type"}
_OPTIONAL_PARENTHESES = {"with_clause", "import_from_statement", "inferred_parameters"}
_TUPLES = {"tuple", "expression_list", "pattern_list", "tuple_pattern"}
_LITERALS = {
    *("string_literal", "raw_string_literal", "interpreted_string_literal", "regex"),
    *("char_literal", "character_literal", "rune_literal", "format_specifier"),
}
_NUMBER = re.compile(r"integer|float|number|.*(?:int|integer|float|point|imaginary)_literal")
_DECIMAL = re.compile(r"(?:\d+\.\d*|\.\d+|\d+(?=e))(?:e[-+]?\d{1,3})?")
_ESCAPE = re.compile(r"\\(?:x[0-9a-fA-F]{2}|u[0-9a-fA-F]{4}|U[0-9a-fA-F]{8}|.)", re.S)
_RUST_EXITS = {"return_expression", "break_expression", "continue_expression"}


class NormalForm:
    """`name` is the node of a definition's own name, which is left out so that it can be renamed."""

    def __init__(self, family: Family, name: Node | None = None) -> None:
        self._family, self._name = family, name

    def tokens(self, node: Node, parent: str = "", depth: int = 0) -> list[str]:
        kind = node.type
        if node == self._name:
            return ["\0name"]
        if depth > _MAX_DEPTH:
            return text_of(node).split()
        if kind in ("string", "concatenated_string") and node.is_named:
            return self._string(node, parent, depth)
        if kind in _LITERALS:
            text = text_of(node)
            return [textwrap.dedent(text[3:]) if text.startswith('"""') else text]
        if not node.child_count:
            return self._leaf(node)
        parts = [self.tokens(child, kind, depth + 1) for child in self._kept(node, parent)]
        parts = [part for part in parts if part]
        if self._is_tuple(node):
            parts = [["\0tuple"], *parts]
        tokens = [token for part in parts for token in part]
        if self._family == "python" and kind == "type":
            # The grammar nests an annotation differently once it is put in parentheses.
            return [token for token in tokens if token not in (_OPEN, _CLOSE)]
        return [_OPEN, *tokens, _CLOSE] if len(parts) > 1 else tokens

    def _leaf(self, node: Node) -> list[str]:
        text = text_of(node)
        if node.type == "jsx_text":
            return text.split()
        if node.is_named and _NUMBER.fullmatch(node.type):
            text = text.lower().replace("_", "")
            if _DECIMAL.fullmatch(text):
                number = f"{Decimal(text):f}"
                whole, _, fraction = number.partition(".")
                text = f"{whole}.{fraction.rstrip('0')}"
                return [text.rstrip(".") if self._family == "javascript" else text]
        return [text] if text and (node.is_named or not text.isspace()) else []

    def _kept(self, node: Node, parent: str) -> list[Node]:
        """The children that mean something."""
        kind = node.type
        children = [child for child in node.children if not _is_comment(child)]
        if self._is_empty(node, children, parent):
            return []
        if self._has_optional_brackets(node, children, parent):
            children = [child for child in children if child.type not in ("(", ")", "{", "}")]
        if kind == "union_type" and children[0].type == "|":
            del children[0]
        return [
            child
            for at, child in enumerate(children)
            if not self._is_optional_separator(kind, children, at)
        ]

    def _is_empty(self, node: Node, children: list[Node], parent: str) -> bool:
        kind = node.type
        if kind == "empty_statement":
            return parent != "for_statement"
        if kind == "expression_statement" and self._family == "python":  # a docstring
            is_string = [child.type for child in children] == ["string"]
            return is_string and "f" not in _prefix(children[0])
        if kind == "jsx_expression":
            return all(text_of(child) in ('" "', "' '") for child in children[1:-1])
        if kind == "enum_body_declarations":
            return len(children) == 1
        takes_arguments = parent in ("class_definition", "new_expression")
        return takes_arguments and kind in ("argument_list", "arguments") and len(children) == 2

    def _has_optional_brackets(self, node: Node, children: list[Node], parent: str) -> bool:
        kind = node.type
        inner = children[1].type if len(children) == 3 else None
        if kind in _PARENTHESISED:
            # `(a?.b).c` is not `a?.b.c`, and in Rust `(a.f)()` is not `a.f()`.
            ends_chain = inner == "member_expression" and "?." in text_of(node)
            return not (
                (ends_chain and parent == "member_expression")
                or (inner == "field_expression" and parent == "call_expression")
            )
        if self._family == "python" and kind in _TUPLES:
            return True
        if self._family == "rust" and kind == "block":
            is_body = parent in ("match_arm", "closure_expression")
            if not (is_body and inner):
                return False
            only = children[1]
            return not text_of(only).endswith(";") or any(
                child.type in _RUST_EXITS for child in only.children[:1]
            )
        return (
            kind in _OPTIONAL_PARENTHESES
            or (kind == "formal_parameters" and parent == "arrow_function")
            or (kind == "argument_list" and inner == "generator_expression")
        )

    def _is_optional_separator(self, kind: str, children: list[Node], at: int) -> bool:
        token = children[at].type
        if token not in (",", ";"):
            return False
        if kind in ("object_type", "interface_body"):
            return True
        if token == ";":
            if self._family == "rust":  # where it usually discards a value
                return kind == "expression_statement" and children[0].type in _RUST_EXITS
            return kind not in ("for_statement", "for_clause")
        rest = children[at + 1 : at + 2]
        if rest and rest[0].type not in (")", "]", "}", ">", "enum_body_declarations"):
            return False
        if kind == "subscript" or (self._family == "rust" and kind.startswith("tuple_")):
            return sum(child.type == "," for child in children) > 1  # `x[1,]` is not `x[1]`
        return children[at - 1].type not in (",", "[")  # a hole in an array

    def _is_tuple(self, node: Node) -> bool:
        if self._family != "python" or node.type not in _TUPLES:
            return False
        return node.type != "tuple_pattern" or any(child.type == "," for child in node.children)

    def _string(self, node: Node, parent: str, depth: int) -> list[str]:
        """A Python or JavaScript string, whatever its quotes and however it is split."""
        if self._family != "python":
            value = _unescaped(text_of(node)[1:-1])
            is_key = parent in ("pair", "property_signature") and not node.prev_named_sibling
            return [value if is_key else f'"{value}']
        strings = [node] if node.type == "string" else node.named_children
        tokens = ['b"' if "b" in _prefix(strings[0]) else '"']
        for piece in (piece for string in strings for piece in _pieces(string)):
            if isinstance(piece, str):
                tokens[-1] += piece
            else:
                tokens += [*self.tokens(piece, "string", depth + 1), '"']
        return tokens if len(tokens) == 1 else [_OPEN, *tokens, _CLOSE]


def _is_comment(node: Node) -> bool:
    return node.is_extra and not node.is_error


def _prefix(string: Node) -> str:
    return text_of(string.children[0]).lower() if string.children else ""


def _pieces(string: Node) -> Iterator[str | Node]:
    """The text and the interpolations of a Python string."""
    for child in string.children[1:-1]:
        if child.type != "string_content":
            yield child
            continue
        text, prefix = text_of(child), _prefix(string)
        if "f" in prefix:
            text = text.replace("{{", "{").replace("}}", "}")
        yield text.replace("\\", "\\\\") if "r" in prefix else _unescaped(text)
    if "r" in _prefix(string):  # The grammar counts final backslashes as part of the closing quote.
        yield text_of(string.children[-1]).rstrip("'\"") * 2


def _unescaped(text: str) -> str:
    def plain(match: re.Match[str]) -> str:
        escape = match[0]
        return escape[1] if escape[1] in "'\"" else escape[:2] + escape[2:].lower()

    return _ESCAPE.sub(plain, text)
