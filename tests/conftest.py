"""Every test gets a private home folder, library and project."""

import os

import pytest
from hypothesis import HealthCheck, settings

from memark.library.library import Library
from memark.messages import LANGUAGE
from tests.support.world import World

collect_ignore = ["conformance"]  # scripts/test hosts runs these

settings.register_profile(
    "seeded",
    derandomize=True,
    deadline=None,
    database=None,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("seeded")

_PRIVATE = (
    "MEMARK_",
    "DSH_",
    "XDG_",
    "CLAUDE",
    "CODEX",
    "GEMINI",
    "CURSOR",
    "COPILOT",
    "VSCODE",
    "GIT_",
    "SSH_",
    "LC_",
)


@pytest.fixture(autouse=True)
def world(tmp_path, monkeypatch):
    world = World(tmp_path)
    for name in list(os.environ):
        if name.startswith(_PRIVATE) and not name.startswith("MEMARK_TEST"):
            monkeypatch.delenv(name)
    for name, value in world.environment.items():
        monkeypatch.setenv(name, value)
    monkeypatch.chdir(world.project)
    LANGUAGE.set("en")
    yield world
    world.library.index.close()


@pytest.fixture
def library(world) -> Library:
    return world.library


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """In CI, a skipped test is a failed one."""
    report = yield
    if report.skipped and os.environ.get("MEMARK_TEST_NO_SKIPS"):
        report.outcome, report.longrepr = "failed", f"Skipped in CI: {report.longrepr}"
    return report
