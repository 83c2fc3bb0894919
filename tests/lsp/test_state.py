import asyncio
import gc
import threading
import time
import weakref
from types import SimpleNamespace

from lsprotocol import types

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


async def test_the_result_of_a_command_is_released_once_it_is_sent():
    class Result(dict):
        pass

    session, results, replies = Session(), [], asyncio.Queue()
    session.protocol.set_writer(SimpleNamespace(write=replies.put_nowait))

    @session.command("search")
    async def search():
        results.append(weakref.ref(result := Result(hits=[])))
        return result

    params = types.ExecuteCommandParams("search")
    session.protocol.handle_message(types.ExecuteCommandRequest(1, params))
    assert b"hits" in await replies.get()
    await asyncio.sleep(0)
    gc.collect()
    assert [result() for result in results] == [None]
