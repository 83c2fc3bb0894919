import shutil

import pytest

from memark.api.table import call
from memark.library.library import Library
from memark.store.projects import normalise_remote, project_at


def clone(world, name, remote=None):
    folder = world.project.parent / name
    world.git("init", "-q", folder)
    if remote:
        world.git("remote", "add", "origin", remote, cwd=folder)
    return folder


def key(world, folder):
    return project_at(world.library.layout, str(folder)).key


def remember(folder):
    call(Library(cwd=str(folder)), "add", {"title": "Ours", "project": True})


@pytest.mark.parametrize(
    "url",
    [
        "git@example.com:Team/shop.git",
        "https://me:p@ss@example.com/team/shop/",
        "ssh://git@example.com:2222/team/shop",
    ],
)
def test_a_remote_is_the_same_however_it_is_reached(url):
    assert normalise_remote(url) == "example.com/team/shop"


def test_clones_worktrees_and_subfolders_share_a_key(world):
    one, two = (
        clone(world, "one", "git@example.com:a/shop.git"),
        clone(world, "two", "https://example.com/a/shop"),
    )
    world.git("commit", "--allow-empty", "-m", "First", cwd=one)
    world.git("worktree", "add", "../tree", cwd=one)
    (one / "src").mkdir()
    assert len({key(world, folder) for folder in (one, two, one / "src", one.parent / "tree")}) == 1
    assert key(world, clone(world, "other", "git@example.com:b/shop.git")) != key(world, one)


def test_a_project_keeps_its_memory_when_its_path_or_remote_changes(world):
    folder = clone(world, "app")
    remember(folder)
    first = key(world, folder)
    moved = folder.rename(folder.with_name("moved"))
    assert key(world, moved) == first
    world.git("remote", "add", "origin", "git@example.com:a/app.git", cwd=moved)
    assert key(world, moved) == first
    assert key(world, clone(world, "again", "https://example.com/a/app")) == first


def test_another_repository_in_the_same_place_inherits_nothing(world):
    folder = clone(world, "app", "git@example.com:a/app.git")
    remember(folder)
    first = key(world, folder)
    shutil.rmtree(folder)
    assert key(world, clone(world, "app", "git@example.com:b/other.git")) != first


def test_the_home_folder_is_no_project(world):
    assert project_at(world.library.layout, str(world.home)) is None
    assert "No project" in world.run("add", "A", "--project", cwd=world.home, expect=1).stderr
