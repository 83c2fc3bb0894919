"""When a server syncs. Time is a number that the tests move."""

import pytest

from memark.store.writing.lock import locked
from memark.sync import run
from memark.sync.scheduler import Scheduler
from memark.sync.setup import LOCK
from tests.sync import servers


class Timeline:
    def __init__(self, machine, monkeypatch):
        self.now, self.syncs = 0, []
        self.scheduler = Scheduler(machine.library, clock=lambda: self.now)
        exchange = run._exchange

        def noted(library, *arguments, **options):
            if library is machine.library:
                self.syncs.append(self.now)
            exchange(library, *arguments, **options)

        monkeypatch.setattr(run, "_exchange", noted)

    def until(self, end, step=1):
        while self.now < end:
            self.scheduler.tick()
            self.now += step


@pytest.fixture
def time(a, monkeypatch):
    return Timeline(a, monkeypatch)


def test_with_sync_off_nothing_is_sent(a, time):
    requests = []
    with servers.answering(lambda request, _: requests.append(request) or (500, {}, b"")) as url:
        a.use("webdav", url).use("off", "")
        a.add("One")
        time.until(100)
        time.scheduler.tick(last=True)
        assert a.sync()["status"] == a.op("sync.status")["status"] == "off"
    assert requests == time.syncs == []


@pytest.mark.slow
def test_it_pulls_on_opening_and_pushes_12_seconds_after_the_last_change(a, b, time):
    b.add("From b")
    b.sync()
    time.until(20)
    assert a.titles() == ["From b"]
    a.add("One")
    time.until(25)
    a.retype("One", "By hand")
    time.until(100)
    assert time.syncs == [0, 37]
    b.sync()
    assert b.titles() == ["By hand", "From b"]


@pytest.mark.slow
def test_constant_editing_is_pushed_within_60_seconds(a, time):
    time.until(1)
    for moment in range(11, 131, 10):
        a.add(f"At {moment}")
        time.until(moment)
    assert time.syncs == [0, 59, 119]


@pytest.mark.slow
def test_each_direction_has_its_switch(a, b, bare, time):
    b.add("From b")
    b.sync()
    a.use("git", bare, autoPull=False, autoPush=False).add("From a")
    time.until(100, step=10)
    time.scheduler.tick(last=True)
    assert (a.op("sync", opening=True)["status"], time.syncs) == ("skipped", [])
    a.use("git", bare, autoPull=True)
    time.until(200, step=10)
    assert not a.op("sync", opening=True)["uploaded"]
    b.sync()
    assert (a.titles(), b.titles()) == (["From a", "From b"], ["From b"])
    a.use("git", bare, autoPull=False, autoPush=True)
    time.until(220)
    b.sync()
    assert b.titles() == ["From a", "From b"]


def test_one_sync_runs_at_a_time_and_what_another_process_sent_is_not_sent_again(a, time):
    with locked(a.library.layout, LOCK):
        time.until(5)
    time.until(10)
    assert time.syncs == [5]
    a.add("One")
    time.until(15)
    a.sync()
    time.until(100)
    assert time.syncs == [5, 15]


def test_failures_back_off_until_the_remote_is_set_again(a, bare, tmp_path, time):
    a.use("git", tmp_path / "absent")
    time.until(430, step=10)
    a.use("git", bare)
    time.until(450, step=10)
    assert time.syncs == [0, 60, 180, 420, 430]


def test_stopping_pushes_what_is_waiting(a, b, bare):
    scheduler = Scheduler(a.use("git", bare, autoPull=False).library)
    scheduler.start()
    a.add("Last words")
    scheduler.stop()
    b.sync()
    assert b.titles() == ["Last words"]
