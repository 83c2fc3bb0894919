import pytest

from tests.support.editor import running_editor


@pytest.fixture
async def editor(world):
    async with running_editor(world) as editor:
        yield editor
