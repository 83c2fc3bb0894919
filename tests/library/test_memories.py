import pytest

from tests.support.world import anchor, mem, record


def test_an_edit_changes_only_what_is_given(world):
    before = [record(1, "Old title\n===\nbody", tags=["a"], mine=1), record(2, "##  Two  ##\ntext")]
    world.write("MEMORY.md", *before)
    edited = world.op("edit", id=mem(1), title="New title")
    assert (edited["title"], edited["body"], edited["tags"]) == ("New title", "body", ["a"])
    assert '"mine":1' in world.read("MEMORY.md")
    assert world.read("MEMORY.md").endswith(before[1])
    assert world.op("edit", id=mem(2), body="new")["text"] == "##  Two  ##\n\nnew"
    assert world.op("edit", id=mem(2), body="")["text"] == "##  Two  ##"


@pytest.mark.parametrize(
    ("fields", "text"),
    [
        ({"body": "Use tabs\neverywhere"}, "Use tabs\neverywhere"),
        ({"body": "everywhere"}, "## Use tabs\n\neverywhere"),
        ({"body": "# Use tabs"}, "## Use tabs\n\n# Use tabs"),
        ({"body": ""}, "## Use tabs"),
        ({"title": "Indent"}, "## Indent\n\nUse tabs\nin Go"),
        ({"text": "# Whole\r\nnew\r\n"}, "# Whole\nnew"),
    ],
)
def test_a_memory_without_a_heading_keeps_its_title(world, fields, text):
    world.write("MEMORY.md", record(1, "Use tabs\nin Go"))
    assert world.op("edit", id=mem(1), **fields)["text"] == text


def test_an_empty_edit_writes_nothing(world):
    file = world.write("folders/work.md", record(1, "# One\nbody", tags=["a"]))
    before = file.read_bytes()
    same = {"title": " One", "body": "body\r\n", "tags": ["a"], "folder": "work", "pinned": False}
    for fields in ({}, same, {"text": "# One\nbody\n"}, {"strength": "auto", "scope": "global"}):
        assert not world.op("edit", id=mem(1), **fields)["changed"]
    assert file.read_bytes() == before
    assert world.refusal("undo").code == "nothing-to-undo"


@pytest.mark.parametrize("meanwhile", ["hand", "move", "trash"])
def test_an_edit_from_an_outdated_copy_is_refused(world, meanwhile):
    world.write("MEMORY.md", record(1, "# One\nbody"))
    version = world.op("show", id=mem(1))["version"]
    if meanwhile == "hand":
        world.write("MEMORY.md", record(1, "# One\nby hand"))
    else:
        world.op(
            meanwhile,
            ids=[mem(1)],
            **{"move": {"folder": "a"}, "trash": {"apply": True}}[meanwhile],
        )
    assert world.refusal("edit", id=mem(1), body="mine", version=version).code == "stale"
    assert world.op("show", id=mem(1))["body"] != "mine"


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"title": "x" * 201}, "too-long"),
        ({"body": "x" * 20_001}, "too-long"),
        ({"text": "# A\n" + "x" * 20_001}, "too-long"),
        ({"text": "# " + "x" * 201}, "too-long"),
        ({"text": " \n"}, "empty-record"),
        ({"title": ""}, "empty-title"),
        ({"body": anchor(2)}, "reserved-syntax"),
        ({"text": f"# A\n{anchor(2)}"}, "reserved-syntax"),
        ({"text": "a", "body": "b"}, "bad-request"),
        ({"body": "b", "folder": "fld_0123456789abcdef"}, "unknown-folder"),
        ({"body": "b", "projectKey": "../elsewhere"}, "unknown-project"),
    ],
)
def test_a_bad_edit_is_refused_whole(world, fields, code):
    file = world.write("MEMORY.md", record(1, "# One"))
    assert world.refusal("edit", id=mem(1), pinned=True, **fields).code == code
    assert file.read_text() == record(1, "# One")


def test_only_a_change_of_text_counts_as_an_update(world):
    world.write("MEMORY.md", record(1, "# One", created="2020-01-01T00:00:00Z"))
    assert world.op("edit", id=mem(1), pinned=True, tags=["a"])["updated"].startswith("2020")
    assert not world.op("edit", id=mem(1), body="b")["updated"].startswith("2020")


def test_a_chosen_strength_holds_until_it_is_inferred_again(world):
    key = world.op("add", title="Secrets", body="Never commit .env")["id"]
    assert (
        world.op("strength.infer", title="Secrets", body="Never commit .env")["strength"] == "rule"
    )
    world.op("batch", ids=[key], strength="fact")
    edited = world.op("edit", id=key, body="Never push .env")
    assert (edited["strength"], edited["strengthReason"]) == ("fact", None)
    inferred = world.op("edit", id=key, strength="auto")
    assert inferred["strength"] == "rule" and inferred["strengthReason"]


def test_a_batch_is_all_or_nothing(world):
    text = [record(1, "# One"), f"{anchor(2)}\n<!-- meta: {{oops -->\n# Two\n"]
    file = world.write("MEMORY.md", *text)
    before = file.read_bytes()
    assert world.refusal("batch", ids=[mem(1), mem(9)], pinned=True).code == "unknown-id"
    error = world.refusal("batch", ids=[mem(1), mem(2)], pinned=True)
    assert error.code == "broken-meta" and "MEMORY.md:4" in error.message
    assert "title" in world.refusal("batch", ids=[mem(1)], title="x").message
    assert file.read_bytes() == before
    assert [card["damaged"] for card in world.op("list", sort="title")["items"]] == [False, True]


def test_a_copy_has_a_new_id_and_stays_where_the_original_is(world):
    world.write("inbox.md", record(1, f"# {'x' * 200}\nbody", home={}, tags=["a"], origin="/a"))
    copy = world.op("show", id=world.op("duplicate", id=mem(1))["id"])
    assert copy["id"] != mem(1) and copy["title"] == "x" * 193 + " (copy)"
    assert (copy["shelf"], copy["body"], copy["tags"], copy["origin"]) == (
        "inbox",
        "body",
        ["a"],
        None,
    )


def test_a_move_changes_the_scope_and_the_folder_independently(world):
    key = world.op("add", title="One", folder="Work")["id"]

    def moved(**to):
        world.op("move", ids=[key[:12], key], **to)
        shown = world.op("show", id=key)
        return shown["projectName"], shown["folder"]

    assert moved(scope="project") == ("shop", "Work")
    assert moved(folder="") == ("shop", None)
    assert moved(folder="Play", scope="global") == (None, "Play")
    assert world.op("move", ids=[key], folder="Play")["count"] == 0
    assert world.refusal("move", ids=[key]).code == "bad-request"


def titles(world, **request):
    return [card["title"] for card in world.op("list", **request)["items"]]


def test_titles_are_ordered_by_pinyin_case_aside_and_with_numbers_by_value(world):
    order = [
        "`apple`",
        "北京",
        "Éclair",
        "note 2",
        "Note 10",
        "上海",
        "西安",
        "先进",
        "zebra",
        "中文",
    ]
    world.write("MEMORY.md", *(record(n, f"# {title}") for n, title in enumerate(sorted(order))))
    assert titles(world, sort="title") == order
    assert titles(world, sort="title", reverse=True) == order[::-1]


def test_every_order_keeps_the_pinned_first(world):
    def dated(number, text, created, updated, **meta):
        return record(number, text, created=f"{created}-01-01", updated=f"{updated}-01-01", **meta)

    world.write(
        "MEMORY.md",
        dated(1, "# z", 2001, 2001, pinned=True),
        dated(2, "# b", 2003, 2004, strength="rule"),
        dated(3, "# a", 2002, 2006),
        dated(4, "# c", 2005, 2005),
    )
    orders = {"default": "zbac", "title": "zabc", "updated": "zacb", "created": "zcba"}
    for sort, expected in orders.items():
        assert "".join(titles(world, sort=sort)) == expected
        assert "".join(titles(world, sort=sort, reverse=True)) == "z" + expected[:0:-1]


def test_pages_of_equals_neither_overlap_nor_leave_gaps(world):
    world.write("MEMORY.md", *(record(n, "# Same") for n in range(25)))
    for sort in ("default", "title", "updated", "created"):
        pages = [world.op("list", sort=sort, limit=7, offset=at)["items"] for at in range(0, 28, 7)]
        every = world.op("list", sort=sort, limit=0, allIds=True)
        assert [card["id"] for page in pages for card in page] == every["ids"]
        assert len(set(every["ids"])) == every["total"] == 25


def test_filters_combine_and_no_filter_shows_every_project(world):
    world.write("workspaces/other/MEMORY.md", record(1, "# Other\n100% GRÖSSE", tags=["a", "b"]))
    world.write("workspaces/other/2020-01-01.md", record(2, "# Log"))
    world.op("add", title="Here", project=True, folder="Work", tags=["a"], enabled=False)
    world.op("add", title="Global", pinned=True, strength="rule")
    for request, expected in [
        ({}, "Global Here Other"),
        ({"scope": "global"}, "Global"),
        ({"scope": "project"}, "Here"),
        ({"projectKey": "other"}, "Other"),
        ({"folder": "Work"}, "Here"),
        ({"folder": ""}, "Global Other"),
        ({"tags": ["a"]}, "Here Other"),
        ({"tags": ["a", "b"]}, "Other"),
        ({"tags": ["a"], "enabled": False}, "Here"),
        ({"pinned": True, "strength": "rule"}, "Global"),
        ({"text": "größe %"}, "Other"),
        ({"text": "_'"}, ""),
        ({"journal": "log"}, "Log"),
        ({"ids": [mem(1)]}, "Other"),
    ]:
        assert sorted(titles(world, **request)) == expected.split(), request
    assert world.refusal("list", folder="Nowhere").code == "unknown-folder"
