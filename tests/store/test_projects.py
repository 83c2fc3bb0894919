import binascii
import json
import shutil

import pytest

from memark.api.table import call
from memark.library.library import Library
from memark.store.projects import project_at
from memark.text.git.git_urls import normalise_remote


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


@pytest.mark.slow
def test_the_home_folder_is_no_project(world):
    assert project_at(world.library.layout, str(world.home)) is None
    assert "no project" in world.run("add", "A", "--project", cwd=world.home, expect=1).stderr


AZURE = [
    "https://acme@dev.azure.com/acme/My%20Team/_git/shop",
    "git@ssh.dev.azure.com:v3/acme/My%20Team/shop",
    "https://acme.visualstudio.com/My%20Team/_git/shop",
    "acme@vs-ssh.visualstudio.com:v3/acme/My%20Team/shop",
]
BITBUCKET = [
    "https://me@code.example.com/scm/TEAM/shop.git",
    "ssh://git@code.example.com:7999/team/shop.git",
]
GITHUB = ["ssh://git@ssh.github.com:443/acme/shop.git", "https://github.com/acme/shop"]


@pytest.mark.parametrize(
    "urls",
    [
        [*AZURE, "https://acme.visualstudio.com/DefaultCollection/My Team/_git/shop"],
        [*AZURE, "ssh://acme@acme.visualstudio.com:22/My%20Team/_ssh/shop"],
        ["https://dev.azure.com/acme/_git/shop", "git@ssh.dev.azure.com:v3/acme/shop/shop"],
        [*BITBUCKET, "https://code.example.com:8443/bitbucket/scm/team/shop.git"],
        ["https://code.example.com/scm/~me/shop.git", "ssh://git@code.example.com:7999/~me/shop"],
        GITHUB,
        ["ssh://git@altssh.gitlab.com:443/a/b/shop.git", "https://gitlab.com/a/b/shop.git"],
    ],
)
def test_services_whose_ssh_and_https_urls_differ_give_one_remote(urls):
    assert len(set(map(normalise_remote, urls))) == 1


@pytest.mark.parametrize(
    ("one", "other"),
    [
        ("https://gitlab.com/scm/a/shop", "https://gitlab.com/a/shop"),
        ("https://dev.azure.com/acme/one/_git/shop", "https://dev.azure.com/acme/two/_git/shop"),
        ("https://one.visualstudio.com/a/_git/shop", "https://two.visualstudio.com/a/_git/shop"),
        ("https://ssh.com/a/shop", "https://www.com/a/shop"),
    ],
)
def test_different_repositories_keep_different_remotes(one, other):
    assert normalise_remote(one) != normalise_remote(other)


@pytest.mark.parametrize(
    ("location", "urls"),
    [
        ("ssh.dev.azure.com/v3/acme/my%20team/shop", AZURE),
        ("acme.visualstudio.com/my%20team/_git/shop", AZURE),
        ("code.example.com/scm/team/shop", BITBUCKET),
        ("ssh.github.com/acme/shop", GITHUB),
    ],
)
def test_every_clone_finds_the_key_that_the_first_release_made_from_one_url(world, location, urls):
    stored = f"shop-{binascii.crc32(location.encode()):08x}"
    world.write(f"workspaces/{stored}/MEMORY.md", "## Ours")
    assert {key(world, clone(world, f"c{n}", url)) for n, url in enumerate(urls)} == {stored}


def with_submodule(world):
    library, app = clone(world, "lib"), clone(world, "app")
    world.git("commit", "--allow-empty", "-m", "First", cwd=library)
    world.git("-c", "protocol.file.allow=always", "submodule", "add", library, "my/lib", cwd=app)
    return app, app / "my/lib"


def test_a_submodule_gets_the_memory_of_its_parent_and_a_nested_clone_does_not(world):
    app, submodule = with_submodule(world)
    remember(submodule)
    assert project_at(world.library.layout, str(submodule)).root == str(app)
    assert call(Library(cwd=str(app)), "search", {"query": "ours"})["hits"]
    assert key(world, clone(world, "app/other")) != key(world, app)


def test_a_submodule_that_has_been_a_project_keeps_its_memory(world):
    app, submodule = with_submodule(world)
    listed = (app / ".gitmodules").rename(app / "away")
    remember(submodule)
    own = key(world, submodule)
    listed.rename(app / ".gitmodules")
    assert key(world, submodule) == own != key(world, app)


def test_a_submodule_of_a_local_only_repository_stays_out_of_a_project_that_syncs(world):
    app, submodule = with_submodule(world)
    alone = clone(world, "alone", str(world.project.parent / "lib"))
    call(Library(cwd=str(alone)), "projects.set", {"localOnly": True})
    assert key(world, submodule) == key(world, alone) != key(world, app)


def test_a_subfolder_without_git_gets_the_nearest_project_that_has_memory(world):
    deep, own = world.project / "a/b", world.project / "own"
    deep.mkdir(parents=True)
    own.mkdir()
    remember(own)
    remember(world.project)
    assert key(world, deep) == key(world, world.project) != key(world, own)
    assert key(world, clone(world, "shop/repository")) != key(world, world.project)


@pytest.mark.parametrize("moved_is_seen_first", [False, True])
@pytest.mark.parametrize("has_git", [False, True])
def test_a_newcomer_at_the_old_path_of_a_moved_repository_shares_nothing(
    world, moved_is_seen_first, has_git
):
    folder = clone(world, "app")
    remember(folder)
    first = key(world, folder)
    moved = folder.rename(folder.with_name("moved"))
    if moved_is_seen_first:
        assert key(world, moved) == first
    folder.mkdir()
    if has_git:
        clone(world, "app")
    second = key(world, folder)
    remember(folder)
    assert (key(world, moved), key(world, folder)) == (first, second)
    assert first != second


def test_a_repository_that_is_restored_from_a_backup_or_loses_git_keeps_its_memory(world):
    folder = clone(world, "app")
    remember(folder)
    first = key(world, folder)
    shutil.copytree(folder.rename(folder.with_name("backup")), folder)
    assert key(world, folder) == first
    (folder / ".git").rename(folder / "old-git")
    assert key(world, folder) == first


@pytest.mark.slow
@pytest.mark.parametrize("by_first_release", [False, True])
def test_a_renamed_folder_without_git_points_to_the_command_that_links_it(world, by_first_release):
    folder = world.home / "notes"
    folder.mkdir()
    remember(folder)
    old = key(world, folder)
    if by_first_release:
        entry = {"remote": None, "clone": None, "key": old}
        world.write(".state/checkouts.json", json.dumps({str(folder): entry}))
    renamed = folder.rename(world.home / "journal")
    command = f"memark projects link {key(world, renamed)} {old}"
    assert command in world.run("projects", cwd=renamed).stdout
    assert world.op("projects.list")["renamedFrom"] is None
    world.run(*command.split()[1:], "--yes", cwd=renamed)
    assert key(world, renamed) == old
    assert call(Library(cwd=str(renamed)), "projects.list", {})["renamedFrom"] is None
