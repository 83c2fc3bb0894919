"""A wrong clock empties the trash neither here nor on other devices."""

import time

import pytest

from memark.library.lifecycle import retention
from tests.sync.machine import converge

DAY = 86400


@pytest.fixture
def set_clock(monkeypatch):
    real = time.time
    return lambda days: monkeypatch.setattr(time, "time", lambda: real() + days * DAY)


def trash_after_expiry(device):
    device.library.refresh()
    retention.expire(device.library)
    return device.titles("trash")


@pytest.mark.parametrize("used_before", [True, False])
@pytest.mark.parametrize("days", [60, 365, 3650])
def test_a_jump_ahead_purges_nothing_and_expiry_resumes_when_it_is_undone(
    a, set_clock, days, used_before
):
    a.do("trash", a.add("Trashed"))
    if used_before:
        trash_after_expiry(a)
    for offset, left in ((days, 1), (days + 2, 1), (0, 1), (31, 0)):
        set_clock(offset)
        assert len(trash_after_expiry(a)) == left


def test_after_a_long_absence_the_trash_is_kept_for_one_more_period(a, set_clock):
    a.do("trash", a.add("Trashed"))
    for offset, left in ((365, 1), (394, 1), (396, 0)):
        set_clock(offset)
        assert len(trash_after_expiry(a)) == left


@pytest.mark.slow
def test_a_purge_dated_far_ahead_leaves_the_memory_restorable_elsewhere(a, b, set_clock):
    a.do("trash", key := a.add("Trashed"))
    converge(a, b)
    set_clock(365)
    a.op("trash.prune", apply=True)  # as the first release does by itself
    set_clock(0)
    converge(a, b)
    assert (a.titles("trash"), b.titles("trash")) == ([], ["Trashed"])
    b.do("restore", key)
    converge(b, a)
    assert a.titles() == ["Trashed"]


@pytest.mark.slow
def test_what_a_device_with_a_slow_clock_trashes_does_not_expire_on_arrival(a, b, set_clock):
    key = a.add("Trashed")
    converge(a, b)
    trash_after_expiry(b)
    set_clock(-365)
    a.do("trash", key)
    set_clock(0)
    converge(a, b)
    assert trash_after_expiry(b) == ["Trashed"]
