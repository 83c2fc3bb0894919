import shutil

import pytest

from memark.api.table import call
from memark.library.library import Library
from tests.support.cited_shop import CART, change_total, rewrite, shop
from tests.support.world import record


def problems(world, **request):
    files = world.op("check", **request)["files"]
    return [(one["code"], one["message"]) for file in files for one in file["problems"]]


def reasons(world):
    return [reason for item in world.op("stale")["items"] for reason in item["reasons"]]


def test_layout_comments_and_other_code_raise_nothing(world):
    shop(world)
    cart = world.project / "src/cart.py"
    rewrite(cart, "discount=0):", "\n    discount=0,\n):  # in euros")
    rewrite(cart, "len(items)", "len(set(items))")
    assert (problems(world), reasons(world)) == ([], [])


def test_a_change_is_shown_as_a_diff_until_it_is_confirmed(world):
    memory = shop(world, commit=False)
    change_total(world.project)
    assert problems(world) == [("stale-citation", "The cited code src/cart.py#total has changed.")]
    assert world.op("health")["memories"][0]["issues"][0]["code"] == "stale-citation"
    (item,) = world.op("stale")["items"]
    assert "discount, 2)\n+    return round(" in item["reasons"][0]["diff"]

    change_total(world.project, 4)
    assert world.refusal("stale.confirm", id=memory, version=item["version"]).code == "stale"
    world.op("stale.confirm", id=memory, version=world.op("stale")["items"][0]["version"])
    assert problems(world) == []
    change_total(world.project, 5)
    assert "discount, 4)\n+" in reasons(world)[0]["diff"]


def test_another_machine_finds_the_old_code_in_git(world):
    shop(world)
    shutil.rmtree(world.root / ".state/cited-code")
    change_total(world.project)
    world.git("commit", "-qam", "Round to three digits")
    assert "discount, 2)\n+" in reasons(world)[0]["diff"]


@pytest.mark.slow
@pytest.mark.parametrize("commit", [True, False])
@pytest.mark.parametrize(
    ("path", "name"),
    [("src/cart.py", "amount"), ("lib/basket.py", "total"), ("lib/basket.py", "amount")],
)
def test_a_rename_or_a_move_is_followed(world, path, name, commit):
    memory = shop(world, commit=commit)
    (world.project / "src/cart.py").unlink()
    (world.project / "lib").mkdir()
    (world.project / path).write_text(CART.replace("def total", f"def {name}"))
    message = f"The cited code src/cart.py#total is now {path}#{name}."
    assert (problems(world), reasons(world)) == ([("loose-citation", message)], [])

    assert world.op("check.fix")["count"] == 1
    assert problems(world) != []
    world.op("check.fix", apply=True)
    assert problems(world) == []
    assert world.op("show", id=memory)["cites"][0]["path"] == path


@pytest.mark.slow
def test_a_function_that_calls_itself_and_a_whole_file_are_followed(world):
    shop(world)
    (world.project / "walk.py").write_text("def walk(node):\n    return map(walk, node)\n")
    (world.project / "ci.yml").write_text("timeout-minutes: 10\n")
    world.op("add", title="Walking", cites=["walk.py#walk", "ci.yml"])
    rewrite(world.project / "walk.py", "walk", "visit")
    (world.project / "ci.yml").rename(world.project / "src/build.yml")
    assert [code for code, _ in problems(world)] == ["loose-citation"] * 2
    assert world.op("check.fix", apply=True)["count"] == 2
    assert problems(world) == []


def test_code_that_changed_as_it_moved_is_stale_and_no_fix_confirms_it(world):
    shop(world)
    change_total(world.project)
    world.git("mv", "src/cart.py", "src/basket.py")
    world.op("check.fix", apply=True)
    assert "has changed, and is now src/basket.py#total" in reasons(world)[0]["message"]


def test_deleted_code_is_not_taken_for_an_older_function_with_the_same_body(world):
    memory = shop(world)
    twins = "def size(items):\n    return len(items)\n"
    (world.project / "src/cart.py").write_text(CART + twins)
    (world.project / "src/other.py").write_text(twins.replace("size", "length"))
    world.op("batch", ids=[memory], cites=["src/cart.py#count"])
    (world.project / "src/cart.py").write_text(twins)
    assert "no longer exists" in reasons(world)[0]["message"]
    world.op("stale.confirm", id=memory)
    assert world.op("show", id=memory)["cites"] == []


def test_each_worktree_has_its_own_state(world):
    shop(world)
    other = world.project.parent / "feature"
    world.git("worktree", "add", "-q", other)
    change_total(other)
    assert len(call(Library(cwd=str(other)), "stale")["items"]) == 1
    assert reasons(world) == []


def test_a_global_memory_is_stale_only_in_the_project_that_had_its_code(world):
    shop(world, project=False)
    change_total(world.project)
    other = world.project.parent / "blog"
    shutil.copytree(world.project / "src", other / "src")
    assert call(Library(cwd=str(other)), "stale")["items"] == []
    assert len(reasons(world)) == 1


def test_citations_written_by_hand_are_checked_and_never_read_outside_the_project(world):
    shop(world)
    (world.project.parent / "outside.py").write_text("x = 1")
    file = world.write(
        world.project / "NOTES.md",
        record(1, "## A", cites=[{"path": "src/cart.py", "symbol": "count"}]),
        record(2, "## B", cites=[{"path": "../outside.py"}]),
        record(3, "## C", cites=["src/cart.py"]),
    )
    codes = [code for code, _ in problems(world, paths=[str(file)])]
    assert codes == ["loose-citation", "stale-citation", "bad-citation"]
    world.op("check.fix", paths=[str(file)], apply=True)
    assert file.read_text().count('"digest"') == 1


@pytest.mark.slow
def test_a_flag_fails_ci_on_a_stale_team_memory_without_a_library(world):
    cites = world.op("show", id=shop(world))["cites"]
    world.write(world.project / ".memark/totals.md", record(1, "## Totals", cites=cites))
    world.library.index.close()
    shutil.rmtree(world.root)
    change_total(world.project)
    assert "warning[stale-citation]" in world.run("check", ".memark").stdout
    failed = world.run("check", ".memark", "--fail-on-stale", expect=1)
    assert "error[stale-citation]" in failed.stdout
    (world.project / "src/cart.py").write_text(CART.replace("def total", "def amount"))
    assert "Applied 1 fix." in world.run("check", ".memark", "--fix", "--yes").stdout
    assert "amount" in (world.project / ".memark/totals.md").read_text()
