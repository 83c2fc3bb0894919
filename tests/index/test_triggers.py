import pytest

from memark.index import filters, queries
from memark.index.redacted import for_model, has_secret
from memark.text.meta import read_line, write_line
from memark.text.types import Citation, When
from tests.support.world import KEY, mem, record


def indexed(world, *records):
    world.write("MEMORY.md", *records)
    world.op("list")
    return world.library.index


def test_triggers_citations_and_expiry_are_read_and_written_back():
    line = (
        '<!-- meta: {"when":{"paths":["a/**"],"errors":["EPERM"]},"guard":"ask",'
        '"cites":[{"path":"a.py","symbol":"f","digest":"1"},{"path":"b.py"}],'
        '"expires":"2027-01-31"} -->'
    )
    meta, _ = read_line(line)
    assert (meta.when, meta.guard) == (When(("a/**",), (), ("EPERM",)), "ask")
    assert meta.cites == (Citation("a.py", "f", "1"), Citation("b.py"))
    assert write_line(meta) == line


@pytest.mark.parametrize(
    "field", ['"when":"friday"', '"when":{"path":["a"]}', '"guard":true', '"expires":"never"']
)
def test_a_value_that_the_first_release_accepted_is_kept(field):
    line = f"<!-- meta: {{{field}}} -->"
    meta, _ = read_line(line)
    assert not (meta.when or meta.guard or meta.expires)
    assert write_line(meta) == line


def test_the_index_finds_the_few_triggers_that_may_match(world):
    index = indexed(
        world,
        record(1, "## One", when={"commands": ["npm install", "a | b"]}, guard="deny"),
        record(2, "## Two", when={"paths": ["*.{ts,tsx}"], "errors": ["Port * in use"]}),
        record(3, "## Three", when={"paths": ["**"]}),
        record(4, "## No valid pattern", when={"paths": ["[a"]}, guard="deny"),
        record(5, "## Plain"),
    )

    def found(where):
        return sorted(row.id for row in queries.triggered(index, where))

    assert found(filters.EVERYTHING) == [mem(1), mem(2), mem(3)]
    assert found(filters.may_trigger("paths", "web/App.tsx")) == [mem(2), mem(3)]
    assert found(filters.may_trigger("errors", "PORT 80 in use\0\ud800")) == [mem(2)]
    assert found(filters.may_trigger("commands", "ls -l")) == []
    (row,) = queries.triggered(index, filters.may_trigger("commands", "sudo npm install"))
    assert (row.when, row.guard) == (When(commands=("npm install",)), "deny")
    assert index.get(mem(4)).guard is None


def test_a_secret_in_a_pattern_is_hidden_from_models(world):
    index = indexed(world, record(1, "## Log in", when={"commands": [f"gh auth {KEY}"]}))
    entry = index.get(mem(1))
    assert has_secret(entry)
    assert for_model(entry).when.commands == ("gh auth [secret hidden]",)
