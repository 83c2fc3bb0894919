import pytest

from tests.sync.machine import Machine


@pytest.fixture(autouse=True)
def no_proxy(monkeypatch):
    for name in ("http_proxy", "https_proxy", "all_proxy", "no_proxy"):
        monkeypatch.delenv(name, raising=False)
        monkeypatch.delenv(name.upper(), raising=False)


@pytest.fixture
def machine(world, tmp_path):
    made = []

    def make(name):
        made.append(Machine(tmp_path / name, world.project))
        return made[-1]

    yield make
    for device in made:
        device.library.index.close()


@pytest.fixture
def bare(world, tmp_path):
    world.git("init", "--quiet", "--bare", tmp_path / "remote.git")
    return tmp_path / "remote.git"


@pytest.fixture
def a(machine, bare):
    return machine("a").use("git", bare)


@pytest.fixture
def b(machine, bare):
    return machine("b").use("git", bare)
