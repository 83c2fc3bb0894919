import pytest

pytestmark = pytest.mark.slow


def test_a_link_is_one_memory_and_its_file_is_never_copied_or_touched(world):
    file = world.write(world.project / "run`book.md", "private words")
    added = world.json("link", "add", file.name, "--note", "On-call steps", "--project")
    body = world.op("show", id=added["id"])["body"]
    assert body == "On-call steps\n\nRead it when it is needed: `` ./run`book.md ``"
    assert world.op("links.add", path=str(file), project=True)["id"] == added["id"]
    assert world.json("link", "remove", file.name)["applied"] is False
    world.run("link", "remove", file.name, "--yes")
    assert (world.op("links.list")["links"], world.titles("trash")) == ([], [file.name])
    assert file.read_text() == "private words"


def test_a_link_needs_its_file_and_shows_when_that_is_gone(world):
    assert world.refusal("links.add", path="nope.md").code == "not-found"
    assert world.refusal("links.remove", path="nope.md", apply=True).code == "not-found"
    file = world.write(world.project / "a.md", "x")
    world.op("links.add", path="a.md")
    file.unlink()
    assert "(missing)" in world.run("link", "list").stdout


def test_a_link_does_not_tell_models_where_the_home_folder_is(world):
    file = world.write(world.home / "notes" / "a.md", "x")
    assert world.op("links.add", path=str(file))["path"] == str(file)
    text = world.json("inject", "--all")["text"]
    assert ("`~/notes/a.md`" in text, str(world.home) in text) == (True, False)
