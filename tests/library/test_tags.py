"""Tag names, and renaming one tag onto another."""

from tests.support.world import mem, record


def tags_of(world, number):
    return world.op("show", id=mem(number))["tags"]


def test_a_leading_hash_is_not_part_of_a_tags_name(world):
    key = world.op("add", title="One", tags=["#db", "db", "## sql", "C#", "#"])["id"]
    assert world.op("show", id=key)["tags"] == ["db", "sql", "C#"]
    assert world.op("list", tags=["#db"])["total"] == 1


def test_a_tag_that_a_file_stores_with_a_hash_is_found_renamed_and_deleted(world):
    world.write("MEMORY.md", record(1, "# One", tags=["#db"]), record(2, "# Two", tags=["#old"]))
    assert [world.op("list", tags=[tag])["total"] for tag in ("db", "#db")] == [1, 1]
    assert world.op("tags.rename", tag="#db", name="db", apply=True)["merges"] is False
    world.op("tags.delete", tag="#old", apply=True)
    assert (tags_of(world, 1), tags_of(world, 2)) == (["db"], [])
    world.write("MEMORY.md", record(1, "# One", tags=["#db"]), record(2, "# Two"))
    world.op("batch", ids=[mem(1)], removeTags=["db"])
    assert tags_of(world, 1) == []


def test_the_preview_of_a_rename_says_whether_it_merges_two_tags(world):
    world.write("MEMORY.md", record(1, "# One", tags=["sql"]))
    world.write("archive.md", record(2, "# Two", tags=["db"], home={}))
    previews = [world.op("tags.rename", tag="sql", name=name) for name in ("#db", "new", "sql")]
    assert [(plan["name"], plan["merges"]) for plan in previews] == [
        ("db", True),
        ("new", False),
        ("sql", False),
    ]
    assert tags_of(world, 1) == ["sql"]


def test_a_full_width_hash_is_dropped_like_a_plain_one(world):
    world.op("add", title="One", tags=["＃运维", "#运维"])
    assert world.op("tags.list")["tags"] == [{"name": "运维", "count": 1}]
