import pytest

from memark.sync.status import Status, write_status
from tests.support.editor import running_editor
from tests.support.listener import Listener, listening
from tests.support.world import record

pytestmark = pytest.mark.slow


async def test_each_kind_of_change_by_another_process_is_reported(world):
    layout = world.library.layout
    async with listening(world) as listener:
        for kind, change in [
            ("sessions", lambda: world.op("sessions.set", session="first", mode="none")),
            ("settings", lambda: world.op("config.set", key="maxChars", value=5000)),
            ("sync", lambda: write_status(layout, Status("error", error="offline"))),
            ("errors", lambda: layout.errors.record("hook", "It failed")),
            ("library", lambda: world.write("MEMORY.md", record(1, "## Typed by hand"))),
        ]:
            change()
            await listener.until(kind)


async def test_reading_what_changed_is_not_a_change(world):
    async with listening(world) as listener:
        for round_number in range(3):
            for operation in ("sessions.list", "overview", "config.get", "inject", "sync.status"):
                await listener.editor.op(operation)
            world.library.layout.errors.record("test", str(round_number))
            assert not {"sessions", "settings", "sync"} & set(await listener.until("errors"))


@pytest.mark.parametrize("options", [None, {"project": False}])
async def test_a_client_that_did_not_ask_is_not_told(world, options):
    async with running_editor(world, initialization_options=options) as editor:
        listener = Listener(editor)
        await editor.op("add", title="Use pnpm")
        await editor.problems(editor.open(world.root / "MEMORY.md"))
        await editor.op("config.set", key="maxChars", value=5000)
        assert listener.heard.empty()
