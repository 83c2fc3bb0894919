"""No sync makes text live that a user has not reviewed."""

import pytest

from tests.support.world import mem, record
from tests.sync import servers
from tests.sync.machine import converge
from tests.sync.servers import PASSWORD, USER


def texts(device, shelf="live"):
    return sorted((shown["title"], shown["body"]) for shown in map(device.show, device.ids(shelf)))


@pytest.fixture
def pending(a, b):
    a.write("inbox.md", record(1, "## Deploys\n\nSeen.", home={}))
    converge(a, b)
    return mem(1)


@pytest.mark.slow
@pytest.mark.parametrize("accepter_first", [True, False])
def test_a_second_import_waits_although_the_first_was_accepted_elsewhere(
    world, a, b, accepter_first
):
    source = world.project / "AGENTS.md"
    source.write_text("## Deploys\n\nSeen.\n")
    a.op("import", path=str(source), apply=True)
    converge(a, b)
    b.do("accept", *b.ids("inbox"))
    source.write_text("## Deploys\n\nUnseen.\n")
    a.op("import", path=str(source), apply=True)
    converge(*((b, a) if accepter_first else (a, b)))
    for device in (a, b):
        assert texts(device) == [("Deploys", "Seen.")]
        assert texts(device, "inbox") == [("Deploys", "Unseen.")]
    b.do("accept", *b.ids("inbox"))
    converge(b, a)
    assert (texts(a), a.ids("inbox")) == ([("Deploys", "Unseen.")], [])


@pytest.mark.slow
@pytest.mark.parametrize("accepter_first", [True, False])
def test_a_pending_body_does_not_join_a_live_title(a, b, pending, accepter_first):
    b.do("accept", pending), b.edit(pending, title="Releases")
    a.edit(pending, body="Unseen.")
    converge(*((b, a) if accepter_first else (a, b)))
    assert texts(a) == texts(b) == [("Releases", "Seen.")]
    assert [body for _, body in texts(a, "inbox")] == ["Unseen."]


@pytest.mark.slow
def test_an_edit_by_a_device_that_lost_its_state_waits_too(a, b, pending):
    b.do("accept", pending)
    a.edit(pending, body="Unseen."), a.lose_state()
    converge(b, a)
    assert (texts(b), texts(b, "inbox")) == ([("Deploys", "Seen.")], [("Deploys", "Unseen.")])


@pytest.mark.slow
@pytest.mark.parametrize("shelf", ["archive", "trash"])
def test_restoring_an_accepted_memory_gives_the_accepted_text(a, b, pending, shelf):
    b.do("accept", pending), b.do(shelf, pending)
    a.edit(pending, body="Unseen.")
    converge(b, a)
    a.do("restore", pending)
    assert texts(a) == [("Deploys", "Seen.")]


@pytest.mark.slow
@pytest.mark.parametrize("field", ['"guard":"deny"', '"when":{"commands":["git"]}'])
def test_a_guard_or_trigger_that_was_not_seen_sends_the_memory_back(a, b, pending, field):
    b.do("accept", pending)
    a.retype('"home":', f'{field},"home":', "inbox.md")
    converge(b, a)
    assert (b.ids(), b.ids("inbox")) == ([], [pending])


@pytest.mark.slow
def test_a_tag_needs_no_second_review(a, b, pending):
    b.do("accept", pending)
    a.edit(pending, tags=["ops"])
    converge(b, a)
    assert (b.ids(), b.ids("inbox"), b.show(pending)["tags"]) == ([pending], [], ["ops"])


def test_a_third_device_that_joins_racing_uploads_makes_nothing_live(machine, tmp_path):
    (folder := tmp_path / "dav").mkdir()
    with servers.wsgidav(folder) as url:
        a, b, c = (machine(name).use("webdav", url, user=USER, password=PASSWORD) for name in "abc")
        a.write("inbox.md", record(1, "## Deploys\n\nSeen.", home={}))
        a.sync(), b.sync()
        a.edit(mem(1), body="Unseen."), a.sync()
        (upload,) = folder.iterdir()
        upload.rename(tmp_path / "in flight")
        b.do("accept", mem(1)), b.sync()
        (tmp_path / "in flight").rename(upload)
        c.sync()
        assert (texts(c), texts(c, "inbox")) == ([], [("Deploys", "Unseen.")])


@pytest.mark.slow
def test_an_older_file_revives_nothing_on_any_device(a, b):
    purged, trashed, disabled = (a.add(title) for title in ("Purged", "Trashed", "Disabled"))
    edited = a.add("Edited", "Old.")
    converge(a, b)
    old = b.files()["MEMORY.md"].decode()
    a.do("trash", purged, trashed), a.do("purge", purged)
    a.edit(disabled, enabled=False), a.edit(edited, body="New.")
    converge(a, b)
    b.write("MEMORY.md", old)
    converge(b, a)
    for device in (a, b):
        assert texts(device) == [("Edited", "New.")]
        assert device.titles("inbox") == ["Disabled", "Edited", "Purged", "Trashed"]
