import pytest

from memark.search.failures import quoting
from tests.support.world import record

NOTES = {
    "Port": "If you see `EADDRINUSE`, the old dev server is running. Run make stop.",
    "Linker": "When the build says linker cc not found, install build-essential.",
    "Folders": "`mkdir a/b` failed with:\n\n```\nmkdir: a/b: No such file or directory\n```",
    "Upstream": 'git push fails with "The current branch topic has no upstream branch". Add -u.',
    "Yaml": (
        "It failed like this, so run uv sync:\n\n```\nTraceback (most recent call last):\n"
        '  File "app.py", line 1, in <module>\n    import yaml\n'
        "ModuleNotFoundError: No module named 'yaml'\n```"
    ),
    "Convert string to float": "`float(text)`",
    "数据库": "迁移报错「无法连接到数据库服务器」时，先启动 Docker。",
}
TRACEBACK = (
    'Traceback (most recent call last):\n  File "app.py", line 9, in <module>\n    import yaml\n'
)


@pytest.fixture
def brought(world):
    notes = (record(n, f"## {title}\n\n{body}") for n, (title, body) in enumerate(NOTES.items()))
    world.write("MEMORY.md", *notes)
    world.library.refresh()
    return lambda command, output: [
        note.entry.title for note in quoting(world.library.index, command, output)
    ]


@pytest.mark.parametrize(
    ("command", "output", "title"),
    [
        ("npm start", "Error: listen EADDRINUSE: address already in use :::3000", "Port"),
        ("cargo build", "Compiling a v1\r\n\x1b[31merror\x1b[0m: linker `cc` not found", "Linker"),
        ("sudo mkdir x/y/z", "mkdir: x/y: No such file or directory", "Folders"),
        ("cd web && git push", "fatal: The current branch fix has no upstream branch.", "Upstream"),
        ("pytest", TRACEBACK + "ModuleNotFoundError: No module named 'yaml'", "Yaml"),
        ("make migrate", "错误：无法连接到数据库服务器（端口 5432）", "数据库"),
    ],
)
def test_a_failure_brings_the_note_that_quotes_it(brought, command, output, title):
    assert brought(command, output) == [title]


@pytest.mark.parametrize(
    ("command", "output"),
    [
        ("cat a/b", "cat: a/b: No such file or directory"),
        ("git push", "fatal: 'origin' does not appear to be a git repository"),
        ("python app.py", TRACEBACK + "KeyError: 'name'"),
        ("python app.py", "ValueError: could not convert string to float: 'x'"),
        ("false", ""),
        ("", '" AND NEAR( \0 \ud800'),
    ],
)
def test_stock_phrases_and_another_error_of_the_same_program_bring_nothing(
    brought, command, output
):
    assert brought(command, output) == []


def test_the_error_is_found_in_the_middle_of_a_long_log(brought):
    noise = "".join(f"Compiling crate{n} v1.{n}\n" for n in range(300))
    assert brought("cargo build", f"{noise}error: linker `cc` not found\n{noise}") == ["Linker"]
