"""A path that is typed as a shell completes it becomes a pattern from the project's root."""

import pytest

from memark.api.table import call
from memark.library.library import Library


@pytest.fixture(autouse=True)
def checkout(world):
    world.git("init", "-q")
    for path in ("Makefile", "src/main.py", "web/src/App.tsx", "web/Makefile", "web/gen/api.ts"):
        world.write(world.project / path, "")


def in_web(world, operation, **arguments):
    library = Library(cwd=str(world.project / "web"))
    try:
        return call(library, operation, arguments)
    finally:
        library.index.close()


def paths(world, memory_id):
    return world.op("show", id=memory_id)["when"]["paths"]


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("{root}/src/main.py", "src/main.py"),
        ("{root}/Makefile", "/Makefile"),
        ("{root}/web/", "/web/"),
        ("{root}/", "**"),
        ("{root}/new/**/*.sql", "new/**/*.sql"),
        ("src/App.tsx", "web/src/App.tsx"),
        ("./gen/", "web/gen/"),
        ("gen/**/*.ts", "web/gen/**/*.ts"),
        *((same, same) for same in ("src/main.py", "src/**", "gen/", "*.ts", "/gen/x", "new/a.py")),
    ],
)
def test_a_path_is_stored_from_the_root(world, typed, stored):
    added = in_web(world, "add", title="Care", paths=[typed.format(root=world.project)])["id"]
    assert paths(world, added) == [stored]


def test_a_changed_guard_stops_the_file_that_was_named(world):
    added = world.op("add", title="Generated", project=True)["id"]
    keep = f"!{world.project}/web/gen/keep.ts"
    in_web(world, "batch", ids=[added], paths=["gen/*.ts", keep], guard="deny")
    assert in_web(world, "inject", path="gen/api.ts")["guard"] == "deny"
    assert in_web(world, "inject", path="gen/keep.ts")["guard"] is None
    world.op("edit", id=added, paths=[f"{world.project}/src/"])
    assert paths(world, added) == ["/src/"]


def test_a_pattern_that_the_memory_already_has_is_kept(world):
    added = world.op("add", title="Care", paths=["gen/api.ts"])["id"]
    in_web(world, "edit", id=added, paths=["gen/api.ts", "src/App.tsx"])
    assert paths(world, added) == ["gen/api.ts", "web/src/App.tsx"]


def test_a_link_to_the_checkout_leads_into_it(world, tmp_path):
    (tmp_path / "link").symlink_to(world.project)
    added = world.op("add", title="Care", paths=[f"{tmp_path}/link/src/*.py"])["id"]
    assert paths(world, added) == ["src/*.py"]


def test_a_file_in_the_home_folder_is_refused_as_it_is_with_a_tilde(world):
    error = world.refusal("add", title="Keys", paths=[f"{world.home}/.ssh/config"], guard="deny")
    assert error.code == "bad-trigger" and "cannot lead out" in error.message


def test_a_project_may_hold_a_folder_with_its_own_absolute_path(world):
    """As `/app/models/` does in a Rails project that is checked out in `/app`."""
    (world.project / world.project.relative_to("/")).mkdir(parents=True)
    pattern = f"{world.project}/models/"
    assert paths(world, world.op("add", title="Models", paths=[pattern])["id"]) == [pattern]
