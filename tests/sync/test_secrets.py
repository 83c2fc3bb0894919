"""Secrets stay on this device, wherever they are written."""

import pytest

from tests.support.world import KEY
from tests.sync.machine import converge


def remote_text(world, bare):
    return world.git("log", "--all", "--patch", "--text", cwd=bare).lower()


@pytest.mark.slow
@pytest.mark.parametrize("shelf", [None, "archive", "trash"])
def test_a_folder_named_with_a_secret_waits_until_it_is_renamed(world, bare, a, b, shelf):
    a.add("Harmless")
    key = a.add("Deploy", folder=f"CI {KEY}")
    if shelf:
        a.do(shelf, key)
    assert [memory["id"] for memory in a.sync()["leftBehind"]["secrets"]] == [key]
    assert KEY[4:20].lower() not in remote_text(world, bare)
    (issue,) = a.op("health", ids=[key])["memories"][0]["issues"]
    assert (issue["code"], issue["dismissible"]) == ("secret", False)
    assert "secret" in [
        found["code"] for file in a.op("check")["files"] for found in file["problems"]
    ]
    a.op("folders.rename", folder=f"CI {KEY}", name="CI")
    converge(a, b)
    assert (b.folders(), b.ids(shelf or "live").count(key)) == (["CI"], 1)
    assert KEY[4:20].lower() not in remote_text(world, bare)


@pytest.mark.slow
def test_renaming_a_synced_folder_to_a_secret_sends_nothing(world, bare, a, b):
    key = a.add("Deploy", folder="CI")
    converge(a, b)
    a.op("folders.rename", folder="CI", name=KEY)
    a.do("archive", key)
    converge(a, b)
    assert (b.folders(), b.titles()) == (["CI"], ["Deploy"])
    assert KEY[4:20].lower() not in remote_text(world, bare)


def test_a_secret_in_a_projects_name_is_not_sent(world, bare, a, b):
    a.add("Deploy", project=True)
    a.op("projects.set", name=f"CI {KEY}")
    a.sync(), b.sync()
    assert b.titles() == ["Deploy"]
    assert KEY[4:20].lower() not in remote_text(world, bare)
    assert (a.sync()["uploaded"], a.library.project().name) == (False, f"CI {KEY}")


def test_a_password_under_its_title_is_masked_and_not_synced(world, bare, a):
    a.add("Harmless")
    a.add("Staging DB password", "Tr0ub4dor&3")
    a.sync()
    assert "tr0ub4dor" not in remote_text(world, bare)
    assert "Tr0ub4dor" not in a.op("inject", all=True)["text"]
