"""The state that travels. The fixtures were written by version 0.1, and must always open whole."""

import gzip
import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from memark.messages import MemarkError
from memark.sync.merge import fields, state
from memark.sync.merge.register import EMPTY
from tests.support.world import FIXTURES, mem
from tests.sync import servers
from tests.sync.machine import converge
from tests.sync.servers import PASSWORD, USER

RELEASED = FIXTURES / "sync-0.1"


def assert_whole(machine):
    shown = {machine.show(key)["title"]: machine.show(key) for key in machine.ids()}
    assert {title: (memory["body"], memory["folder"]) for title, memory in shown.items()} == {
        "Deploys": ("On Tuesdays.", None),
        "提交前必须跑测试": ("用 `make test`。", "约定"),
        "The shop uses pnpm": ("", None),
    }
    assert (shown["Deploys"]["tags"], shown["Deploys"]["pinned"]) == (["ops", "ci"], True)
    assert shown["The shop uses pnpm"]["project"] == "shop-00000001"
    assert b'name: "shop"' in machine.files()["workspaces/shop-00000001/project.md"]
    (loser,) = machine.op("sync.status")["openConflicts"]
    assert machine.show(loser)["body"] == "On Mondays."
    assert machine.titles("archive") == ["Archived"]
    assert machine.titles("trash") == ["Trashed"]
    assert b"Ran the tests" in machine.files()["workspaces/shop-00000001/2026-12-01.md"]


@pytest.fixture
def released_dav(tmp_path):
    shutil.copytree(RELEASED / "webdav", tmp_path / "dav")
    with servers.wsgidav(tmp_path / "dav") as url:
        yield url


@pytest.mark.slow
def test_a_released_webdav_remote_opens_whole(machine, released_dav):
    a = machine("a").use("webdav", released_dav, user=USER, password=PASSWORD)
    a.write("MEMORY.md", f"<!-- memory:{mem(6)} -->\n## Purged\n")
    assert not a.sync()["uploaded"]
    assert_whole(a)


def test_a_released_git_remote_opens_whole(world, tmp_path, bare, a):
    tree = shutil.copytree(RELEASED / "git", tmp_path / "tree")
    for arguments in ("init", "add --all", "commit -m Released"):
        world.git(*arguments.split(), cwd=tree)
    world.git("push", bare, "HEAD:refs/heads/main", cwd=tree)
    assert not a.sync()["uploaded"]
    assert_whole(a)


def test_a_released_library_still_knows_its_ancestry(machine, tmp_path, released_dav):
    shutil.copytree(RELEASED / "library", tmp_path / "a")
    (tmp_path / "a/state").rename(tmp_path / "a/.state")
    a, b = (
        machine(name).use("webdav", released_dav, user=USER, password=PASSWORD) for name in "ab"
    )
    assert_whole(a)
    a.retype("`make test`", "`just test`", "folders/约定.md")
    converge(a, b)
    assert b.show(mem(2))["body"] == "用 `just test`。"
    assert len(b.ids("inbox")) == 1


def test_fields_and_items_of_a_later_release_are_carried_along(machine, tmp_path, released_dav):
    (file,) = (tmp_path / "dav").iterdir()
    whole = state.load(gzip.decompress(file.read_bytes()), "")[0]
    later = {"later": EMPTY.write({"any": "thing"})}
    whole[mem(2)] = state.encode({**state.decode(whole[mem(2)]), **later})
    whole["kind:new"] = state.encode(later)
    file.write_bytes(gzip.compress(state.dump(whole, note="unknown")))
    a = machine("a").use("webdav", released_dav, user=USER, password=PASSWORD)
    a.sync()
    a.edit(mem(2), body="Edited.")
    a.sync()
    (file,) = (tmp_path / "dav").iterdir()
    after = state.load(gzip.decompress(file.read_bytes()), "")[0]
    assert after["kind:new"] == whole["kind:new"]
    assert state.decode(after[mem(2)])["later"] == later["later"]


@pytest.mark.parametrize(
    ("key", "values", "code"),
    [
        (mem(1), {"home": {"project": "../../outside"}}, "unsafe-remote"),
        (mem(1), {"home": {"project": "C:\\outside"}}, "unsafe-remote"),
        (mem(1), {"home": {"project": "p", "journal": "log", "day": "../../x"}}, "damaged-remote"),
        (fields.project_key("../outside"), {"name": "x"}, "unsafe-remote"),
        (fields.project_key("p"), {"linkedTo": ".."}, "unsafe-remote"),
        (mem(1), {"shelf": {"name": "../outside"}}, "damaged-remote"),
        (mem(1), {"text": f"One\n<!-- memory:{mem(2)} -->\nForged"}, "damaged-remote"),
        (mem(1), {"text": 7}, "damaged-remote"),
        (mem(1), {"meta.pinned": "yes"}, "damaged-remote"),
        (mem(1), {"trash": True}, "damaged-remote"),
        ("mem_short", {}, "damaged-remote"),
        (fields.folder_key("f"), {"order": "first"}, "damaged-remote"),
    ],
)
def test_an_item_that_could_not_be_written_safely_is_refused(key, values, code):
    item = {name: EMPTY.write(value) for name, value in {"text": "One", **values}.items()}
    with pytest.raises(MemarkError) as caught:
        fields.checked(key, state.encode(item))
    assert caught.value.code == code


@pytest.mark.slow
@given(
    st.lists(
        st.tuples(st.integers(0, 2), st.integers(0, 2) | st.sampled_from("abc"), st.integers(0, 9))
    )
)
def test_joining_registers_ignores_order_and_never_leaves_one_empty(steps):
    registers = [EMPTY.write("a")] * 3
    for who, what, at in steps:
        mine = registers[who]
        registers[who] = (
            mine.write(what, at) if isinstance(what, str) else mine.join(registers[what])
        )
    x, y, z = registers
    assert x.join(y).join(z) == z.join(y).join(x) == x.join(y.join(z)).join(x)
    assert x.join(y).join(z).heads
