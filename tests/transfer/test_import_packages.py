"""Importing from a monorepo: several files at once, with titles that name their package."""

import pytest

from memark.api.maintenance import follow_sources
from memark.transfer import known_files


@pytest.fixture(autouse=True)
def repository(world):
    world.git("init")


def write(world, name, text="## Structure\n\nCode is in src."):
    return str(world.write(world.project / name, text))


def bring(world, *paths, **options):
    result = world.op("import", paths=paths, apply=True, **options)
    return result["added"], result["revised"], result["skipped"]


def test_a_title_starts_with_its_package(world):
    write(world, "libs/ui/package.json", "{}")
    names = ("AGENTS.md", "apps/api/AGENTS.md", "libs/ui/docs/guide.md")
    paths = [write(world, name, f"## Structure\n\nAbout {name}.") for name in names]
    paths.append(write(world, "apps/web/AGENTS.md", "# Web\n\n## Structure\n\nPages."))
    assert bring(world, *paths) == (4, 0, 0)
    assert world.titles("inbox") == [
        "Structure", "Web › Structure", "apps/api › Structure", "libs/ui › Structure",
    ]  # fmt: skip
    assert bring(world, *paths) == (0, 0, 4)


def test_several_paths_are_one_change_and_a_file_counts_once(world):
    paths = [write(world, "a/AGENTS.md"), write(world, "b/AGENTS.md"), "a"]
    world.refusal("import", paths=[*paths, "absent.md"], apply=True)
    assert bring(world, *paths) == (2, 0, 0)
    world.op("undo", apply=True)
    assert world.titles("inbox") == []


@pytest.fixture
def old_import(world, monkeypatch):
    """A file that was imported before titles named their package."""
    path = write(world, "api/AGENTS.md")
    with monkeypatch.context() as earlier_release:
        earlier_release.setattr(known_files, "package_of", lambda _: "")
        bring(world, path, into="live")
    return path


def test_an_import_without_the_package_is_neither_new_nor_changed(world, old_import):
    assert bring(world, old_import) == (0, 0, 1)
    world.op("edit", id=world.op("list")["items"][0]["id"], title="Layout", body="My own words.")
    assert bring(world, old_import) == (0, 0, 1)


def test_its_revision_keeps_the_title_and_waits_while_the_file_is_followed(world, old_import):
    for ending in ("", "\n\n## Tests\n\nRun them."):
        write(world, "api/AGENTS.md", f"## Structure\n\nCode is in lib.{ending}")
        follow_sources(world.library)
        assert world.titles("inbox") == ["Structure"]
    assert bring(world, old_import) == (1, 0, 1)
