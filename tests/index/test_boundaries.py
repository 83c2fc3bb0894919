"""The index's tables and the `meta` line's syntax are known only to the modules that own them."""

import ast
import re

import pytest

from tests.support.world import ROOT

SOURCE = ROOT / "server/memark"
SQL = re.compile(
    r"\b(SELECT .*FROM|INSERT (OR \w+ )?INTO|UPDATE \w+ SET|DELETE FROM|CREATE (TABLE|INDEX)|PRAGMA"
    r"|WHERE|ORDER BY|GROUP BY|IS (NOT )?NULL)\b|\w+ (=|IS) \?(\s|$)",
    re.S,
)
SQL_CALLS = {"execute", "executemany", "executescript", "create_function", "Filter", "Order"}


@pytest.fixture(scope="module")
def nodes():
    """Each syntax node of the package, with its file's path and its place as `path:line`."""
    return [
        (name, f"{name}:{node.lineno}", node)
        for path in SOURCE.rglob("*.py")
        for name in [path.relative_to(SOURCE).as_posix()]
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.expr)
    ]


def name_of(node):
    return getattr(node, "attr", None) or getattr(node, "id", None)


def is_text(node):
    return isinstance(node, ast.Constant) and isinstance(node.value, str)


def is_sql(node):
    if isinstance(node, ast.Call):
        return name_of(node.func) in SQL_CALLS
    return is_text(node) and bool(SQL.search(node.value))


@pytest.mark.slow
def test_sql_is_only_in_the_index_and_the_sessions(nodes):
    packages = {name.partition("/")[0]: place for name, place, node in nodes if is_sql(node)}
    assert set(packages) == {"index", "sessions"}, packages


@pytest.mark.slow
def test_nothing_searches_a_meta_line_as_text(nodes):
    """A tag, or any other value, can be spelled like a key."""

    def searches(node):
        if isinstance(node, ast.Compare):
            return isinstance(node.ops[0], ast.In | ast.NotIn) and (
                name_of(node.comparators[0]) == "meta_line"
            )
        return is_text(node) and re.search(r"\(meta_line|meta_line (LIKE|GLOB)", node.value)

    assert [place for _, place, node in nodes if searches(node)] == []
