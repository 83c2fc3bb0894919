"""Nothing that a release offered to other programs may be removed or narrowed."""

import json
from pathlib import Path

import pytest

from scripts.surface import breaks, snapshot

RELEASES = sorted(Path(__file__).with_name("releases").glob("*.json"))


def test_all_that_any_release_offered_is_still_there():
    now = snapshot()
    found = {path.stem: breaks(json.loads(path.read_bytes()), now) for path in RELEASES}
    assert "0.1.0" in found
    assert [f"{version}: {line}" for version in found for line in found[version]] == []


@pytest.mark.parametrize(
    ("old", "new", "reported"),
    [
        ({"accepts": ["string", "null"]}, {"accepts": ["string"]}, "no longer accepts null"),
        ({"accepts": ['"a"', '"b"']}, {"accepts": ['"a"']}, 'no longer accepts "b"'),
        ({"accepts": ["string"]}, {"accepts": ['"a"']}, "no longer accepts string"),
        ({"accepts": ["number"]}, {"accepts": ["integer"]}, "no longer accepts number"),
        ({"returns": ["string"]}, {"returns": ["string", "null"]}, "may now return null"),
        ({"returns": ["integer"]}, {"returns": ["number"]}, "may now return number"),
        ({"returns": ['"a"', '"b"']}, {"returns": ['"a"']}, 'no longer returns "b"'),
        ({}, {"required": True}, "now required"),
        ({"repeats": True}, {}, "can no longer be repeated"),
        ({"min": 0}, {"min": 1}, "min is now 1"),
        ({}, {"max": 10}, "max is now 10"),
        ({"default": False}, {"default": True}, "default is now true"),
        ({"flag": True}, {"flag": False}, "flag is now false"),
        ({"position": 1}, {"position": 2}, "position is now 2"),
        ({"variable": "LANGUAGE"}, {}, "variable is now null"),
    ],
)
def test_a_narrowed_promise_is_a_break(old, new, reported):
    assert breaks({"x": old}, {"x": new}) == [f"x: {reported}"]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ({"accepts": ['"a"']}, {"accepts": ['"a"', '"b"', "null"]}),
        ({"accepts": ['"a"', "integer"]}, {"accepts": ["string", "number"]}),
        ({"accepts": ["array"]}, {"accepts": ["any"]}),
        ({"returns": ['"a"']}, {"returns": ['"a"', '"b"']}),
        ({"returns": ["string", "null"]}, {"returns": ["string"]}),
        ({"required": True, "min": 1, "max": 5}, {"repeats": True, "min": 0}),
    ],
)
def test_a_widened_promise_is_no_break(old, new):
    assert breaks({"x": old}, {"x": new}) == []


def test_a_removal_is_reported_once_without_its_parts():
    old = {"command/add": {}, "command/add/--tag": {}, "command/show": {}, "command/show/--raw": {}}
    assert breaks(old, {"command/add": {}}) == [
        "command/add/--tag: removed",
        "command/show: removed",
    ]


def test_an_addition_is_a_break_only_if_existing_callers_must_give_it():
    old = {"command/add": {}}
    added = {"command/add/--pin": {}, "command/new": {}, "command/new/--id": {"required": True}}
    assert breaks(old, old | added) == []
    assert breaks(old, old | {"command/add/--id": {"required": True}}) == [
        "command/add/--id: new and required"
    ]
