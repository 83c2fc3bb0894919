import pytest

from memark.api.table import call
from memark.library.library import Library
from tests.support.cited_shop import change_total, shop
from tests.support.mcp_agent import running_agent


def cited(world, memory_id):
    return [(one["path"], one["symbol"]) for one in world.op("show", id=memory_id)["cites"]]


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("src/cart.py", ("src/cart.py", None)),
        ("./src/cart.py#count()", ("src/cart.py", "count")),
        ("src/cart.py#L5-L7", ("src/cart.py", "total")),
        ("src/cart.py#L5-L10", ("src/cart.py", None)),
        ("C#/lib.rs#Cart::add", ("C#/lib.rs", "Cart.add")),
        ("C#/lib.rs#clear", ("C#/lib.rs", "Cart.clear")),
        ("C#/Cart.cs#Add", ("C#/Cart.cs", None)),
    ],
)
def test_code_can_be_named_in_several_ways(world, given, expected):
    memory = shop(world, commit=False)
    (world.project / "C#").mkdir()
    (world.project / "C#/lib.rs").write_text("impl Cart { fn add() {} fn clear() {} }")
    (world.project / "C#/Cart.cs").write_text("class Cart { void Add() {} }")
    world.op("batch", ids=[memory], cites=[given])
    assert cited(world, memory) == [expected]


def test_a_path_is_relative_to_the_working_folder_or_the_root(world):
    shop(world)
    library = Library(cwd=str(world.project / "src"))
    cites = ["cart.py#count", "src/cart.py#TAX", f"{world.project / 'src/cart.py'}"]
    added = call(library, "add", {"title": "Counting", "cites": cites})
    assert [path for path, _ in cited(world, added["id"])] == ["src/cart.py"] * 3


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        ("src/nothing.py#total", "src/nothing.py is not a file"),
        ("src", "src is not a file"),
        ("src/cart.py#totl", "Similar names: total"),
        ("two.py#m", "Choose one of: A.m, B.m"),
        ("../outside.py", "outside the project"),
        ("large.txt", "larger than 2 MiB"),
        ("src/cart.py\n#total", "one line"),
    ],
)
def test_a_citation_that_names_nothing_is_refused(world, given, cause):
    shop(world, commit=False)
    (world.project / "two.py").write_text("class A:\n def m(): ...\nclass B:\n def m(): ...")
    (world.project / "large.txt").write_bytes(b"x" * (3 << 20))
    (world.project.parent / "outside.py").write_text("x = 1")
    error = world.refusal("add", title="Other", cites=[given])
    assert (error.code, cause in error.message) == ("bad-citation", True)
    assert world.titles() == ["Totals"]


def test_an_edit_keeps_a_warning_and_citing_again_ends_it(world):
    memory = shop(world, commit=False)
    change_total(world.project)
    world.op("edit", id=memory, cites=["src/cart.py#total", "src/cart.py#count"])
    assert len(world.op("stale")["items"]) == 1
    world.op("batch", ids=[memory], cites=["src/cart.py#total"])
    assert world.op("stale")["items"] == []


@pytest.mark.slow
def test_the_command_line_sets_shows_and_removes_citations(world):
    memory = shop(world, commit=False)
    world.run("set", memory, "--cite", "src/cart.py#count", "--cite", "src/cart.py")
    assert "Cites: src/cart.py#count\nCites: src/cart.py\n" in world.run("show", memory).stdout
    world.run("set", memory, "--cite", "")
    assert cited(world, memory) == []


@pytest.mark.slow
async def test_an_agent_proposes_citations_and_the_user_accepts_them(world):
    memory = shop(world)
    change_total(world.project)
    async with running_agent(world) as agent:
        new = await agent.propose(
            "write", title="Counting", body="Lines, not units.", cites=["src/cart.py#count"]
        )
        assert "no symbol" in await agent.refusal(
            "write", title="Other", body="Text.", cites=["src/cart.py#other"]
        )
        read = await agent.call("read", id=memory)
        assert "Cites: src/cart.py#total" in read
        revision = await agent.propose("revise", id=memory, cites=["src/cart.py#total"])
    assert cited(world, new) == [("src/cart.py", "count")]
    assert "+Cites: src/cart.py#total (" in world.op("proposals.diff", id=revision)["diff"]
    assert len(world.op("stale")["items"]) == 1
    world.op("accept", ids=[revision], apply=True)
    assert world.op("stale")["items"] == []
