import asyncio
import threading
import time

from memark.api import table
from memark.lsp.state import Session


async def test_background_work_gives_way_for_as_long_as_an_operation_runs(monkeypatch):
    finish = threading.Event()
    monkeypatch.setattr(table, "call", lambda *_: finish.wait(60))
    session = Session()
    sync = asyncio.create_task(session.call("sync", pool="background"))
    await asyncio.sleep(0)
    during = time.monotonic()
    was_busy = session.busy_at() >= during
    finish.set()
    await sync
    assert was_busy
    assert session.busy_at() < during
