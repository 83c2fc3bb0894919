from tests.support.world import record


def test_whole_records_go_in_by_priority_and_the_rest_as_titles(world):
    facts = [
        record(n, f"## Fact {n}\n{'x' * 900} end-{n}", created=f"2025-01-{n:02}")
        for n in range(2, 20)
    ]
    world.write(
        "MEMORY.md", record(1, "## Secrets\nNever commit .env", created="2020-01-01"), *facts
    )
    world.write("inbox.md", record(30, "Pending", home={}))
    world.write("workspaces/other/MEMORY.md", record(31, "Elsewhere"))
    text = world.json("inject", "--all")["text"]
    assert len(text) <= 9600
    assert text.index("Never commit .env") < text.index("end-19")
    assert text.count("x" * 900) == text.count(" end-") < len(facts)
    assert "Fact 2\n" in text
    assert "Pending" not in text
    assert "Elsewhere" not in text
