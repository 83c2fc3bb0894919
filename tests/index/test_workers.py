import os
import sys
import time

import pytest

from memark.index import workers
from memark.library.library import Library
from tests.support.world import anchor, record

pytestmark = pytest.mark.slow

TABLES = ("files", "records", "terms_content", "vocabulary", "totals", "missing")


@pytest.fixture
def files(world):
    """Ordinary files, and one of each kind that a worker leaves to the indexer."""
    world.write(
        "MEMORY.md",
        "# A legacy block\n\nNever deploy on Friday.\n\n",
        record(1, "## 数据库\n\npassword: hunter2!x9", tags=["db"], pinned=True),
        record(2, "## Builds", when={"commands": ["npm install"]}, guard="deny"),
    )
    world.write("folders/ops.md", "---\nname: Operations\n---\n", record(3, "## Port 10.0.12.7"))
    world.write("folders/ops (conflicted copy 2026-01-02).md", record(3, "## Port 10.0.12.8"))
    world.write("folders/broken.md", record(4, "## Fine"), f"{anchor(5)[:-8]}\nText\n")
    world.write("folders/empty.md", "")
    world.write("trash.md", record(1, "## Shadowed", home={}))
    world.write("workspaces/shop/reflections/2026-01-01.md", "# One\n\n# Block\n")
    time.sleep(0.05)


def indexed(root):
    index = Library(str(root)).index
    index.refresh()
    rows = {table: index.db.execute(f"SELECT * FROM {table}").fetchall() for table in TABLES}
    index.close()
    os.remove(index.path)
    return rows


def use_workers(monkeypatch):
    """Return the list that each worker's result is added to."""
    results, prepared = [], workers.prepared

    def noting(*arguments):
        for result in prepared(*arguments):
            results.append(result)
            yield result

    monkeypatch.setattr(workers, "are_worthwhile", lambda _: True)
    monkeypatch.setattr(workers, "prepared", noting)
    return results


def test_workers_give_the_same_index(world, files, monkeypatch):
    alone = indexed(world.root)
    results = use_workers(monkeypatch)
    assert indexed(world.root) == alone
    assert [result.file.path for result in results if result] == [
        "MEMORY.md",
        "folders/ops.md",
        "trash.md",
        "workspaces/shop/reflections/2026-01-01.md",
    ]


@pytest.mark.parametrize("python", ["/bin/false", "/no/such/python"])
def test_the_indexer_does_the_work_of_a_worker_that_fails(world, files, monkeypatch, python):
    alone = indexed(world.root)
    results = use_workers(monkeypatch)
    monkeypatch.setattr(sys, "executable", python)
    assert indexed(world.root) == alone
    assert results
    assert not any(results)
