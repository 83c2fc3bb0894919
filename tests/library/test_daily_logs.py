import re
from datetime import date

import pytest

from memark.library.lookup import meta_of
from memark.library.memories import daily_logs
from memark.library.memories.daily_logs import Author
from memark.messages import MemarkError
from tests.support.world import anchor, mem, record

MODEL = Author(model=True, session="s1")
KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7cF0hJ3kL6"


@pytest.fixture
def space(library):
    return f"workspaces/{library.project().key}"


def refused(function, *arguments, **options):
    with pytest.raises(MemarkError) as caught:
        function(*arguments, **options)
    return caught.value.code


def test_each_log_entry_is_one_record_of_today(world, library):
    ids = [world.op("journal.log", note=note)["id"] for note in ("- fixed it", "two\n## lines")]
    entries = [library.index.get(key) for key in ids]
    assert re.fullmatch(r"- \d\d:\d\d fixed it", entries[0].text)
    assert entries[1].text.endswith("two\n  ## lines")
    assert {(entry.journal, entry.shelf) for entry in entries} == {("log", None)}
    assert entries[0].path.endswith(f"/{entries[0].day}.md")
    assert world.titles() == []


def test_a_log_needs_a_project(world, library):
    library.cwd = str(world.home)
    assert world.refusal("journal.log", note="x").code == "no-project"


def test_with_anchors_off_logs_and_notes_are_plain_appends(world, library, space):
    world.write("MEMORY.md", "# Mine\r\n")
    world.op("config.set", key="anchors", value=False)
    assert world.op("journal.note", text="Use tabs")["id"] is None
    world.op("journal.note", text="Body", title="Title")
    world.op("journal.log", note="did it")
    expected = r"# Mine\r\n\r\n## [\d-]{10}\r\n\r\nUse tabs\r\n\r\n## Title\r\n\r\nBody\r\n"
    assert re.fullmatch(expected, world.read("MEMORY.md"))
    (log,) = (world.root / space).glob("2*.md")
    assert re.fullmatch(r"- \d\d:\d\d did it\n", log.read_text())
    assert not (world.root / "index-pre").exists()
    assert refused(daily_logs.note, library, "From a model", author=MODEL) == "anchors-off"


def test_a_day_has_one_reflection_and_its_old_text_is_kept(world, space):
    path = f"{space}/reflections/2026-01-02.md"
    world.write(path, "# Typed\n\n## by hand\n")
    first = world.op("journal.reflect", text="# First\n\n# Part two", day="2026-01-02")["id"]
    assert world.op("journal.reflect", text="# Second", day="2026-01-02")["id"] == first
    assert world.read(path).count("<!-- memory:") == 1
    assert world.op("show", id=first)["title"] == "Second"
    assert world.titles("trash") == ["First", "Typed"]
    assert world.refusal("journal.reflect", text="x", day="../x").code == "bad-date"


def test_a_models_consolidation_is_one_record_a_group_and_only_its_log_is_live(library):
    log, project, user = daily_logs.consolidate(
        library, ["a", "b"], ["Builds use pnpm.", "- CI is slow"], ["Likes tabs"], MODEL
    ).records
    assert [written.shelf for written in (log, project, user)] == [None, "inbox", "inbox"]
    assert (project.project, user.project) == (library.project().key, None)
    entry = library.index.get(project.id)
    assert entry.text == "## Builds use pnpm; CI is slow\n\n- Builds use pnpm.\n- CI is slow"
    assert (meta_of(entry).source, meta_of(entry).session) == ("auto", "s1")
    assert library.index.count() == 3


def test_reserved_syntax_is_refused_from_the_user_and_rewritten_from_a_model(world, library):
    assert world.refusal("journal.log", note=f"see {anchor(1)}").code == "reserved-syntax"
    written = daily_logs.log(library, f"see {anchor(1)}", MODEL)
    assert written.cleaned
    assert "<!--memory:" in library.index.get(written.id).text
    assert not daily_logs.log(library, "plain\n", MODEL).cleaned


def test_one_refused_group_writes_nothing(world, library, space):
    assert refused(daily_logs.consolidate, library, ["a"], [f"use {KEY}"], author=MODEL) == "secret"
    world.write(f"{space}/project.md", "---\nlocalOnly: true\n---\n")
    assert refused(daily_logs.consolidate, library, ["a"], [], ["b"], MODEL) == "local-only"
    assert library.index.count() == 0
    assert daily_logs.note(library, "The user may").shelf is None


def test_the_users_summary_gets_a_new_id_and_archives_the_logs_under_theirs(world, library, space):
    world.write(f"{space}/2020-01-01.md", record(1, "- one"), record(2, "- two"))
    world.write(f"{space}/2020-01-02.md", "- no anchor\n")
    world.write(f"{space}/{date.today()}.md", record(3, "- today"))
    old = world.op("journal.old")
    assert [entry["id"] for entry in old["logs"]] == [mem(1), mem(2)]
    assert old["unanchored"] == [str(world.root / space / "2020-01-02.md")]
    summary = world.op("journal.maintain", summary="It went well.", digest=old["digest"])["id"]
    assert meta_of(library.index.get(summary)).source_memory_ids == (mem(1), mem(2))
    assert world.titles() == ["Log summary, 2020-01-01 to 2020-01-01"]
    archived = library.index.get(mem(1))
    assert (archived.shelf, meta_of(archived).merged_into) == ("archive", summary)
    assert library.index.get(mem(3)).shelf is None


def test_a_models_summary_leaves_the_logs_and_is_not_asked_for_twice(world, library, space):
    world.write(f"{space}/2020-01-01.md", record(1, f"- used {KEY}"))
    library.refresh()
    old = daily_logs.old_logs(library, author=MODEL)
    assert KEY not in old.logs[0].text
    assert daily_logs.maintain(library, "Fine.", old.digest, author=MODEL).shelf == "inbox"
    assert library.index.get(mem(1)).shelf is None
    assert daily_logs.old_logs(library).logs == []


def test_a_summary_of_logs_that_were_edited_since_is_refused(world, space):
    world.write(f"{space}/2020-01-01.md", record(1, "- one"))
    digest = world.op("journal.old")["digest"]
    world.write(f"{space}/2020-01-01.md", record(1, "- one, edited"))
    assert world.refusal("journal.maintain", summary="S", digest=digest).code == "stale"
    assert "edited" in world.read(f"{space}/2020-01-01.md")


def test_many_old_logs_come_in_batches(world, space):
    world.write(f"{space}/2020-01-01.md", *(record(n, "- " + "x" * 9000) for n in range(1, 6)))
    old = world.op("journal.old")
    assert (len(old["logs"]), old["remaining"]) == (3, 2)


def test_accepting_a_models_summary_archives_its_logs(world, library, space):
    world.write(f"{space}/2020-01-01.md", record(1, "- one"))
    digest = world.op("journal.old")["digest"]
    summary = daily_logs.maintain(library, "Fine.", digest, author=MODEL).id
    world.op("accept", ids=[summary], apply=True)
    assert [world.op("show", id=key)["shelf"] for key in (summary, mem(1))] == [None, "archive"]


@pytest.mark.slow
def test_the_commands_write_and_maintain_and_a_summary_asks_first(world, library, space):
    world.write(f"{space}/2020-01-01.md", record(1, "- one"))
    assert world.json("log", "fixed", "it")["kind"] == "log"
    assert world.json("note", "-", "--project", input="端口是 8443\r\n")["project"]
    assert world.json("reflect", "Went well")["kind"] == "reflection"
    assert "dry run" in world.run("maintain", "--summary", "## Summary\n\nx").stdout
    assert world.titles() == ["端口是 8443"]
    world.run("maintain", "--summary", "## Summary\n\nx", "--yes")
    assert world.titles() == ["Summary", "端口是 8443"]
