import asyncio
import random
import sqlite3
import time

import pytest

from memark.index.similarity import MAX_SIMILAR, Similarity
from memark.search import topics
from tests.support.editor import running_editor
from tests.support.mcp_agent import running_agent
from tests.support.world import mem, record

OLD, NEW, NEWEST = "2026-01-01T00:00:00Z", "2026-02-01T00:00:00Z", "2026-03-01T00:00:00Z"
BODY = "Invoices are exported nightly from the ledger database to the finance bucket"


def superseded(world):
    groups = world.op("topics.list")["groups"]
    return {older["id"]: group["latestId"] for group in groups for older in group["superseded"]}


def pair(world, old, new, **meta):
    world.write(
        "MEMORY.md",
        record(1, f"## {old}", created=OLD, **meta),
        record(2, f"## {new}", created=NEW),
    )


def crowd(count):
    chance = random.Random(1)
    words = [f"w{n}x" for n in range(3000)]
    return [
        record(
            100 + n,
            f"## {' '.join(chance.sample(words, 4))}\n\n{' '.join(chance.sample(words, 12))} database",
            created=NEW,
        )
        for n in range(count)
    ]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Package manager\n\nnpm", "The package manager\n\npnpm"),
        ("Releases go out on Tuesdays", "Releases go out on Thursdays"),
        ("Use npm for all packages", "Use pnpm for all packages"),
        ("项目的包管理器用 npm", "项目的包管理器用 pnpm"),
        ("部署端口\n\n8080", "部署端口调整\n\n9090"),
        (f"Accounting\n\n{BODY}", f"Month end\n\n{BODY.replace('nightly', 'hourly')}"),
    ],
)
def test_the_later_of_two_on_a_topic_supersedes_the_other(world, old, new):
    pair(world, old, new)
    assert superseded(world) == {mem(1): mem(2)}


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("Staging database\n\nPort 1", "Production database\n\nPort 2"),
        ("How to do the build", "How to do the release"),
        ("Note 1", "Note 2"),
        ("Staging database port\n\n1", "Production database port\n\n2"),
        ("Staging database\n\nPostgres", "Staging database password\n\nIn the vault"),
        ("Never edit generated files", "Generated files\n\nThey are in gen/."),
        ("Before deploying\n\nTag it.", "After deploying\n\nTell support."),
        ("Run the tests on Linux", "Run the tests on Windows"),
        ("Shop guide › Build\n\nmake", "Shop guide › Testing\n\npytest"),
        (f"Redis port\n\n6379. {BODY}.", f"Indentation\n\nTabs. {BODY}."),
        (f"Use tabs\n\n{BODY}", f"Deploy on Fridays\n\n{BODY}"),
        (f"Invoices\n\n{BODY}", f"Refunds\n\n{BODY.replace('Invoices', 'Refunds')}"),
        ("Example\n\n- open a file\n- close it", "Example\n\n- add a user\n- log in"),
        (f"2026-01-01\n\n{BODY}", f"2026-01-01\n\n{BODY}"),
        ("2026年1月1日", "2026年1月2日"),
        ("Monday, 5 January 2026", "Monday, 12 January 2026"),
        ("2026-01-01 standup", "2026-01-02 standup"),
        ("2026-01-01 standup", "2026-01-01 outage"),
    ],
)
def test_what_must_not_be_grouped(world, old, new):
    pair(world, old, new)
    assert superseded(world) == {}


def test_a_sentence_that_recurs_under_three_titles_is_a_template(world):
    notes = zip(("Redis", "Kafka", "Mail"), (OLD, NEW, NEWEST), strict=True)
    world.write(
        "MEMORY.md",
        *(
            record(n, f"## {name}\n\n{n}0, {BODY}", created=at)
            for n, (name, at) in enumerate(notes)
        ),
    )
    assert superseded(world) == {}


def test_editing_one_imported_section_marks_none_of_its_siblings(world, monkeypatch):
    sections = {"Build": "Run make.", "Testing": "Run pytest.", "Database": "It is Postgres."}
    text = "".join(f"\n## {title}\n\n{body}\n" for title, body in sections.items())
    world.write(world.project / "CLAUDE.md", f"# Acme web shop\n{text}")
    world.op("import", path="CLAUDE.md", into="live", apply=True)
    later = time.time() + 120
    monkeypatch.setattr(time, "time", lambda: later)
    [testing] = world.op("list", text="pytest")["items"]
    world.op("edit", id=testing["id"], body="Run tox.")
    assert "Older version" not in world.op("inject")["text"]


def test_memories_for_different_paths_are_not_versions_of_each_other(world):
    world.write(
        "MEMORY.md",
        record(1, "## Testing\n\npytest", created=OLD, when={"paths": ["api/**"]}),
        record(2, "## Testing\n\nvitest", created=NEW, when={"paths": ["web/**"]}),
    )
    assert superseded(world) == {}


def test_an_expired_memory_supersedes_nothing(world):
    world.write(
        "MEMORY.md",
        record(1, "## Package manager\n\nnpm", created=OLD),
        record(2, "## Package manager\n\npnpm", created=NEW, expires="2020-01-01"),
    )
    assert superseded(world) == {}


def test_only_live_enabled_memories_of_one_scope_are_grouped(world):
    text = "## Package manager"
    world.write(
        "MEMORY.md", record(1, text, created=OLD), record(2, text, created=NEW, enabled=False)
    )
    world.write("archive.md", record(3, text, created=NEW, home={}))
    world.write("inbox.md", record(4, text, created=NEW, home={}))
    world.write("workspaces/a/MEMORY.md", record(5, text, created=OLD))
    world.write("workspaces/b/MEMORY.md", record(6, text, created=NEW))
    world.write("workspaces/a/2026-02-01.md", record(7, text, created=NEW))
    assert superseded(world) == {}
    assert [item["id"] for item in world.op("topics.resembling", id=mem(4))["items"]] == [mem(1)]


def test_memories_written_within_a_minute_are_neither_old_nor_new(world):
    pair(world, "Package manager", "Package manager", updated="2026-01-31T23:59:30Z")
    assert superseded(world) == {}


def test_latest_follows_the_text_and_not_a_pin_or_a_tag(world):
    pair(world, "Package manager\n\nnpm", "Package manager\n\npnpm")
    world.op("edit", id=mem(1), pinned=True, tags=["tools"])
    assert superseded(world) == {mem(1): mem(2)}
    world.op("edit", id=mem(1), body="yarn")
    assert superseded(world) == {mem(2): mem(1)}


@pytest.mark.slow
def test_a_hit_says_what_supersedes_it(world):
    pair(world, "Package manager\n\nnpm", "Our package manager\n\npnpm")
    topic = {"latestId": mem(2), "latestTitle": "Our package manager", "latestAt": NEW, "total": 2}
    assert world.op("search", query="npm")["hits"][0]["topic"] == {**topic, "isLatest": False}
    assert world.op("search", query="pnpm")["hits"][0]["topic"] == {**topic, "isLatest": True}
    assert (
        '[superseded on 2026-02-01 by "Our package manager"]' in world.run("search", "npm").stdout
    )
    assert "1 memory is superseded, in 1 topic." in world.run("topics", "list").stdout


def test_what_is_cached_follows_additions_and_removals(world):
    pair(world, "Package manager", "Package manager")
    assert superseded(world) == {mem(1): mem(2)}
    world.write("folders/a.md", record(3, "## Package manager choice", created=NEWEST))
    assert superseded(world) == {mem(1): mem(3), mem(2): mem(3)}
    world.op("archive", ids=[mem(3), mem(2)], apply=True)
    assert superseded(world) == {}


@pytest.mark.slow
def test_not_the_same_topic_lasts_through_edits_and_a_new_index(world):
    pair(world, "Package manager\n\nFor Python", "Package manager\n\nFor Node")
    assert world.json("topics", "separate", mem(1))["others"] == [mem(2)]
    world.op("edit", id=mem(2), body="For Deno")
    world.library.index.rebuild()
    assert superseded(world) == {}
    assert world.refusal("topics.separate", id=mem(2)).code == "no-topic"
    world.write("folders/a.md", record(3, "## Package manager", created="2025-01-01"))
    assert superseded(world) == {mem(3): mem(2)}


def test_a_legacy_block_can_be_kept_apart_from_an_anchored_memory(world):
    world.write("MEMORY.md", record(1, "## Package manager\n\nnpm", created=OLD))
    world.write("folders/a.md", "## Package manager\n\npnpm\n")
    world.op("topics.separate", id=superseded(world)[mem(1)])
    assert superseded(world) == {}


@pytest.mark.slow
def test_the_oldest_of_thousands_still_finds_its_successor(world):
    old = [
        record(1, f"## Accounting\n\n{BODY}", created=OLD),
        record(2, "## Database\n\nokapi", created=OLD),
    ]
    new = [
        record(3, f"## Month end\n\n{BODY} weekly", created=NEWEST),
        record(4, "## Database", created=NEWEST),
    ]
    world.write("MEMORY.md", *old, *crowd(1700), *new)
    world.write("MEMORY+2.md", *crowd(3400)[1700:])
    assert [hit["topic"]["latestId"] for hit in world.op("search", query="ledger")["hits"]] == [
        mem(3)
    ] * 2
    assert world.op("search", query="okapi", allTopics=True)["hits"][0]["topic"]["latestId"] == mem(
        4
    )


def hide_a_successor(world):
    """The query `okapi` finds the old memory second, and its successor not at all."""
    first = record(1, "## Okapi\n\nokapi", created=OLD)
    old = record(2, "## Database\n\nokapi", created=OLD)
    world.write("MEMORY.md", first, old, *crowd(1100), record(3, "## Database", created=NEW))


def successor(result):
    return (result["hits"][1]["topic"] or {}).get("latestId")


@pytest.mark.slow
def test_after_a_sweep_every_hit_has_its_topic_also_as_the_library_changes(world):
    def swept():
        world.library.refresh()
        while topics.sweep(world.library.index):
            pass
        return successor(world.op("search", query="okapi"))

    hide_a_successor(world)
    assert swept() == mem(3)
    world.op("archive", ids=[mem(3)], apply=True)
    assert swept() is None
    world.write("folders/a.md", record(4, "## Database", created=NEWEST))
    assert swept() == mem(4)
    assert superseded(world) == {mem(2): mem(4)}


@pytest.mark.slow
def test_a_successor_that_is_edited_again_and_again_is_no_series(world):
    hide_a_successor(world)
    for version in range(MAX_SIMILAR + 2):
        world.op("edit", id=mem(3), body=f"Version {version}")
        while topics.sweep(world.library.index):
            pass
    assert successor(world.op("search", query="okapi")) == mem(3)


@pytest.mark.slow
async def test_the_language_server_sweeps_when_it_is_quiet(world):
    hide_a_successor(world)
    async with running_editor(world), asyncio.timeout(120):
        while not successor(world.op("search", query="okapi")):
            await asyncio.sleep(0.2)


@pytest.mark.slow
async def test_the_mcp_server_sweeps_when_it_is_quiet(world):
    hide_a_successor(world)
    world.library.refresh()
    async with running_agent(world) as agent, asyncio.timeout(120):
        while not Similarity(world.library.index).is_swept():
            await asyncio.sleep(0.2)
        assert f"holds] {mem(3)}" in await agent.call("search", query="okapi")


def test_a_long_series_of_similar_notes_is_not_a_topic(world):
    world.write(
        "MEMORY.md",
        *(
            record(n, f"## Customer call notes {n}", created=f"{2000 + n}-01-01")
            for n in range(300)
        ),
    )
    assert superseded(world) == {}


def test_topics_are_found_while_another_process_writes_the_index(world):
    pair(world, "Package manager", "Package manager")
    index = world.library.index
    index.refresh()
    other = sqlite3.connect(index.path)
    other.execute("BEGIN IMMEDIATE")
    assert list(topics.superseded(index, index.select())) == [mem(1)]
    other.close()
