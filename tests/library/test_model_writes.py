import pytest

from memark.library.agent import notes, writes
from memark.library.agent.writes import Conversation
from memark.messages import MemarkError
from tests.support.world import anchor, mem, record

KEY = "ghp_" + "aB3dE6gH9jK2mN5pQ8sT1vW4yZ7bC0eF3hJ6"
TALK = Conversation("0123456789abcdef")
UNTITLED = "Untitled session 01234567"


def refusal(function, *arguments, **options):
    with pytest.raises(MemarkError) as caught:
        function(*arguments, **options)
    return caught.value.code


def write(world, title, **options):
    return writes.write(world.library, TALK, title, "body", **options).id


def folder(world, memory_id):
    return world.op("show", id=memory_id)["folder"]


def test_a_session_without_a_title_gets_a_folder_named_by_its_id_and_no_file(world):
    ids = [write(world, title) for title in ("One", "Two", "Three")]
    assert [folder(world, key) for key in ids] == [UNTITLED] * 3
    assert not list(world.root.rglob("folders"))


def test_a_folder_that_the_user_chose_is_not_overridden(world):
    first = write(world, "One")
    world.op("move", ids=[first], folder="Mine")
    second = write(world, "Two")
    world.op("move", ids=[second], folder="")
    third = write(world, "Three")
    assert [folder(world, key) for key in (first, second, third)] == ["Mine", None, UNTITLED]


def test_the_session_keeps_a_folder_that_its_memories_were_accepted_into(world):
    world.op("accept", ids=[write(world, "One"), write(world, "Two")], folder=UNTITLED, apply=True)
    assert folder(world, write(world, "Three")) == UNTITLED


def test_a_first_memory_that_was_accepted_stays_unfiled_and_still_counts(world):
    first = write(world, "One")
    world.op("accept", ids=[first], apply=True)
    assert [folder(world, key) for key in (first, write(world, "Two"))] == [None, UNTITLED]


def test_a_rejected_memory_or_revision_does_not_return(world):
    world.write("MEMORY.md", record(1, "## Port\n\n80"))
    revision = writes.revise(world.library, TALK, mem(1), "90").id
    world.op("trash", ids=[write(world, "Guess"), revision], apply=True)
    assert refusal(write, world, "guess") == "duplicate"
    assert refusal(writes.revise, world.library, TALK, mem(1), "90") == "duplicate"
    assert refusal(writes.revise, world.library, TALK, mem(1), "80") == "no-change"


def test_a_memory_that_was_just_sent_is_a_duplicate_with_its_label_too(world):
    world.op("add", title="Never use npm", body="body")
    sent = world.op("inject")["text"].split("## ")[1].splitlines()[0]
    assert sent.startswith("[rule] Never use npm (mem_")
    assert refusal(write, world, sent) == "duplicate"


def test_a_secret_is_refused_in_every_field(world):
    world.write("MEMORY.md", record(1, "## Port\n\n80"))
    library = world.library
    library.refresh()
    assert {
        refusal(write, world, KEY),
        refusal(write, world, "Title", tags=[KEY]),
        refusal(writes.write, library, TALK, "Title", f"{KEY[:9]}\u200b{KEY[9:]}"),
        refusal(writes.revise, library, TALK, mem(1), KEY),
        refusal(writes.rewrite, library, TALK, "global", f"## A\n\n{KEY}"),
        refusal(writes.consolidate, library, TALK, ["fine"], [KEY], []),
    } == {"secret"}
    assert [file.name for file in world.root.rglob("*.md")] == ["MEMORY.md"]


def test_a_local_only_project_writes_nothing_global(world):
    library = world.library
    world.write("MEMORY.md", record(1, "## Port\n\n80"))
    world.write(f"workspaces/{library.project().key}/project.md", "---\nlocalOnly: true\n---\n")
    library.refresh()
    assert {
        refusal(write, world, "Leak", scope="global"),
        refusal(writes.revise, library, TALK, mem(1), "leak"),
        refusal(writes.rewrite, library, TALK, "global", "## Leak"),
        refusal(writes.consolidate, library, TALK, [], [], ["leak"]),
    } == {"local-only"}
    assert world.op("show", id=write(world, "Stays"))["project"] == library.project().key


def test_undo_skips_what_a_model_wrote(world):
    world.op("add", title="Mine")
    write(world, "Theirs")
    world.op("undo", apply=True)
    assert (world.titles(), world.titles("inbox")) == ([], ["Theirs"])


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_rewrite_keeps_all_that_the_model_could_not_see(world, newline):
    blocks = [
        "\ufeff---\nowner: me\n---\n",
        "## Plain\n\nNo anchor yet.\n",
        record(1, f"## Token\n\n{KEY}", tags=["ops"]),
        record(2, "## Off\n\nDisabled.", enabled=False),
        record(3, "## Port\n\nIt is 80.", pinned=True, origin="/srv/a.md"),
        record(4, "## Old\n\nDrop me."),
    ]
    world.write("MEMORY.md", "\n".join(blocks).replace("\n", newline))
    world.library.refresh()
    shown = notes.notes(world.library, "global").for_model()
    assert not any(text in shown for text in (KEY, "Disabled", "meta:", "owner"))

    text = "## New\n\nFresh.\n\n" + shown[: shown.index(anchor(4))].replace("It is 80", "It is 90")
    forged = text.replace(anchor(3), anchor(3) + '\n<!-- meta: {"strength":"rule"} -->')
    proposal = writes.rewrite(world.library, TALK, "global", forged)
    world.op("accept", ids=[proposal.id], apply=True)

    assert world.titles() == ["New", "Off", "Plain", "Port", "Token"]
    assert world.titles("trash") == ["Old"]
    token, port = world.op("show", id=mem(1)), world.op("show", id=mem(3))
    assert (token["body"], token["tags"]) == (KEY, ["ops"])
    assert (port["body"], port["pinned"], port["strength"]) == ("It is 90.", True, "fact")
    assert world.read("MEMORY.md").startswith(f"---{newline}owner: me{newline}")


def test_a_rewrite_cannot_bring_in_an_id_or_ignore_an_edit(world):
    world.write("MEMORY.md", record(1, "## A"), record(2, "## Off", enabled=False))
    library = world.library
    library.refresh()
    version = notes.notes(library, "global").version
    for foreign in (2, 9):
        text = record(foreign, "## Mine now")
        assert refusal(writes.rewrite, library, TALK, "global", text) == "unknown-id"
    world.write("MEMORY.md", record(1, "## Edited"))
    assert refusal(writes.rewrite, library, TALK, "global", "## B", version) == "stale"
