import pytest

from tests.sync.devices import Real
from tests.sync.simulation import History


def test_seeded_histories_converge_and_lose_nothing():
    runs = [History(seed).run() for seed in range(150)]
    for kind in ("cuts", "races", "conflicts received", "lose_state", "copy"):
        assert sum(counts[kind] for counts in runs) > 30


def test_a_seed_decides_the_whole_history():
    def log(seed):
        history = History(seed)
        history.run()
        return history.log, list(history.remote.files)

    assert all(log(seed) == log(seed) for seed in range(1, 20, 2))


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


@pytest.mark.parametrize("seed", [104666, 131186, 133933, 139264])
def test_the_remotes_text_that_was_taken_back_after_a_crash_cannot_lose_again(seed):
    History(seed).run()


@pytest.mark.parametrize("seed", [5510, 12567])
def test_a_title_that_was_taken_back_merges_with_a_body_that_was_edited_meanwhile(seed):
    History(seed).run()


@pytest.mark.parametrize("seed", [60724, 101165, 116180, 153090, 166332])
def test_a_purge_holds_against_its_own_text_when_that_is_in_a_conflict(seed):
    History(seed).run()


def test_devices_agree_when_a_conflicts_copy_arrives_later_than_its_memory():
    History(168725).run()


@pytest.mark.parametrize("seed", range(4))
def test_histories_on_real_libraries(tmp_path, seed):
    devices = [Real(tmp_path / name) for name in "abc"]
    History(seed, devices).run()
    for device in devices:
        device.library.index.close()
