"""A project stays local only until the user says otherwise."""

import shutil

import pytest

from memark.messages import MemarkError
from tests.sync.machine import converge

# What mdformat 1.0 makes of front matter.
RULE = "_" * 70
DAMAGE = {
    "emptied": lambda file: file.write_bytes(b""),
    "zeroed": lambda file: file.write_bytes(bytes(40)),
    "cut off": lambda file: file.write_bytes(file.read_bytes()[:12]),
    "formatted": lambda file: file.write_text(f'{RULE}\n\n## name: "shop" localOnly: true\n'),
    "deleted": lambda file: file.unlink(),
    "deleted with its folder": lambda file: shutil.rmtree(file.parent),
    "an older version": lambda file: file.write_text('---\nname: "shop"\n---\n'),
}


@pytest.fixture
def project_file(a):
    a.op("projects.set", localOnly=True)
    a.do("archive", a.add("Private", project=True))
    return a.root / "workspaces" / a.library.project().key / "project.md"


@pytest.mark.parametrize("damage", DAMAGE)
def test_damage_to_its_file_does_not_upload_it(a, b, project_file, damage):
    (project_file.parent / "MEMORY.md").unlink()
    DAMAGE[damage](project_file)
    a.sync(), b.sync()
    assert b.titles("archive") == []
    assert a.library.project().local_only


@pytest.mark.parametrize("damage", ["emptied", "zeroed", "cut off", "formatted"])
def test_a_damaged_file_counts_as_local_only_where_nothing_else_is_known(a, project_file, damage):
    DAMAGE[damage](project_file)
    a.lose_state()
    assert a.library.project().local_only


def test_a_deleted_file_is_written_again_with_the_flag(a, project_file):
    project_file.unlink()
    a.add("Later", project=True)
    assert "localOnly: true" in project_file.read_text()


@pytest.mark.parametrize("way", ["command", "undo", "by hand"])
def test_the_user_can_lift_it(a, b, way):
    a.add("Shared later", project=True)
    a.op("projects.set", localOnly=True)
    if way == "command":
        a.op("projects.set", localOnly=False)
    elif way == "undo":
        a.op("undo", apply=True)
    else:
        a.retype("true", "false", f"workspaces/{a.library.project().key}/project.md")
    converge(a, b)
    assert b.titles() == ["Shared later"]


@pytest.mark.parametrize(
    ("name", "formatted"),
    [
        ("运维 Ops", '"运维 Ops"'),
        ('<a> "b" c\\d *e', r'"\\u003ca\\u003e "b" c\\d \*e"'),
    ],
)
def test_a_formatted_folder_keeps_its_name_and_gains_no_memories(a, b, name, formatted):
    a.add("Filed", folder=name)
    converge(a, b)
    (folder,) = a.library.index.folders()
    records = a.files()[folder.paths[0]].decode().split("---\n", 2)[2].replace("-->\n", "-->\n\n")
    header = f'{RULE}\n\n## id: "{folder.id}" name: {formatted} order: 1\n\n'
    a.write(folder.paths[0], header + records)
    assert (a.titles(), a.folders()) == (["Filed"], [name])
    assert not a.sync()["uploaded"]
    a.op("folders.rename", folder=name, name="Renamed")
    assert a.files()[folder.paths[0]].startswith(f'---\nid: "{folder.id}"\n'.encode())


def test_a_conflict_copy_of_its_file_stops_sync_until_it_is_resolved(a, b):
    a.add("Private", project=True)
    folder = a.root / "workspaces" / a.library.project().key
    (folder / "project (conflicted copy 2026-01-05).md").write_text("---\nlocalOnly: true\n---\n")
    with pytest.raises(MemarkError, match="conflicted copy"):
        a.sync()
    a.op("resolve", apply=True)
    a.sync(), b.sync()
    assert b.titles() == []
