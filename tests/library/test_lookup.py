"""Naming a memory by its title."""

import pytest

from memark.library.agent import reads
from memark.messages import MemarkError
from tests.support.team import GUARD, Team
from tests.support.world import mem, record


def test_a_unique_title_names_a_memory_in_any_case(world):
    added = world.op("add", title="Über ports")["id"]
    assert world.op("show", id="über  PORTS")["id"] == added
    assert world.op("edit", id="Über ports", title="Ports")["id"] == added
    assert world.op("batch", ids=["Ports"], pinned=True)["count"] == 1
    assert world.op("move", ids=["Ports"], folder="Work")["count"] == 1
    assert world.op("history", id="Ports")["versions"][0]["title"] == "Ports"
    assert world.op("trash", ids=["Ports"], apply=True)["count"] == 1
    assert world.op("restore", ids=["Ports"], apply=True)["count"] == 1
    assert world.refusal("show", id="Port").code == "unknown-id"


def test_an_ambiguous_name_lists_the_candidates(world):
    world.write("MEMORY.md", record(1, "## Ports\n\n80"))
    world.write("inbox.md", record(2, "## Ports\n\n81", home={}))
    for name in ("Ports", "mem_00"):
        error = world.refusal("show", id=name)
        assert error.code == "ambiguous-id"
        assert sorted(error.message.splitlines()[1:]) == [
            f"  {mem(1)}  Ports (global)",
            f"  {mem(2)}  Ports (global, in the inbox)",
        ]
    world.op("reject", ids=[mem(2)], apply=True)
    assert world.op("show", id="Ports")["id"] == mem(1)


def test_a_title_that_also_starts_another_id_is_ambiguous(world):
    world.write("MEMORY.md", record(1, "## DB"), record(0xDB << 120, "## Other"))
    assert world.refusal("trash", ids=["DB"], apply=True).code == "ambiguous-id"


def test_a_model_is_not_told_the_candidates(world):
    world.write("MEMORY.md", record(1, "## Ports"), record(2, "## Hosts"))
    world.library.refresh()
    with pytest.raises(MemarkError) as caught:
        reads.visible(world.library, "mem_00")
    assert "Ports" not in caught.value.message


def test_part_of_a_title_names_no_memory_and_lists_those_that_have_it(world):
    added = world.op("add", title="Never Force-Push", project=True)["id"]
    world.op("add", title="Pushing", body="Do not force-push.")
    error = world.refusal("trash", ids=["force-push"], apply=True)
    assert error.code == "unknown-id"
    assert error.message.splitlines()[1:] == [
        "These titles contain it:",
        f"  {added}  Never Force-Push (project shop)",
    ]


@pytest.mark.slow
def test_a_shared_memory_is_suggested_once(world):
    Team(world, force=GUARD).clone().trust()
    world.write("MEMORY.md", GUARD)
    assert world.refusal("show", id="force").message.count(mem(2)) == 1
