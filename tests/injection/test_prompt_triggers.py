"""A prompt brings a memory whose trigger it names, or whose error it pastes."""

import pytest

from tests.support.world import mem, record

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
    world.op("config.set", values={"maxChars": 1200, "deltaBodyChars": 150})
    world.op("sessions.default", mode="all")
    world.op("inject", session="s", host="claude-code", deliver=True)

    def names(prompt):
        text = world.op("inject", session="s", prompt=prompt)["text"]
        return [name for name in (*WHEN, "foxtrot") if f"{name}!" in text]

    return names


@pytest.mark.parametrize(
    ("prompt", "names"),
    [
        ("Why is there a typo in web/generated/api.ts:12?", ["alpha"]),
        ("看看@web/generated/api.ts的问题", ["alpha"]),
        ("The **Makefile** is slow", ["bravo"]),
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


def test_an_absolute_path_counts_inside_the_checkout_only(brought, world):
    world.git("init", "-q")
    assert brought(f"Open {world.project / 'web/generated/a.ts'}") == ["alpha"]
    assert brought(f"Open {world.home.parent / 'other/generated/a.ts'}") == []


def test_the_explanation_says_why_each_memory_comes_or_does_not(world):
    world.write(
        "MEMORY.md",
        record(1, "## Kafka retention\n\nSeven days.", when={"paths": ["kafka/"]}),
        record(2, "## Old Kafka retention\n\nOne day.", enabled=False),
        record(3, "## Billing reads Kafka offsets\n\nSo it is.", when={"paths": ["billing/"]}),
        record(4, "## Fonts\n\nInter.", when={"paths": ["*.css"]}),
        record(5, "## Colours\n\nBlue.", when={"paths": ["*.scss"]}),
        record(6, "## Language\n\nEnglish."),
    )
    world.op("sessions.default", mode="all")
    world.op("inject", session="s", host="claude-code", deliver=True)
    request = {"session": "s", "prompt": "Is Kafka retention in a.css?", "why": [mem(5), mem(6)]}

    def explained(**more):
        verdicts = world.op("inject", **request, **more)["explanation"]
        return {int(v["id"][4:], 16): f"{v['outcome']}: {v['reason']}" for v in verdicts}

    first = explained(deliver=True)
    assert first[1] == "comes: The prompt is about it: Kafka, retention."
    assert first[2] == "withheld: The prompt is about it: Kafka, retention. It is disabled."
    assert first[3].startswith("no-match: It shares too few specific words with the prompt: Kafka.")
    assert first[4] == "comes: The path trigger `*.css` matches."
    assert first[5].startswith("no-match: It shares no word with the prompt. The prompt names none")
    assert first[6].endswith("The session has already been sent its text.")
    assert explained()[1].startswith("withheld:")
