import pytest

from memark.api.table import OPERATIONS
from tests.support.world import anchor


@pytest.mark.parametrize(
    ("request_", "said"),
    [
        ({}, "title"),
        ({"title": None}, "expected string"),
        ({"title": "a", "tags": "ab"}, "expected array"),
        ({"title": "a", "pinned": "no"}, "pinned"),
        ({"title": "a", "colour": 1}, "colour"),
        ({"title": "\ud800"}, "Unicode"),
        ({"title": "a", "strength": "iron"}, "iron"),
    ],
)
def test_a_bad_request_names_its_fault_and_changes_nothing(world, request_, said):
    error = world.refusal("add", **request_)
    assert error.code == "bad-request"
    assert said in error.message
    assert not world.root.exists()


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        ({"body": f"see {anchor(1)}"}, "reserved-syntax"),
        ({"body": "<!-- meta: {} -->"}, "reserved-syntax"),
        ({"title": anchor(1)}, "reserved-syntax"),
        ({"title": "x" * 201}, "too-long"),
        ({"body": "x" * 20_001}, "too-long"),
        ({"title": " "}, "empty-title"),
    ],
)
def test_text_that_cannot_be_a_memory_is_refused(world, fields, code):
    assert world.refusal("add", **{"title": "A", **fields}).code == code


def test_every_operation_is_described_and_typed():
    for operation in OPERATIONS.values():
        assert operation.description
        assert operation.request and operation.result


def test_null_counts_as_leaving_an_optional_field_out(world):
    world.op("add", title="A", body=None, tags=None)
    assert world.op("list", limit=None)["total"] == 1


@pytest.mark.parametrize(
    ("operation", "arguments"),
    [
        ("check", {"paths": ["a\0b"]}),
        ("import", {"path": "a\0b"}),
        ("migrate", {"paths": [""], "apply": True}),
        ("import", {"path": ""}),
        ("location.set", {"path": "a\0b"}),
        ("links.add", {"path": "a\0b"}),
    ],
)
def test_a_path_that_is_empty_or_contains_a_null_is_refused(world, operation, arguments):
    assert world.refusal(operation, **arguments).code.startswith("bad-")


def test_an_empty_id_is_named_as_such(world):
    assert world.refusal("show", id=" ").message == "The id is empty."
