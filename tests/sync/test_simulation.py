import pytest

from tests.sync.devices import Real
from tests.sync.simulation import History


def test_seeded_histories_converge_and_lose_nothing():
    runs = [History(seed).run() for seed in range(150)]
    for kind in ("cuts", "races", "conflicts received", "lose_state", "copy"):
        assert sum(counts[kind] for counts in runs) > 30


def test_an_edit_that_arrived_just_before_a_crash_is_not_taken_for_a_restore():
    History(5248).run()


def test_a_purge_that_knew_of_a_restore_holds_although_an_earlier_one_did_not():
    History(625).run()


def test_a_purged_conflict_is_not_made_again_after_a_crash():
    History(635).run()


def test_a_conflict_that_was_taken_back_after_a_crash_is_an_edit():
    History(261).run()


def test_an_edit_under_an_outdated_trash_mark_is_not_taken_for_a_restore():
    History(4622).run()


@pytest.mark.parametrize("seed", [11235, 19957, 34225, 35189, 43696])
def test_a_conflict_that_was_taken_back_survives_a_purge_that_did_not_know(seed):
    History(seed).run()


@pytest.mark.parametrize("seed", range(4))
def test_histories_on_real_libraries(tmp_path, seed):
    devices = [Real(tmp_path / name) for name in "abc"]
    History(seed, devices).run()
    for device in devices:
        device.library.index.close()
