import pytest
from lsprotocol import types

from tests.support.world import record

pytestmark = pytest.mark.slow


async def test_triggers_are_completed_and_explained(world, editor):
    for name in ("src/api/a.py", "src/main.py", "node_modules/a.js"):
        world.write(world.project / name, "")
    line = '<!-- meta: {"when":{"commands":["git push"],"paths":["src/a","[b"]},"guard":"deny"} -->'
    uri = editor.open(world.write("MEMORY.md", record(1, f"{line}\n## Mine")))
    document = types.TextDocumentIdentifier(uri)

    def after(text):
        return types.Position(1, line.index(text) + len(text))

    async def completed(text):
        params = types.CompletionParams(document, after(text))
        return [item.label for item in await editor.client.text_document_completion_async(params)]

    async def hover(position):
        found = await editor.client.text_document_hover_async(types.HoverParams(document, position))
        return found and found.contents.value.replace("\\", "")

    assert await completed('{"wh') == ["when", "guard"]
    assert await completed('],"') == ["paths", "commands", "errors"]
    assert await completed('"guard":"') == ["ask", "deny"]
    assert await completed('"src/a') == ["src/api/", "src/main.py"]
    assert await completed('"git push"') == []
    assert "Sent when an agent is running `git push`." in await hover(after("git"))
    assert "no partner" in await hover(after("[b"))
    assert "Command trigger: git push" in await hover(types.Position(0, 8))
    assert await hover(after("<!-")) is None
