import pytest

from memark.search.prompts import judge
from tests.support.world import record


def fill(world, *texts):
    world.write("MEMORY.md", *(record(n, f"## {text}") for n, text in enumerate(texts, 1)))


def brought(world, prompt):
    world.library.refresh()
    index = world.library.index
    keys = [j.key for j in judge(index, world.library.settings(), prompt) if j.verdict == "match"]
    return [int(index.by_keys([key])[0].id[4:], 16) for key in keys]


@pytest.mark.parametrize(
    ("prompt", "expected"),
    [
        ("How do I rotate the signing certificate?", [1]),
        ("the invoices export is broken again, have a look", [2]),
        ("发票导出又坏了，帮我看看", [3]),
        ("Rename this variable and tidy the imports at the top of the file, one per month", []),
        ("ok, continue", []),
        ("do it", []),
        ("好的，继续", []),
        ("", []),
    ],
)
def test_a_prompt_brings_only_what_it_is_clearly_about(world, prompt, expected):
    fill(
        world,
        "Signing certificate\n\nRotate it each spring, then continue the release.",
        "Invoice export\n\nRuns on the first of the month.",
        "发票导出\n\n每月一号运行，失败后继续重试。",
        "Do it twice\n\nMigrations must be idempotent.",
    )
    assert brought(world, prompt) == expected


@pytest.mark.parametrize(
    "prompt",
    [
        "let's implement options 2",
        "1, 2 and 3",
        "yes, delete them",
        "update the file and check the code",
        "先修改这个文件的问题",
    ],
)
def test_the_small_talk_of_any_project_brings_nothing(world, prompt):
    fill(
        world,
        "Set socket options\n\nCall setsockopt(1, 2, 3) to implement keep-alive.",
        "Delete a key from a dictionary\n\nUse pop.",
        "Update a file in place\n\nCheck the exit code.",
        "修改文件权限的问题\n\n用 chmod。",
    )
    assert brought(world, prompt) == []


@pytest.mark.parametrize("others", [0, 80, 1000])
def test_a_match_stays_when_its_words_become_common(world, others):
    crowd = (f"Note{n}\n\nThe {'staging' if n % 2 else 'port'} of team{n}" for n in range(others))
    fill(world, "Staging database\n\nPostgres listens on port 5544.", *crowd)
    assert brought(world, "what port is the staging db on?") == [1]


def test_a_long_prompt_brings_the_memory_whose_title_it_says_but_not_a_long_text(world):
    prompt = (
        "Yesterday several customers complained about slow dashboards, missing avatars, odd fonts"
        " and truncated labels. Sketch a roadmap, estimate each milestone, and mind the"
        " signing certificate."
    )
    filler = " ".join(f"topic{n}" for n in range(400))
    fill(
        world,
        "Signing certificate\n\nRotate it each spring.",
        f"Handbook\n\n{filler} customers dashboards fonts labels roadmap milestone",
    )
    assert brought(world, prompt) == [1]


def test_one_word_brings_a_memory_only_if_it_is_the_subject_of_both(world):
    fill(world, "Kafka\n\nSeven days.", "Billing reads Kafka offsets from Redis\n\nSo it is.")
    assert brought(world, "and Kafka?") == [1]
