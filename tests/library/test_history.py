"""A memory's versions: who wrote each, restoring one, and erasing them."""

import pytest

from memark.index import history
from memark.library.agent import writes
from memark.library.lifecycle import retention
from tests.support.team import Team
from tests.support.world import mem, record


def versions(world, key, *fields):
    found = world.op("history", id=key)["versions"]
    return [tuple(version[field] for field in fields) for version in found]


def stored(world):
    return world.library.index.db.execute("SELECT text FROM history").fetchall()


def retype(world, old, new):
    world.write("MEMORY.md", world.read("MEMORY.md").replace(old, new))
    world.library.refresh()


@pytest.fixture
def key(world):
    added = world.op("add", title="Port", body="It is 80.")["id"]
    world.op("edit", id=added, body="It is 81.")
    return added


def test_edits_through_memark_and_by_hand_are_versions(world, key):
    retype(world, "It is 81.", "It is 82.")
    assert versions(world, key, "number", "by", "byHand", "body") == [
        (3, "user", True, "It is 82."),
        (2, "user", False, "It is 81."),
        (1, "user", False, "It is 80."),
    ]
    assert "-It is 81.\n+It is 82." in versions(world, key, "diff")[0][0]
    assert versions(world, key, "diff")[-1][0].endswith("@@\n+## Port\n+\n+It is 80.")


def test_a_move_a_pin_and_other_line_ends_make_no_version(world, key):
    retype(world, "\n", "\r\n")
    world.op("batch", ids=[key], pinned=True, folder="Ops")
    for operation in ("archive", "trash", "restore"):
        world.op(operation, ids=[key], apply=True)
    assert versions(world, key, "number") == [(2,), (1,)]


def test_a_file_that_was_empty_for_a_moment_keeps_its_history(world, key):
    text = world.read("MEMORY.md")
    retype(world, text, "")
    world.write("MEMORY.md", text.replace("It is 81.", "It is 82."))
    assert versions(world, key, "body") == [("It is 82.",), ("It is 81.",), ("It is 80.",)]


def test_an_older_file_that_memark_reverses_makes_no_version(world, key):
    backup = world.read("MEMORY.md")
    world.op("edit", id=key, body="It is 82.")
    world.write("MEMORY.md", backup)
    assert versions(world, key, "body") == [("It is 82.",), ("It is 81.",), ("It is 80.",)]


def test_an_accepted_revision_is_the_agents(world, key):
    conversation = writes.Conversation("one", host="Codex")
    proposal = writes.revise(world.library, conversation, key, "It is 443.")
    world.op("accept", ids=[proposal.id], apply=True)
    assert versions(world, key, "by", "name", "body")[0] == ("agent", "Codex", "It is 443.")


def test_an_import_and_its_changes_are_the_imports(world):
    source = world.home / "notes.md"
    for port in (80, 81):
        source.write_text(f"## Port\n\nThe server listens on port {port}.\n")
        world.op("import", path=str(source), apply=True)
        if waiting := world.op("list", shelf="inbox", allIds=True)["ids"]:
            world.op("accept", ids=waiting, apply=True)
    (live,) = world.op("list", allIds=True)["ids"]
    assert versions(world, live, "by") == [("import",), ("import",)]


def test_restoring_brings_back_the_text_and_the_guard_as_a_new_version(world, key):
    world.op("edit", id=key, commands=["nc"], guard="deny", tags=["net"])
    world.op("edit", id=key, title="Ports", commands=[], guard="none", tags=[])
    assert not world.op("history.restore", id=key, number=3)["applied"]
    assert world.op("show", id=key)["title"] == "Ports"
    now = world.op("history.restore", id=key, number=3, apply=True)
    assert (now["title"], now["guard"], now["tags"]) == ("Port", "deny", ["net"])
    assert versions(world, key, "number")[0] == (5,)
    assert world.refusal("history.restore", id=key, number=9).code == "unknown-version"


@pytest.mark.slow
def test_the_command_lists_and_restores(world, key):
    assert "Version 2" in world.run("history", key[:12]).stdout
    world.run("history", key, "--restore", 1, "--yes")
    newest = world.json("history", key)["versions"][0]
    assert (newest["by"], newest["title"], newest["body"]) == ("user", "Port", "It is 80.")


@pytest.mark.parametrize("how", ["purge", "expiry", "hand"])
def test_a_purge_erases_the_history(world, key, how):
    world.op("trash", ids=[key], apply=True)
    assert stored(world)
    if how == "purge":
        world.op("purge", ids=[key], apply=True)
    elif how == "expiry":
        day = world.op("show", id=key)["created"][:4]
        world.write(
            "trash.md",
            world.read("trash.md")
            .replace(f'"{int(day) + 1}-', '"2020-')
            .replace(f'"{day}-', '"2020-'),
        )
        world.library.refresh()
        retention.expire(world.library)
    else:
        world.write("trash.md", "")
    assert world.refusal("history", id=key).code == "unknown-id"
    assert stored(world) == []


def test_the_oldest_versions_are_dropped(world, key, monkeypatch):
    monkeypatch.setattr(history, "MAX_PER_MEMORY", 3)
    monkeypatch.setattr(history, "MAX_IN_ALL", 4)
    for port in range(82, 86):
        world.op("edit", id=key, body=f"It is {port}.")
    assert versions(world, key, "number") == [(6,), (5,), (4,), (3,)]
    other = world.op("add", title="Host")["id"]
    for host in "abc":
        world.op("edit", id=other, body=host)
    assert versions(world, key, "number") == [(6,), (5,)]


@pytest.mark.slow
def test_a_team_memorys_versions_are_its_commits_across_a_rename(world):
    first, second = record(1, "## Port\n\nIt is 80."), record(1, "## Port\n\nIt is 81.")
    team = Team(world, port=first)
    team.merge(other=record(2, "## Other"))
    team.merge(author="Reviewer", port=second)
    team.merge(port=None, ports=second)
    team.clone().trust()
    assert versions(world, mem(1), "by", "name", "body") == [
        ("commit", "Reviewer", "It is 81."),
        ("commit", "Teammate", "It is 80."),
    ]
    world.op("history.restore", id=mem(1), number=1, apply=True)
    assert "It is 80." in (world.project / ".memark/ports.md").read_text()
    assert versions(world, mem(1), "by", "body")[0] == ("user", "It is 80.")
