"""An editor that listens for `memark/changed`."""

import asyncio
from contextlib import asynccontextmanager

from tests.support.editor import running_editor


class Listener:
    def __init__(self, editor):
        self.editor = editor
        self.heard = asyncio.Queue()

        @editor.client.feature("memark/changed")
        def changed(params):
            for kind in params.changes:
                self.heard.put_nowait(kind)

    async def until(self, kind):
        """The kinds that were reported before this one."""
        before = []
        async with asyncio.timeout(60):
            while (heard := await self.heard.get()) != kind:
                before.append(heard)
        return before


@asynccontextmanager
async def listening(world):
    world.op("add", title="Use pnpm", project=True)
    world.op("sessions.set", session="first", mode="all")
    async with running_editor(world, initialization_options={"notifyChanges": True}) as editor:
        listener = Listener(editor)
        await listener.until("errors")  # the first report names every kind, and this one last
        yield listener
