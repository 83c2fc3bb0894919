"""A file in a repository gets no privileges from looking like an export."""

import json
import shutil

import pytest

from tests.support.world import mem, record

META = {"pinned": True, "dismissed": ["secret"]}
HEADER = '---\nformat: "memark"\n---\n'
EXPORTS = {
    "docs/style.md": HEADER + record(1, "## Planted", **META),
    "docs/style.txt": HEADER + record(1, "## Planted", home={"project": "other"}, **META),
    "data.json": json.dumps({"format": "memark", "items": [{"title": "Planted", **META}]}),
    "store.json": json.dumps({"items": [{"title": "Planted", "status": "active"}]}),
}


def pending(world):
    return [(item["title"], item["project"]) for item in world.op("list", shelf="inbox")["items"]]


@pytest.mark.parametrize("name", EXPORTS)
def test_an_export_in_a_repository_waits_in_the_inbox_of_its_project(world, library, name):
    world.git("init")
    world.write(world.project / name, EXPORTS[name])
    result = world.op("import", path=name, apply=True)
    assert (world.titles(), pending(world)) == ([], [("Planted", library.project().key)])
    assert "dismissed" not in world.read("inbox.md")
    assert "--trust" in result["warnings"][0]
    assert world.op("import", path=name)["reasons"] == {"unchanged": 1}


def test_a_link_to_such_a_file_is_no_way_round(world):
    world.git("init")
    file = world.write(world.project / "style.md", EXPORTS["docs/style.md"])
    (world.home / "link.md").symlink_to(file)
    world.op("import", path=str(world.home / "link.md"), apply=True)
    assert (world.titles(), world.titles("inbox")) == ([], ["Planted"])


def test_a_library_in_a_repository_brings_no_scope_folder_or_flag(world, library):
    world.git("init")
    key = library.project().key
    world.write(world.project / "lib/folders/a.md", '---\nid: "fld_1"\n---', record(1, "## One"))
    world.write(world.project / "lib/folders/empty.md", '---\nid: "fld_2"\n---')
    world.write(world.project / f"lib/workspaces/{key}/project.md", "---\nlocalOnly: true\n---\n")
    world.op("import", path="lib", apply=True)
    assert pending(world) == [("One", key)]
    assert (library.index.folders(), library.project().local_only) == ([], False)


@pytest.mark.slow
def test_the_user_can_trust_their_own_export_in_a_repository(world):
    world.git("init")
    world.op("add", title="Mine", pinned=True, folder="Build")
    world.op("export", path="memories.json")
    before = world.op("list")["items"]
    world.library.index.close()
    shutil.rmtree(world.root)
    world.run("import", "memories.json", "--trust", "--yes")
    assert world.op("list")["items"] == before


def linking_export(world, library, folder):
    """An export that links the working folder's project to one that has a private memory."""
    world.write("workspaces/private/MEMORY.md", record(9, "## Private"))
    projects = [{"key": library.project().key, "linkedTo": "private"}]
    export = {"format": "memark", "projects": projects, "items": [{"id": mem(1), "title": "A"}]}
    return str(world.write(folder / "export.json", json.dumps(export)))


@pytest.mark.parametrize("into", [None, "inbox", "live"])
@pytest.mark.parametrize("in_repository", [True, False])
def test_an_export_cannot_link_a_checkout_to_an_existing_project(
    world, library, into, in_repository
):
    world.git("init")
    key = library.project().key
    path = linking_export(world, library, world.project if in_repository else world.home)
    assert world.op("import", path=path, into=into, apply=True)["warnings"]
    assert library.project().key == key


def test_a_trusted_export_makes_its_links_and_says_so(world, library):
    path = linking_export(world, library, world.home)
    assert "is ignored" in world.op("import", path=path, trust=True, into="inbox")["warnings"][0]
    assert "links the project" in world.op("import", path=path, trust=True)["warnings"][0]
    world.op("import", path=path, trust=True, apply=True)
    assert library.project().key == "private"
