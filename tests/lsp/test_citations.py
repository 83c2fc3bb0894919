import pytest
from lsprotocol import types

from tests.support.cited_shop import change_total, shop
from tests.support.editor import at

pytestmark = pytest.mark.slow


async def test_a_stale_citation_is_a_link_and_has_a_quick_fix(world, editor):
    memory = shop(world)
    change_total(world.project)
    uri = editor.open(world.root / world.op("show", id=memory)["path"])
    params = types.DocumentLinkParams(types.TextDocumentIdentifier(uri))
    (link,) = await editor.client.text_document_document_link_async(params)
    assert editor.covered(uri, link.range) == "src/cart.py"
    assert link.target.endswith("/src/cart.py#L4")
    await editor.until(lambda: uri in editor.diagnostics and editor.diagnostics[uri].diagnostics)
    actions = await editor.actions(uri, link.range)
    assert "Confirm that it still holds" in [action.title for action in actions]


async def test_remembered_code_is_cited(world, editor):
    shop(world)
    uri = editor.open(world.project / "src/cart.py")
    actions = await editor.actions(uri, at(9, 4, 10, 0))
    await editor.execute(actions[0].command)
    (item,) = world.op("list", text="len(items)")["items"]
    assert [citation["symbol"] for citation in item["cites"]] == ["count"]
