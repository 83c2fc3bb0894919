import pytest

from memark.text.team import team_files

PATH = ".memark/rule.md"
ID = "mem_" + "a" * 32
META = '<!-- meta: {"when":{"commands":["npm"]},"guard":"deny"} -->\n'


def memories(text):
    return [found.memory for found in team_files.read(PATH, text.encode()).memories]


@pytest.mark.parametrize("start", ["", "\ufeff", "\n", f"<!-- memory:{ID} -->\n"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_a_meta_line_counts_with_or_without_an_anchor(start, newline):
    data = f"{start}{META}# Use pnpm\n\nNever npm.".replace("\n", newline).encode()
    (found,), problems = team_files.read(PATH, data)
    assert (found.memory.text, found.memory.meta.guard) == ("# Use pnpm\n\nNever npm.", "deny")
    assert not problems


def test_a_typed_file_keeps_its_id_when_it_is_edited():
    (before,), (after,) = memories("# Rule\n\nOne.\n\n## Why\n\nBecause."), memories("Two.")
    assert before.id == after.id


def test_a_typed_file_with_several_titles_holds_several_memories():
    assert [memory.title for memory in memories("## A\n\na\n\n## B\n\nb\n")] == ["A", "B"]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"<!-- meta: {broken -->\n# A\n", "broken-meta"),
        (b"# A\n<<<<<<< HEAD\na\n=======\nb\n>>>>>>> other\n", "merge-conflict"),
        (b"\xff\xfe", "not-utf8"),
        pytest.param(b"a" * (team_files.MAX_FILE_BYTES + 1), "oversized", id="large"),
    ],
)
def test_a_damaged_memory_is_left_out_with_a_problem(data, code):
    found = team_files.read(PATH, data)
    assert (found.memories, found.problems[0].code) == ((), code)
