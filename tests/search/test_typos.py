"""A search with a typo."""

import pytest


@pytest.fixture
def found(world):
    for title in ("Deployment needs approval", "Postgres port", "Staging host", "Stating facts"):
        world.op("add", title=title)
    return lambda query: [hit["title"] for hit in world.op("search", query=query)["hits"]]


def test_one_slip_finds_the_near_word(found):
    for typo in ("deploymnet", "deplyment", "aproval", "approvall", "appraval", "how to deplyo"):
        assert found(typo) == ["Deployment needs approval"], typo
    assert found("prot") == ["Postgres port"]
    assert sorted(found("postgers staging")) == ["Postgres port", "Staging host"]


def test_a_known_a_short_or_a_distant_word_is_not_corrected(found):
    assert found("staging") == ["Staging host"]
    assert found("part") == found("kubernetes") == []
