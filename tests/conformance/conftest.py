"""Runs each scenario that takes `conversation` or `unconnected` on every host that it applies to.

@pytest.mark.hosts(needs="subagent-rules")   only the hosts whose driver lists this feature
@pytest.mark.hosts(only=[Codex])             only these drivers
"""

import compileall
import json

import pytest

from tests.conformance.conversation import Conversation
from tests.conformance.drivers.claude_code import ClaudeCode
from tests.conformance.drivers.codex import Codex
from tests.conformance.drivers.copilot import Copilot
from tests.conformance.drivers.gemini import Gemini
from tests.conformance.drivers.opencode import OpenCode
from tests.conformance.sandbox import ROOT, packages

DRIVERS = (ClaudeCode, Codex, Gemini, Copilot, OpenCode)


def pytest_configure(config):
    config.addinivalue_line("markers", "hosts(only, needs): where a scenario runs")
    if not packages().is_dir():
        raise pytest.UsageError("The hosts are not installed. Run: scripts/test hosts")
    compileall.compile_dir(ROOT / "server", quiet=1)  # in the sandbox, Python cannot save bytecode


def pytest_report_header():
    def version(driver):
        return json.loads((packages() / driver.package / "package.json").read_bytes())["version"]

    return "hosts: " + ", ".join(f"{driver.host} {version(driver)}" for driver in DRIVERS)


def pytest_generate_tests(metafunc):
    if "driver_class" in metafunc.fixturenames:
        mark = metafunc.definition.get_closest_marker("hosts") or pytest.mark.hosts.mark
        feature = mark.kwargs.get("needs")
        drivers = [
            driver
            for driver in mark.kwargs.get("only", DRIVERS)
            if not feature or feature in driver.features
        ]
        assert drivers, f"No host has the feature {feature}."
        metafunc.parametrize("driver_class", drivers, ids=lambda driver: driver.__name__)


@pytest.fixture
def unconnected(world, driver_class):
    """A conversation in a Git repository, with a host that has never heard of Memark."""
    world.git("init", "--quiet")
    return Conversation(world, driver_class)


@pytest.fixture
def conversation(unconnected):
    """The same after `memark connect HOST`."""
    unconnected.connect()
    return unconnected
