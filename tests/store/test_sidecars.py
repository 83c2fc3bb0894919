import hashlib
import json
from pathlib import Path

import pytest

from memark.store.sidecars import sidecar_path


def path_of(world):
    return Path(sidecar_path(world.library.layout, "MEMORY.md"))


def sidecar(world):
    return json.loads(path_of(world).read_bytes())


@pytest.mark.slow
def test_the_version_follows_the_digest_across_processes(world):
    memory_id = world.json("add", "One")["id"]
    first = sidecar(world)
    assert world.json("op", "sidecars.rebuild")["sidecars"] == [str(path_of(world))]
    assert sidecar(world) == first
    world.json("add", "Two")
    second = sidecar(world)
    assert (first["sourceVersion"], second["sourceVersion"], second["sourceEpoch"]) == (
        1,
        2,
        first["sourceEpoch"],
    )
    data, locator = (world.root / "MEMORY.md").read_bytes(), second["records"][0]
    assert second["fileDigest"] == locator["fileDigest"] == hashlib.sha256(data).hexdigest()
    assert locator["anchorId"] == f"memory:{memory_id}"
    assert (
        locator["recordDigest"]
        == hashlib.sha256(data[locator["byteStart"] : locator["byteEnd"]]).hexdigest()
    )


def test_a_damaged_or_deleted_sidecar_starts_a_new_epoch_and_a_bom_does_not(world):
    world.op("add", title="One")
    epochs = [sidecar(world)["sourceEpoch"]]
    for spoil in (
        lambda path: path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes()),
        lambda path: path.write_text('{"records": 1}'),
        Path.unlink,
    ):
        spoil(path_of(world))
        world.op("add", title="More")
        epochs.append(sidecar(world)["sourceEpoch"])
    assert [epochs.index(epoch) for epoch in epochs] == [0, 0, 2, 3]
    assert sidecar(world)["sourceVersion"] == 1
    assert len(list(world.root.glob(".state/backups/corrupt/*/*.json"))) == 1


def test_a_sidecar_that_cannot_be_written_does_not_undo_the_write(world):
    world.write("index-pre/files", "a file in the folder's place")
    world.op("add", title="Kept")
    assert world.titles() == ["Kept"]
    assert "out of date" in world.library.layout.errors.recent()[0].message


@pytest.mark.parametrize(
    ("key", "value"),
    [
        ("namespace", "other"),
        ("sourceVersion", 0),
        ("newline", None),
        ("byteStart", "12"),
        ("sourceEpoch", ""),
        ("sourceEpoch", "not-a-uuid"),
        ("newline", "cr"),
        ("memoryId", "mem_1"),
        ("anchorId", "memory:other"),
        ("recordDigest", "abc"),
        ("byteStart", 9999),
        ("records", []),
    ],
)
def test_a_sidecar_with_one_wrong_field_is_rebuilt_although_its_digest_is_right(world, key, value):
    world.op("add", title="One")
    sound, spoilt = sidecar(world), sidecar(world)
    (spoilt if key in spoilt else spoilt["records"][0])[key] = value
    path_of(world).write_text(json.dumps(spoilt))
    world.op("sidecars.rebuild")
    assert sidecar(world)["records"] == sound["records"]
    assert sidecar(world)["sourceEpoch"] not in (sound["sourceEpoch"], spoilt["sourceEpoch"])


@pytest.mark.parametrize("file_changed", [False, True])
def test_a_sidecar_with_a_repeated_id_starts_a_new_epoch(world, file_changed):
    world.op("add", title="One")
    spoilt = sidecar(world)
    spoilt["records"] *= 2
    path_of(world).write_text(json.dumps(spoilt))
    if file_changed:
        world.write("MEMORY.md", world.read("MEMORY.md"), "More text\n")
    world.op("sidecars.rebuild")
    assert len(sidecar(world)["records"]) == sidecar(world)["sourceVersion"] == 1
    assert sidecar(world)["sourceEpoch"] != spoilt["sourceEpoch"]
