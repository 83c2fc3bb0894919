import pytest
from lsprotocol import types

from tests.support.editor import at
from tests.support.world import KEY, mem, record

pytestmark = pytest.mark.slow


def choose(editor, title):
    editor.answer = lambda question: next(
        action for action in question.actions if action.title == title
    )


async def lenses(editor, uri, number):
    found = await editor.client.text_document_code_lens_async(
        types.CodeLensParams(types.TextDocumentIdentifier(uri))
    )
    return {
        lens.command.title: lens.command
        for lens in found
        if lens.command.arguments[0]["id"] == mem(number)
    }


async def test_the_inbox_is_reviewed_with_lenses_and_code_actions(world, editor):
    world.write("MEMORY.md", record(9, "## Staging database port\n5432", created="2024-01-01"))
    path = world.write(
        "inbox.md",
        record(1, "Good", home={}),
        record(2, "Junk", home={}),
        record(3, "## Staging database port\n6543", home={}),
        record(4, "Homeless"),
    )
    uri = editor.open(path)
    await editor.execute((await lenses(editor, uri, 1))["Accept"])
    await editor.execute(
        next(action.command for action in await editor.actions(uri) if action.title == "Reject")
    )
    choose(editor, "Replace it")
    await editor.execute((await lenses(editor, uri, 3))["Accept"])
    choose(editor, "Project: shop")
    await editor.execute((await lenses(editor, uri, 4))["Accept"])
    assert (world.titles(), world.titles("trash")) == (
        ["Good", "Homeless", "Staging database port"],
        ["Junk"],
    )
    assert (world.op("show", id=mem(9))["shelf"], world.op("show", id=mem(4))["project"][:5]) == (
        "archive",
        "shop-",
    )
    assert editor.texts[uri] == world.read("inbox.md") == ""


async def test_live_memories_are_pinned_moved_archived_and_restored(world, editor):
    world.op("folders.create", name="Build")
    uri = editor.open(
        world.write("MEMORY.md", record(1, "One"), record(2, "Two"), record(3, "Three"))
    )
    await editor.execute((await lenses(editor, uri, 1))["Pin"])
    assert "Unpin" in await lenses(editor, uri, 1)
    choose(editor, "Folder: Build")
    await editor.execute((await lenses(editor, uri, 2))["Move…"])
    await editor.execute((await lenses(editor, uri, 3))["Archive"])
    assert editor.texts[uri] == world.read("MEMORY.md")
    assert (world.op("show", id=mem(2))["folder"], world.titles("archive")) == ("Build", ["Three"])
    await editor.execute(
        (await lenses(editor, editor.open(world.root / "archive.md"), 3))["Restore"]
    )
    assert world.titles() == ["One", "Three", "Two"]


async def test_a_memory_with_unsaved_changes_is_not_acted_on(world, editor):
    uri = editor.open(world.write("inbox.md", record(1, "Wrong", home={})))
    editor.type(uri, at(2, 0, 2, 5), "Right")
    assert await editor.execute((await lenses(editor, uri, 1))["Accept"]) == {"applied": False}
    assert "Save or reload" in editor.messages[-1]


async def test_a_lens_changes_no_file_that_has_unsaved_text(world, editor):
    notes = world.write("MEMORY.md", record(1, "One"), record(2, "Two"))
    inbox = world.write("inbox.md", record(3, "Three", home={}))
    before = notes.read_bytes(), inbox.read_bytes()
    notes_uri, inbox_uri = editor.open(notes), editor.open(inbox)
    editor.type(notes_uri, at(4, 3), " and more")
    for uri, number, title in ((notes_uri, 1, "Pin"), (inbox_uri, 3, "Accept")):
        assert await editor.execute((await lenses(editor, uri, number))[title]) == {
            "applied": False
        }
        assert "MEMORY.md has unsaved changes" in editor.messages.pop()
    assert (notes.read_bytes(), inbox.read_bytes()) == before
    editor.save(notes_uri, notes)
    await editor.execute((await lenses(editor, inbox_uri, 3))["Accept"])
    assert world.titles() == ["One", "Three", "Two and more"]
    assert (editor.texts[notes_uri], editor.texts[inbox_uri]) == (world.read("MEMORY.md"), "")


async def test_a_bom_or_a_line_end_that_the_editor_changed_is_not_unsaved_text(world, editor):
    path = world.write("MEMORY.md", "\ufeff" + record(1, "One\r\nmore").rstrip())
    uri = editor.open(path, record(1, "One\nmore"))
    assert await editor.execute((await lenses(editor, uri, 1))["Pin"]) == {"applied": True}


async def test_move_offers_every_project_even_with_equal_names(world, editor):
    for number in range(25):
        world.write(f"workspaces/app-{number}/project.md", "---\nname: app\n---\n")
    uri = editor.open(world.write("MEMORY.md", record(1, "One")))
    choose(editor, "Project: app-9")
    await editor.execute((await lenses(editor, uri, 1))["Move…"])
    assert world.op("show", id=mem(1))["project"] == "app-9"


async def test_completion_definition_symbols_and_costs(world, editor):
    other = world.write("folders/Build.md", "\n", record(1, "## Use pnpm", tags=["tools"]))
    line = f'<!-- meta: {{"tags":["a","t"],"mergedInto":"{mem(1)}","home":{{"folderName":""}}}} -->'
    uri = editor.open(world.write("MEMORY.md", record(2, f"{line}\n## Mine\nbody")))
    document = types.TextDocumentIdentifier(uri)

    async def completed(after):
        params = types.CompletionParams(document, types.Position(1, line.index(after) + len(after)))
        return [
            (editor.covered(uri, item.text_edit.range), item.text_edit.new_text)
            for item in await editor.client.text_document_completion_async(params)
        ]

    assert ("t", "tools") in await completed('"a","t')
    assert await completed('"folderName":"') == [("", "Build")]
    assert await completed('"mergedInto":"') == []
    target = await editor.client.text_document_definition_async(
        types.DefinitionParams(document, types.Position(1, line.index("mem_") + 9))
    )
    (symbol,) = await editor.client.workspace_symbol_async(types.WorkspaceSymbolParams("pnp"))
    assert (
        (target.uri, target.range.start.line)
        == (symbol.location.uri, symbol.location.range.start.line)
        == (other.as_uri(), 2)
    )
    (hint,) = await editor.client.text_document_inlay_hint_async(
        types.InlayHintParams(document, at(0, 0, 9, 0))
    )
    cost = next(item["chars"] for item in world.op("capacity")["longest"] if item["id"] == mem(2))
    assert (hint.position, hint.label.split()[0]) == (types.Position(2, 7), str(cost))


async def test_a_selection_in_any_file_can_be_remembered(world, editor):
    uri = editor.open(world.project / "README.md", "Intro. Deploys run at noon\n")
    here, _everywhere = await editor.actions(uri, at(0, 7, 0, 26))
    await editor.execute(here.command)
    (card,) = world.op("list")["items"]
    assert (card["title"], card["project"][:5]) == ("Deploys run at noon", "shop-")


async def test_health_diagnostics_have_fixes(world, editor):
    world.git("init", "-q")
    world.write(world.project / "src/old.py", "text\n")
    world.git("add", ".")
    world.git("commit", "-m", "First")
    world.git("mv", "src/old.py", "src/new.py")
    key = world.op("add", title="记忆", body=f"`src/old.py` {KEY} a\u202eb", project=True)["id"]
    uri = editor.open(world.root / world.op("show", id=key)["path"])
    await editor.until(
        lambda: uri in editor.diagnostics and len(editor.diagnostics[uri].diagnostics) == 3
    )
    assert [editor.covered(uri, problem.range) for problem in await editor.problems(uri)] == [
        "src/old.py",
        KEY,
        "\u202e",
    ]
    for title in (
        "Change to src/new.py",
        "Remove the invisible text from this memory",
        "Mark as a false alarm",
    ):
        editor.apply(
            next(
                action.edit
                for action in await editor.actions(uri, at(4, 0))
                if action.title == title
            )
        )
    assert await editor.problems(uri) == []
    assert editor.texts[uri].endswith(f"`src/new.py` {KEY} ab\n")


async def test_a_missing_file_is_asked_about(world, editor):
    await editor.op("add", title="Precious")
    (world.root / "MEMORY.md").unlink()
    await editor.until(lambda: editor.questions)
    assert "Precious" in editor.questions[0]
    while not (await editor.op("list"))["total"]:
        pass
    assert "Precious" in world.read("MEMORY.md")
