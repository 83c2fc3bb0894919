"""A simulation of Windows, where loading numpy hangs while another thread reads standard input."""

import sys

import pytest

from tests.support import editor as editors
from tests.support.editor import running_editor

SERVER = """
import os, stat
from memark.__main__ import main
from memark.api import table

def call(*arguments, call=table.call):
    assert not stat.S_ISFIFO(os.fstat(0).st_mode), "loading a native library would hang here"
    os.write(1, b"a warning from a native library")
    return call(*arguments)

table.call = call
main()
"""


@pytest.mark.slow
async def test_a_library_that_uses_the_standard_streams_does_not_meet_the_protocol(
    world, monkeypatch
):
    monkeypatch.setattr(editors, "MEMARK", [sys.executable, "-c", SERVER])
    async with running_editor(world) as editor:
        assert (await editor.op("search", query="anything"))["hits"] == []
