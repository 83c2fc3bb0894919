"""The author of a shared memory keeps a copy of it, which must not get in the way of the team's."""

import pytest

from memark.api.table import call
from memark.library.agent import writes
from memark.library.library import Library
from tests.support.team import PNPM, Team
from tests.support.world import KEY, mem


@pytest.fixture
def team(world):
    return Team(world, pnpm=PNPM).clone().trust()


def share_and_merge(team, key, **options):
    (file,) = team.world.op("share", ids=[key], apply=True, **options)["files"]
    shared = team.world.project / file["path"]
    team.merge(shared=shared.read_text())
    shared.unlink()
    team.world.git("pull", "-q")
    team.world.library.refresh()
    return key


def add_merged(team, **fields):
    added = team.world.op("add", title="Indent with tabs", body="Always.", project=True, **fields)
    return share_and_merge(team, added["id"])


def team_file(world):
    return (world.project / ".memark/shared.md").read_text()


def test_confirming_a_stale_memory_changes_the_teams_version(world, team):
    (code := world.project / "cart.py").write_text("def total():\n    return 1\n")
    key = add_merged(team, cites=["cart.py#total"], expires="2020-01-01")
    code.write_text("def total():\n    return 2\n")
    (item,) = world.op("stale")["items"]
    world.op("stale.confirm", id=key, version=item["version"])
    assert world.op("stale")["items"] == []
    assert "expires" not in team_file(world)


@pytest.mark.slow
def test_a_false_alarm_is_dismissed_in_the_teams_version(world, team):
    key = add_merged(team)
    team.merge(shared=f"{team_file(world)}{KEY}\n")
    world.git("pull", "-q")
    assert world.op("health.dismiss", id=key, code="secret")["memories"] == []
    assert "dismissed" in team_file(world)


def test_a_merged_memory_is_not_reported_as_removed_while_models_get_it(world, team):
    key = add_merged(team)
    other = world.op("add", title="Wrap at 100", project=True)["id"]
    for operation, ids in (("archive", [key]), ("trash", [key]), ("merge", [key, other])):
        assert world.refusal(operation, ids=ids, apply=True).code == "team-memory"


@pytest.mark.slow
def test_an_archived_copy_does_not_stop_the_user_from_muting_the_teams_version(world, team):
    key = add_merged(team)
    text = team_file(world)
    for version in (None, text):  # the team removes the memory, and then reverts that
        team.merge(shared=version)
        world.git("pull", "-q")
        assert world.titles("archive") == ["Indent with tabs"]
    assert "Always." in team.sent()
    world.op("batch", ids=[key], enabled=False)
    assert "Always." not in team.sent()
    world.op("trash", ids=[key], apply=True)
    assert world.titles("trash") == ["Indent with tabs"]


def test_the_explanation_is_about_the_teams_version(world, team):
    key = add_merged(team, commands=["make fmt"])
    world.op("edit", id=key, title="Indent with spaces", commands=["make lint"])
    (verdict,) = world.op("inject", command="ls", why=[key])["explanation"]
    assert verdict["title"] == "Indent with spaces"


@pytest.mark.parametrize("edited", ["## Build\n\nUse bun to build it.\n", "# Guide\n"])
def test_editing_the_imported_file_leaves_a_merged_memory_in_force(world, team, edited):
    (source := world.project / "AGENTS.md").write_text("## Build\n\nUse make to build it.\n")
    world.op("import", path=str(source), apply=True)
    (card,) = world.op("list", shelf="inbox")["items"]
    share_and_merge(team, card["id"], accept=True)
    source.write_text(edited)
    assert "Use make" in team.sent() and "Use bun" not in team.sent()
    assert world.op("stale")["items"] == []


@pytest.mark.parametrize("is_author", [False, True])
def test_review_offers_a_team_memory_and_replacing_it_mutes_it(world, team, is_author):
    key = add_merged(team) if is_author else mem(1)
    old = world.op("show", id=key)
    new = writes.write(world.library, writes.Conversation("one"), old["title"], "Not on Fridays.")
    assert world.op("review", id=new.id)["nearest"][0]["id"] == key
    accepted = world.op("accept", ids=[new.id], replaces=[key], apply=True)
    assert accepted["archived"] == [] and "muted" in accepted["warnings"][-1]
    assert old["body"] not in team.sent() and "Not on Fridays." in team.sent()
    assert world.git("status", "--porcelain") == ""
    world.op("undo", apply=True)
    assert old["body"] in team.sent()


def test_taking_back_proposes_what_the_team_has_changed(world, team):
    key = add_merged(team)
    world.op("edit", id=key, body="Except in YAML.", paths=["*.py"])
    assert world.op("share.takeBack", ids=[key], apply=True)["warnings"]
    world.op("accept", all=True, apply=True)
    kept = world.op("show", id=key)
    assert (kept["team"], kept["body"], kept["when"]["paths"]) == (
        None,
        "Except in YAML.",
        ["*.py"],
    )


@pytest.mark.slow
def test_a_memory_that_was_taken_back_is_kept_by_a_clone_that_only_sees_the_merge(world, team):
    key = add_merged(team)
    team.clone(to=(other := world.project.with_name("other")))
    world.op("share.takeBack", ids=[key], apply=True)
    world.library.cwd = str(other)
    team.trust().merge(shared=None)
    world.git("pull", "-q", cwd=other)
    assert "Always." in team.sent() and world.titles("archive") == []

    world.op("share", ids=[key], apply=True)
    (file,) = (other / ".memark").glob("indent*")
    for version in (file.read_text(), None):
        team.merge(shared=version)
        world.git("fetch", "-q", cwd=other)
        assert "dismissed" not in file.read_text() and team.sent()
    assert world.titles("archive") == ["Indent with tabs"]


@pytest.mark.slow
@pytest.mark.parametrize("is_project", [True, False], ids=["project", "global"])
def test_the_authors_other_device_gets_a_shared_memory_once_throughout(world, team, is_project):
    team.clone(to=(clone := world.project.with_name("laptop-clone")))
    laptop = Library(str(world.home / "laptop"), cwd=str(clone))
    devices = (world.library, laptop)
    world.git("init", "--quiet", "--bare", remote := world.home / "sync.git")
    for device in devices:
        call(device, "sync.set", {"backend": "git", "url": str(remote), "apply": True})

    def times_sent(text):
        for device in (*devices, world.library):
            call(device, "sync", {})
        return [call(device, "inject", {"all": True})["text"].count(text) for device in devices]

    key = world.op("add", title="Staging", body="It uses port 6543.", project=is_project)["id"]
    (file,) = world.op("share", ids=[key], apply=True)["files"]
    assert times_sent("port 6543") == [1, 1]

    text = (shared := world.project / file["path"]).read_text()
    shared.unlink()
    team.merge(shared=text)
    world.git("pull", "-q")
    assert times_sent("port 6543") == [1, 1]  # the laptop has not pulled
    world.git("pull", "-q", cwd=clone)
    assert times_sent("port 6543") == [1, 1]  # nor has it trusted its clone
    call(laptop, "team.trust", {"apply": True})
    assert times_sent("port 6543") == [1, 1]

    team.merge(shared=text.replace("6543", "7000"))
    for checkout in (world.project, clone):
        world.git("pull", "-q", cwd=checkout)
    assert (times_sent("port 6543"), times_sent("port 7000")) == ([0, 0], [1, 1])

    team.merge(shared=None)
    world.git("pull", "-q")
    assert times_sent("port 7000") == [0, 1]
    world.git("pull", "-q", cwd=clone)
    kept = 0 if is_project else 1  # a global memory was only copied
    assert (times_sent("port 6543"), times_sent("port 7000")) == ([kept, kept], [0, 0])
    assert [call(device, "list", {"shelf": "inbox"})["total"] for device in devices] == [0, 0]
