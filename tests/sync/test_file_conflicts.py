"""Text from a conflict copy, or between Git's conflict markers, is not synced."""

import pytest

from tests.support.world import record


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("MEMORY 2.md", record(2, "## Theirs")),
        ("folders/ops.md", "<<<<<<< HEAD\n=======\n" + record(2, "## Theirs") + ">>>>>>> other\n"),
    ],
)
def test_sync_waits_until_the_conflict_is_resolved(a, b, name, text):
    a.add("Ours")
    a.write(name, text)
    assert name in a.sync_error().message
    a.op("resolve", apply=True)
    a.sync()
    b.sync()
    assert (b.titles(), b.titles("inbox")) == (["Ours"], ["Theirs"])
