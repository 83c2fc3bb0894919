import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memark.store import settings
from tests.support.editor import at, running_editor
from tests.support.world import anchor, mem, record

pytestmark = pytest.mark.slow


def codes(diagnostics):
    return [diagnostic.code for diagnostic in diagnostics]


@pytest.mark.parametrize(
    ("profile", "encoding", "column"),
    [("visual-studio-code", "utf-16", 6), ("neovim", "utf-8", 11)],
)
async def test_ranges_are_exact_as_you_type(world, profile, encoding, column):
    async with running_editor(world, profile, encoding) as editor:
        uri = editor.open(world.root / "MEMORY.md", record(1, "a\u2028b\fc\r\n记🙂é\u0301 end"))
        assert await editor.problems(uri) == []
        column += encoding == "utf-8"
        editor.type(uri, at(2, column), "<!-- memory:")
        (found,) = await editor.problems(uri)
        assert (found.code, found.range) == ("orphan-content", at(2, column, 2, column + 12))


FIXES = [
    (record(1, "a") + record(1, "b"), "duplicate-anchor", anchor(1), "Give this copy a new id", record(1, "a") + "<!-- memory:mem_"),
    (f" {anchor(0xAB).upper()} text\n", "malformed-anchor", None, "Repair the anchor", record(0xAB, "text")),
    (record(1, "a") + "<!-- memory:x -->\nb\n", "malformed-anchor", "<!-- memory:x -->", "Remove the malformed anchor", record(1, "a\nb")),
    (record(1, "a") + anchor(2), "orphan-anchor", anchor(2), "Remove the orphan anchor", record(1, "a")),
    (record(1, "记 <!-- memory:x"), "orphan-content", "<!-- memory:", "Escape the reserved syntax", record(1, "记 <!--memory:x")),
    ("# A\r\n# B\r\n", "legacy-block", "# A", "Anchor this block and the one below it", "<!-- memory:mem_"),
    (record(1, "## A\n### Sub\n```\n# no\n```\n## B"), "joined-heading", "## B", "Make this heading its own memory", record(1, "## A\n### Sub\n```\n# no\n```") + "<!-- memory:"),
    (record(1, "a\n<!-- meta: {} -->\nb"), "stray-meta", "<!-- meta: {} -->", "Start a memory here", record(1, "a") + "<!-- memory:"),
    (record(1, "<!-- meta: {oops} -->\nb"), "broken-meta", "<!-- meta: {oops} -->", "Remove the meta line", record(1, "b")),
]  # fmt: skip


async def test_each_problem_has_a_fix_that_leaves_the_file_clean(world, editor):
    for number, (text, code, covered, title, start) in enumerate(FIXES):
        uri = editor.open(world.root / f"folders/{number}.md", text)
        found = next(problem for problem in await editor.problems(uri) if problem.code == code)
        assert covered in (None, editor.covered(uri, found.range))
        actions = {
            action.title: action for action in await editor.actions(uri, found.range, ["quickfix"])
        }
        assert editor.texts[uri] == text
        editor.apply(actions[title].edit)
        assert editor.texts[uri].startswith(start)
        assert await editor.problems(uri) == []


async def test_closed_library_files_are_checked_and_a_duplicate_points_to_the_other_copy(
    world, editor
):
    first, second = (
        world.write("MEMORY.md", record(1, "a")),
        world.write("folders/b.md", record(2, "b"), record(1, "c")),
    )
    await editor.until(lambda: {first.as_uri(), second.as_uri()} <= editor.diagnostics.keys())
    (found,) = editor.diagnostics[first.as_uri()].diagnostics
    other = found.related_information[0].location
    assert (found.code, other.uri, other.range.start.line) == (
        "duplicate-anchor",
        second.as_uri(),
        3,
    )
    world.write("folders/b.md", record(2, "b"), record(3, "c"))
    await editor.until(lambda: not any(file.diagnostics for file in editor.diagnostics.values()))


async def test_instruction_files_get_one_hint_and_other_markdown_nothing(world, editor):
    readme = editor.open(world.project / "README.md", f"# A\nWrite `{anchor(1)}` above it.\n")
    for name in (
        "AGENTS.md",
        "claude.md",
        ".github/copilot-instructions.md",
        ".cursor/rules/a.mdc",
        ".cursorrules",
    ):
        (hint,) = await editor.problems(editor.open(world.project / name, "# A\n# B\n# C\n"))
        assert (hint.code, hint.severity) == ("legacy-block", types.DiagnosticSeverity.Hint)
    assert codes(await editor.problems(editor.open(world.project / "notes.md", anchor(1)))) == [
        "orphan-anchor"
    ]
    assert readme not in editor.diagnostics
    assert await editor.actions(readme) == []


async def test_the_server_outlives_bad_files_and_requests(world, editor):
    paths = [world.write("folders/a.md", b"a\n\xff"), world.write("folders/b.md", "a" * 6_000_000)]
    await editor.until(lambda: all(path.as_uri() in editor.diagnostics for path in paths))
    assert [codes(editor.diagnostics[path.as_uri()].diagnostics) for path in paths] == [
        ["not-utf8"],
        ["oversized"],
    ]
    with pytest.raises(JsonRpcException, match="title") as caught:
        await editor.op("add", title=None)
    assert "bad-request" in str(caught.value.data)
    added = await editor.op("add", title="Still here", body="yes")
    assert (await editor.op("show", id=added["id"]))["body"] == "yes"


async def test_anchoring_on_save_happens_only_when_set_and_only_in_the_library(world, editor):
    async def edits(uri):
        params = types.WillSaveTextDocumentParams(
            types.TextDocumentIdentifier(uri), types.TextDocumentSaveReason.Manual
        )
        return [
            edit.range.start.line
            for edit in await editor.client.text_document_will_save_wait_until_async(params)
        ]

    text = "# New\n" + record(1, "## A\n## Typed")
    inside, outside = (
        editor.open(world.root / "MEMORY.md", text),
        editor.open(world.project / "AGENTS.md", text),
    )
    assert await edits(inside) == []
    settings.save(world.library.layout, {"anchorOnSave": True})
    assert (await edits(inside), await edits(outside)) == ([0, 3], [])


async def test_outline_folding_and_hover(world, editor):
    uri = editor.open(
        world.root / "MEMORY.md",
        "# Loose\n" + record(1, "## [Secrets](x)\nNever commit .env", tags=["git"]),
    )
    document = types.TextDocumentIdentifier(uri)
    symbols = await editor.client.text_document_document_symbol_async(
        types.DocumentSymbolParams(document)
    )
    folds = await editor.client.text_document_folding_range_async(
        types.FoldingRangeParams(document)
    )
    hover = await editor.client.text_document_hover_async(
        types.HoverParams(document, types.Position(1, 5))
    )
    assert [symbol.name for symbol in symbols] == ["Loose", "[Secrets](x)"]
    assert [(fold.start_line, fold.end_line) for fold in folds] == [(1, 4)]
    for part in (r"\[Secrets\](x)", 'rule, because of "never"', "Tags: git", mem(1)):
        assert part in hover.contents.value
    assert (
        await editor.client.text_document_hover_async(
            types.HoverParams(document, types.Position(4, 0))
        )
        is None
    )
