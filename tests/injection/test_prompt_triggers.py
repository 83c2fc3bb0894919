"""A prompt brings a memory whose trigger it names, or whose error it pastes."""

import pytest

from tests.support.world import record

WHEN = {
    "alpha": {"paths": ["**/generated/**", "!*.md"]},
    "bravo": {"paths": ["migrations/", "Makefile"]},
    "charlie": {"commands": ["make clean", "git push --force", "terraform"]},
    "delta": {"commands": ["find"]},
    "echo": {"errors": ["module * not found"]},
}


@pytest.fixture
def brought(world):
    """Everything is too long for the snapshot, so only a prompt can bring a memory's text."""
    long = "Lorem ipsum. " * 80
    notes = [
        record(n, f"## Note\n\n{name}! {long}", when=WHEN[name]) for n, name in enumerate(WHEN)
    ]
    notes.append(record(9, f"## Note\n\nfoxtrot! `linker cc not found on this system` {long}"))
    world.write("MEMORY.md", *notes)
    world.op("config.set", values={"maxChars": 1200, "deltaBodyChars": 40})
    world.op("sessions.default", mode="all")
    world.op("inject", session="s", deliver=True)

    def names(prompt):
        text = world.op("inject", session="s", prompt=prompt)["text"]
        return [name for name in (*WHEN, "foxtrot") if f"{name}!" in text]

    return names


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("Why is there a typo in web/generated/api.ts:12?", ["alpha"]),
        ("看看@web/generated/api.ts的问题", ["alpha"]),
        ("Look into `migrations`, please", ["bravo"]),
        ("Tidy db\\migrations and the Makefile.", ["bravo"]),
        ("Then run make clean, and tell me", ["charlie"]),
        ("just git push origin main --force", ["charlie"]),
        ("Is terraform happy?", ["charlie"]),
        ("Try `sudo find . -name x`", ["delta"]),
        ("It says Module 'yaml' not found", ["echo"]),
        ("Again:\nCompiling shop v2\nerror: linker `cc` not found on this system", ["foxtrot"]),
        ("The generated docs and the migrations are fine", []),
        ("Read web/generated/README.md", []),
        ("See https://example.com/generated/a.ts", []),
        ("make sure that the tree is clean", []),
        ("git push. Never use --force", []),
        ("find the cause", []),
    ],
)
def test_a_prompt_brings_the_memory_whose_trigger_it_names(brought, prompt, names):
    assert brought(prompt) == names
