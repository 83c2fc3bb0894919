"""Made-up memories and questions in the way that people ask them. Run this after any change to ranking.

A known limit: words carry no logic, so "not on Friday" finds what "on Friday" finds.
"""

import pytest

from tests.support.questions import CHINESE, ENGLISH, UNRELATED
from tests.support.world import record


@pytest.mark.slow
@pytest.mark.parametrize(
    "memories", [ENGLISH, CHINESE, ENGLISH + CHINESE], ids=["en", "zh", "both"]
)
def test_each_question_has_its_memory_in_the_first_three_and_unrelated_ones_have_none(
    world, memories
):
    world.write(
        "MEMORY.md",
        *(record(n, f"## {title}\n\n{body}") for n, (title, body, _) in enumerate(memories)),
    )

    def found(query):
        return [hit["title"] for hit in world.op("search", query=query, limit=3)["hits"]]

    assert {query: found(query) for title, _, query in memories if title not in found(query)} == {}
    assert {query: found(query) for query in UNRELATED if found(query)} == {}
