import time

import pytest

from memark.api.table import call
from memark.index import filters, orders
from memark.index.similarity import COMPARED, is_compared
from memark.library.library import Library
from memark.sessions.selection import ALL, selected
from tests.support.world import anchor, mem, record

CREATED = "2026-01-01T00:00:00Z"


@pytest.fixture
def index(world):
    """One record for each reason to show it to a model, or not to."""
    world.write(
        "MEMORY.md",
        record(1, "## Global"),
        record(2, "## Disabled", enabled=False),
        f"{anchor(3)}\n<!-- meta: {{broken -->\n## Invalid\n",
    )
    world.write("workspaces/shop/MEMORY.md", record(4, "## Own project"))
    world.write("workspaces/shop/2026-01-01.md", record(5, "## Own log"))
    world.write("workspaces/blog/MEMORY.md", record(6, "## Other project"))
    world.write("inbox.md", record(7, "## Pending", home={}))
    world.write("trash.md", record(1, "## Shadowed", home={}))
    world.library.refresh()
    return world.library.index


def titles(index, where):
    return set(index.column("title", where))


def test_a_model_sees_only_live_valid_records_that_are_global_or_of_its_project(index):
    now = time.time()
    assert titles(index, filters.visible("shop", now)) == {"Global", "Own project", "Own log"}
    assert titles(index, filters.visible(None, now)) == {"Global"}


def test_the_check_on_a_loaded_entry_agrees_with_the_filter(index):
    assert {entry.title for entry in index.select() if is_compared(entry)} == titles(
        index, COMPARED
    )


def test_a_negated_filter_matches_every_other_record_even_where_the_column_is_null(index):
    in_shop = filters.having(project="shop")
    assert titles(index, ~in_shop) == titles(index, filters.EVERYTHING) - titles(index, in_shop)


def test_alternatives_stay_grouped_when_they_are_combined_further(index):
    either = filters.having(project="shop") | filters.having(project="blog")
    assert titles(index, either & filters.STANDING) == {"Own project", "Other project"}


@pytest.mark.parametrize("meta", [{"tags": ["import"]}, {"session": "import"}, {"import": True}])
def test_the_word_import_in_a_meta_line_does_not_change_the_order(world, meta):
    world.write("MEMORY.md", *(record(n, f"## Note {n}", created=CREATED, **meta) for n in (1, 2)))
    assert [item["id"] for item in world.op("list")["items"]] == [mem(2), mem(1)]
    text = world.op("inject", all=True)["text"]
    assert text.index("Note 2") < text.index("Note 1")


def test_an_import_keeps_the_order_of_its_document(world):
    notes = (record(n, f"## Note {n}", created=CREATED, source="import") for n in (1, 2))
    world.write("MEMORY.md", *notes)
    assert [item["id"] for item in world.op("list")["items"]] == [mem(1), mem(2)]


@pytest.mark.parametrize(
    ("where", "order", "used"),
    [
        (selected(ALL, "shop", 0), orders.BY_PRIORITY, "records_by_priority"),
        (
            filters.in_list("live"),
            orders.for_list("default", shelved=False, reverse=False),
            "records_listed",
        ),
        (filters.having(shelf="inbox") & filters.UNSHADOWED, orders.IN_FILES, "records_shelved"),
        (filters.SHELVED & filters.with_any("revises"), None, "records_shelved"),
        (filters.having(session="a") & filters.STANDING, None, "records_by_session"),
        (selected(ALL, "shop", 0) & filters.unedited_imports(["a"]), None, "records_imported"),
        (filters.having(path="a"), orders.IN_FILES, "records_by_path"),
    ],
)
def test_frequent_queries_neither_read_nor_sort_all_records(index, where, order, used):
    query = f"SELECT id FROM records WHERE {where.sql}" + (f" ORDER BY {order}" if order else "")
    plan = [row[3] for row in index.db.execute(f"EXPLAIN QUERY PLAN {query}", where.values)]
    assert any(used in step for step in plan), plan
    assert not any(step == "SCAN records" or "TEMP B-TREE" in step for step in plan), plan


@pytest.mark.parametrize("tag", ["home", "originDigest"])
def test_a_tag_that_is_spelled_like_a_meta_key_survives_export_and_import(world, tag):
    world.op("add", title="Tagged", tags=[tag])
    exported = world.home / "export.md"
    world.op("export", format="markdown", path=str(exported))
    other = Library(str(world.home / "other"), str(world.project))
    assert call(other, "import", {"path": str(exported), "apply": True})["added"] == 1
    other.index.close()
