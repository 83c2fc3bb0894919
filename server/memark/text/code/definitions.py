"""Finding the named definitions in a syntax tree: functions, types, members and constants."""

from collections.abc import Iterator
from typing import NamedTuple

from tree_sitter import Node

from memark.text.code.grammars import Family, text_of

_MAX_DEPTH = 40

_NAMED: dict[Family, set[str]] = {
    "python": {"function_definition", "class_definition"},
    "javascript": {
        *("function_declaration", "generator_function_declaration", "function_signature"),
        *("class_declaration", "abstract_class_declaration", "interface_declaration"),
        *("method_definition", "method_signature", "abstract_method_signature"),
        *("field_definition", "public_field_definition", "property_signature", "pair"),
        *("type_alias_declaration", "enum_declaration", "internal_module", "module"),
        "variable_declarator",
    },
    "go": {
        *("function_declaration", "method_declaration", "method_elem"),
        *("type_spec", "type_alias", "const_spec", "var_spec"),
    },
    "rust": {
        *("function_item", "function_signature_item", "struct_item", "enum_item", "union_item"),
        *("trait_item", "type_item", "const_item", "static_item", "mod_item", "macro_definition"),
    },
    "java": {
        *("class_declaration", "interface_declaration", "enum_declaration", "record_declaration"),
        *("annotation_type_declaration", "method_declaration", "constructor_declaration"),
        *("variable_declarator", "enum_constant"),
    },
}
_ASSIGNMENTS = {"assignment", "assignment_expression", "type_alias_statement"}
_VARIABLES = {*_ASSIGNMENTS, "variable_declarator", "pair", "const_spec", "var_spec"}
_FUNCTIONS = {
    *("function_definition", "function_declaration", "generator_function_declaration"),
    *("method_definition", "method_declaration", "constructor_declaration", "function_item"),
    *("arrow_function", "function_expression", "func_literal", "lambda_expression"),
}
_WRAPPERS = {
    *("decorated_definition", "lexical_declaration", "variable_declaration", "field_declaration"),
    *("constant_declaration", "type_declaration", "const_declaration", "var_declaration"),
}
"""Nodes that hold a definition's keyword, modifiers or decorators."""
_PREFIXES = {"attribute_item", "decorator"}
"""Nodes that stand before the definition that they belong to."""


class Definition(NamedTuple):
    name: str
    """With the names of what encloses it, as in `Cart.total`."""
    name_node: Node
    nodes: tuple[Node, ...]


def definitions(family: Family, root: Node) -> Iterator[Definition]:
    """The definitions in source order. A function's local variables are not among them."""

    def walk(parent: Node, scope: str, is_local: bool, depth: int) -> Iterator[Definition]:
        for node in parent.named_children if depth < _MAX_DEPTH else ():
            inner = scope + _owner(node)
            for name_node in _names(family, node):
                if not is_local or node.type not in _VARIABLES or _holds_function(node):
                    name = scope + _owner(node) + _plain_name(name_node)
                    yield Definition(name, name_node, _extent(node))
                    inner = name + "."
            yield from walk(node, inner, is_local or node.type in _FUNCTIONS, depth + 1)

    return walk(root, "", False, 0)


def _names(family: Family, node: Node) -> list[Node]:
    if node.type in _ASSIGNMENTS:
        left = node.child_by_field_name("left")
        is_export = family == "javascript" and left and left.type == "member_expression"
        return [left] if left and (is_export or left.type in ("identifier", "type")) else []
    if node.type not in _NAMED[family]:
        return []
    fields = ("name", "property", "key")
    names = [name for field in fields for name in node.children_by_field_name(field)]
    return [name for name in names if name.type.endswith("identifier") or name.type == "string"]


def _plain_name(node: Node) -> str:
    name = "".join(text_of(node).split()).strip("'\"").replace(".prototype.", ".")
    return name.removeprefix("module.").removeprefix("exports.")


def _owner(node: Node) -> str:
    """The type that a Go method or a Rust `impl` belongs to, followed by a dot."""
    field = {"impl_item": "type", "method_declaration": "receiver"}.get(node.type)
    owner = node.child_by_field_name(field) if field else None
    while owner and owner.named_children:
        named = owner.child_by_field_name("type") or owner.child_by_field_name("name")
        owner = named or owner.named_children[0]
    return f"{text_of(owner)}." if owner else ""


def _holds_function(node: Node) -> bool:
    value = node.child_by_field_name("value")
    return value is not None and value.type in _FUNCTIONS


def _extent(node: Node) -> tuple[Node, ...]:
    parent = node.parent
    if parent and parent.type in _WRAPPERS:
        same_kind = [child for child in parent.named_children if child.type == node.type]
        # A Go constant without a value takes it from its place in the group.
        if len(same_kind) == 1 or (node.type == "const_spec" and "iota" in text_of(parent)):
            node = parent
    nodes, before = [node], node.prev_named_sibling
    while before and (before.type in _PREFIXES or before.is_extra):
        if not before.is_extra:
            nodes.insert(0, before)
        before = before.prev_named_sibling
    return tuple(nodes)
