import pytest

from tests.sync.simulation import script
from tests.sync.simulation.devices import Real
from tests.sync.simulation.generator import RandomHistory
from tests.sync.simulation.history import History, ImpossibleActionError

REGRESSIONS = script.regressions()


@pytest.mark.parametrize("name", REGRESSIONS)
def test_a_history_that_once_failed_keeps_the_invariants(name):
    History().run(REGRESSIONS[name])


@pytest.mark.parametrize("action", ["a purge m2", "a sync\n    push.2: cut"])
def test_a_script_that_no_longer_reaches_its_case_fails(action):
    with pytest.raises(ImpossibleActionError):
        History().run(script.parse(f"a add m1 w1-w2\n{action}"))


@pytest.mark.slow
def test_random_histories_converge_and_lose_nothing():
    runs = [RandomHistory(seed).play() for seed in range(150)]
    for kind in ("cut", "races", "conflicts received", "lose_state", "copy", "restore_file"):
        assert sum(counts[kind] for counts in runs) > 30


@pytest.mark.parametrize("seed", range(4))
def test_the_script_of_a_random_history_repeats_it(seed):
    recorded, repeated = RandomHistory(seed), History()
    assert recorded.play() == repeated.run(script.parse(script.render(recorded.script)))
    assert recorded.devices["a"].memories() == repeated.devices["a"].memories()


@pytest.mark.slow
@pytest.mark.parametrize("seed", range(4))
def test_histories_on_real_libraries(tmp_path, seed):
    devices = [Real(tmp_path / name) for name in "abc"]
    RandomHistory(seed, devices).play()
    for device in devices:
        device.library.index.close()


_KILLED = "c sync\n    save-base.1: cut"
_TRASHED = "b trash m1\nb sync"


@pytest.mark.parametrize("middle", [[_TRASHED, _KILLED, "c restore m1"], [_KILLED, _TRASHED]])
def test_a_killed_sync_that_looks_like_a_restore_keeps_the_memory(middle):
    """With or without the user's restore, device c is left with the same library and sync base."""
    start = "a add m1 w1-w2\na sync\nc sync\nc trash m1\nc sync\na edit_by_hand m1 w3-_\na sync"
    history = History()
    history.run(script.parse("\n".join([start, "b sync", *middle, "b purge m1", "b sync"])))
    (memory,) = history.devices["a"].memories().values()
    assert (memory.text, memory.shelf) == ("## w3\n\nw2", None)
