"""Text that damage keeps from models is still kept from them after it is copied without the damage."""

import pytest

from memark.index import filters
from memark.store.writing import backups
from tests.support.world import anchor, mem, record

pytestmark = pytest.mark.slow

SOUND = record(1, "## One\n\nfine")
DISABLED = '<!-- meta: {"enabled":false} -->\n## Two\n\nokapi\n'
BELOW_AN_ANCHOR = [
    f"{SOUND}\n{anchor(2)} x\n## Two\n\nokapi\n",
    f"{SOUND}\n {anchor(2)}\n{DISABLED}",
    f"{SOUND}\n{DISABLED}",
]
BROKEN_META = f"{anchor(1)}\n{DISABLED.replace('}', '')}"


def assert_kept_and_not_sent(world):
    world.library.refresh()
    assert any(
        "okapi" in entry.text for entry in world.library.index.select(filters.having(shelf=None))
    )
    assert "okapi" not in world.run("inject", "--all").stdout


@pytest.mark.parametrize("text", [*BELOW_AN_ANCHOR, DISABLED, f"{anchor(2)} x\n## Two\n\nokapi"])
def test_in_a_merge_of_two_libraries(world, text):
    world.write("MEMORY.md", text)
    other = world.write(world.home / "other/MEMORY.md", record(9, "## Nine")).parent
    world.json("location", other, "--copy", "--yes")
    assert_kept_and_not_sent(world)


def test_syntax_quoted_within_a_line_disables_nothing(world):
    world.write("MEMORY.md", record(1, f"## One\n\nAn okapi is {anchor(2)}"))
    other = world.write(world.home / "other/MEMORY.md", record(9, "## Nine")).parent
    world.json("location", other, "--copy", "--yes")
    assert "okapi" in world.run("inject", "--all").stdout


@pytest.mark.parametrize("text", [*BELOW_AN_ANCHOR, BROKEN_META])
def test_when_its_missing_file_is_restored(world, text):
    file = world.write("MEMORY.md", text)
    world.library.refresh()
    file.unlink()
    world.json("missing", "restore", "--yes")
    assert_kept_and_not_sent(world)


@pytest.mark.parametrize("text", [*BELOW_AN_ANCHOR, BROKEN_META])
def test_when_it_is_recovered_from_a_backup(world, text):
    world.op("add", title="Nine")
    folder = backups.save(world.library.layout, "write", {"MEMORY.md": text.encode()})
    world.json("backups", "recover", folder, "--yes")
    world.op("restore", ids=[mem(1)], apply=True)
    assert_kept_and_not_sent(world)
