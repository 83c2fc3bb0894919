"""The exports of Memark 0.1, and the samples of all that 0.2 added to what is stored."""

import shutil
import sqlite3
import time
from contextlib import closing

import pytest

from memark.index.team import clones
from tests.support.agent import Agent
from tests.support.world import FIXTURES, mem
from tests.sync import servers

SAMPLES = FIXTURES / "samples-0.2"
OLD_CHECKOUT = "/home/user/shop"
FIELDS = {
    "Reset the database with care": {
        "when": {
            "paths": ["migrations/**", "!migrations/README.md"],
            "commands": ["make reset"],
            "errors": ["relation * does not exist"],
        },
        "guard": "ask",
    },
    "Totals leave out tax": {
        "cites": [{"path": "cart.py", "symbol": "total", "digest": "0c1a205130418a2c"}]
    },
    "Release freeze": {"expires": "2026-01-31", "expired": True},
    "Build": {"body": "Run `make` at the root.", "source": "import"},
    "Never force-push": {"guard": "deny"},
    "Generated code": {"when": {"paths": ["gen/"], "commands": [], "errors": []}},
    "Write in English": {"project": None},
}


def shown(world, **where):
    memories = (world.op("show", id=item["id"]) for item in world.op("list", **where)["items"])
    return {memory["title"]: memory for memory in memories}


def assert_whole(world):
    found = {
        title: {key: memory[key] for key in FIELDS[title]} for title, memory in shown(world).items()
    }
    assert found == FIELDS
    assert world.titles("inbox") == []


@pytest.mark.parametrize("name", ["export.json", "export.md"])
def test_an_export_of_the_first_release_opens_whole(world, name):
    world.op("import", path=shutil.copy(FIXTURES / "exports-0.1" / name, world.home), apply=True)
    live = shown(world)
    assert {title: (one["body"], one["folder"], one["project"]) for title, one in live.items()} == {
        "Deploys": ("On Tuesdays.", None, None),
        "提交前必须跑测试": ("用 `make test`。", "约定", None),
        "The shop uses pnpm": ("", None, "shop-00000001"),
    }
    assert (live["Deploys"]["tags"], live["Deploys"]["pinned"]) == (["ops", "ci"], True)
    shelved = [world.titles(shelf) for shelf in ("inbox", "archive", "trash")]
    assert shelved == [["Deploys"], ["Archived"], ["Trashed"]]
    assert "Ran the tests" in world.read("workspaces/shop-00000001/2026-12-01.md")


@pytest.mark.parametrize("name", ["export.json", "export.md"])
def test_an_export_keeps_the_new_fields(world, name):
    world.op("import", path=shutil.copy(SAMPLES / name, world.home), apply=True)
    assert_whole(world)


@pytest.mark.slow
def test_a_git_remote_keeps_the_new_fields(world, tmp_path):
    tree = shutil.copytree(SAMPLES / "git", tmp_path / "tree")
    for arguments in ("init -b main", "add --all", "commit -m Released", "clone --bare . ../r.git"):
        world.git(*arguments.split(), cwd=tree)
    world.op("sync.set", backend="git", url=str(tmp_path / "r.git"), apply=True)
    assert not world.op("sync")["uploaded"]
    assert_whole(world)


@pytest.mark.slow
def test_a_webdav_remote_keeps_the_new_fields(world, tmp_path, monkeypatch):
    monkeypatch.setenv("no_proxy", "*")
    with servers.wsgidav(shutil.copytree(SAMPLES / "webdav", tmp_path / "dav")) as url:
        login = {"user": servers.USER, "password": servers.PASSWORD}
        world.op("sync.set", backend="webdav", url=url, apply=True, **login)
        assert not world.op("sync")["uploaded"]
    assert_whole(world)


@pytest.fixture
def library_only(world):
    shutil.copytree(SAMPLES / "library", world.root)
    state = (world.root / "state").rename(world.root / ".state")
    for file in (*world.root.rglob("*.md"), *state.rglob("*.json")):
        file.write_bytes(file.read_bytes().replace(OLD_CHECKOUT.encode(), bytes(world.project)))
    with closing(sqlite3.connect(state / "sessions.db")) as db, db:
        db.execute("UPDATE sessions SET active = ?, cwd = ?", [time.time(), str(world.project)])


@pytest.fixture
def clone(world, library_only):
    """The checkout, as the clone that the library trusts. A clone's id comes from its inode."""
    shutil.copytree(SAMPLES / "checkout", world.project, dirs_exist_ok=True)
    for arguments in (
        "init -b main",
        "add --all",
        "commit -m Released",
        "remote add origin https://example.invalid/team/shop.git",
        "update-ref refs/remotes/origin/main HEAD",
    ):
        world.git(*arguments.split())
    clone_id = clones.clone_at(world.library.layout, str(world.project)).id
    for file in list((world.root / ".state/team").iterdir()):
        file.rename(file.with_name(f"{clone_id}.{file.name.partition('.')[2]}"))


def test_the_library_keeps_the_new_fields(world, library_only):
    assert_whole(world)
    assert world.op("errors.list")["items"] == []


def test_trust_muting_and_an_accepted_edit_still_hold(world, clone):
    status = world.op("team.status")
    assert (status["ref"], status["count"], status["muted"]) == ("origin/main", 5, 1)
    assert (status["error"], status["broken"]) == (None, [])
    assert not shown(world, team=True)["Indent with tabs"]["enabled"]
    assert world.op("show", id=mem(1))["body"] == "It listens on port 7000."
    assert world.op("inject", all=True)["text"].count("That includes commits.") == 1
    assert world.op("inject", command="git push --force")["guard"] == "deny"


def test_the_exported_files_are_up_to_date_and_are_not_sent_again(world, clone):
    export = world.op("team.export")
    assert (export["rules"], export["files"]) == (["claude-code", "cursor", "copilot"], [])
    sent = world.op("inject", all=True, host="cursor")["text"]
    assert "Tax is added" in sent
    assert "That includes commits." not in sent and "run the generator" not in sent


def test_the_cited_code_and_the_imported_file_are_still_followed(world, clone):
    assert [item["memory"]["title"] for item in world.op("stale")["items"]] == ["Release freeze"]
    (world.project / "cart.py").write_text("def total(items):\n    return 0\n")
    (world.project / "CLAUDE.md").write_text("## Build\n\nRun `just` at the root.\n")
    sent = world.op("inject", all=True)["text"]
    assert "Stale citation: cart.py#total" in sent and "`make`" not in sent
    assert shown(world, shelf="inbox")["Build"]["body"] == "Run `just` at the root."


@pytest.mark.slow
def test_the_session_keeps_its_log_and_goes_on(world, clone):
    snapshot, *calls = world.op("sessions.log")["events"]
    assert (snapshot["event"], len(snapshot["memories"])) == ("snapshot", 5)
    assert [(call["event"], call["memories"][0]["pattern"]) for call in calls] == [
        ("deny", "git push --force"),
        ("tool", "migrations/**"),
    ]
    assert "Others lose work." in Agent(world).run("git push --force")
