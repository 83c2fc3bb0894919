import pytest
from attrs import evolve

from memark.text.memory import Memory
from memark.text.meta import Meta
from memark.text.team import exported, team_files, team_writing
from memark.text.types import When
from tests.support.world import mem

PATH = ".memark/rules.md"


def read(data):
    return [found.memory for found in team_files.read(PATH, data).memories]


def test_the_guard_and_the_triggers_come_first_and_nothing_personal_is_written():
    meta = Meta(
        tags=("git",),
        when=When(commands=("git push --force",), errors=("a --> b",)),
        guard="deny",
        session="s-1",
        origin="/home/someone/AGENTS.md",
        created="2026-01-01T00:00:00Z",
        extra={"private": 1},
    )
    memory = Memory(mem(1), "## Never force-push\n\nOthers lose work.", team_writing.for_team(meta))
    text = team_writing.render(memory)
    assert text.split("\n")[1] == (
        '<!-- meta: {"guard": "deny", "when": {"commands": ["git push --force"], '
        '"errors": ["a --\\u003e b"]}, "tags": ["git"]} -->'
    )
    assert read(text.encode()) == [memory]


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Install with pnpm, never npm", "install-with-pnpm-never-npm"),
        ("../../.git/config: `rm -rf`", "git-config-rm-rf"),
        ("提交前必须跑测试", "提交前必须跑测试"),
        ("测" * 200, "测" * 24),
        ("words " * 30, "-".join(["words"] * 12)),
        ("???", "memory"),
    ],
)
def test_a_file_is_named_after_its_title(title, name):
    path = team_writing.file_name(Memory(mem(1), f"## {title}"))
    assert path == f".memark/{name}-000001.md"
    assert team_files.is_memory_file(path)


@pytest.mark.parametrize("start", ["", "\ufeff"])
@pytest.mark.parametrize("newline", ["\n", "\r\n"])
def test_typed_memories_keep_their_ids_when_another_is_changed_or_removed(start, newline):
    data = f"{start}## A\n\na\n\n## B\n\nb".replace("\n", newline).encode()
    first, second = read(data)
    guarded = evolve(first, meta=Meta(when=When(commands=("npm",)), guard="ask"))
    assert read(team_writing.replace(PATH, data, guarded)) == [guarded, second]
    rest = team_writing.remove(PATH, data, first.id)
    assert read(rest) == [second]
    assert team_writing.remove(PATH, rest, second.id) is None


def test_a_typed_meta_line_is_replaced():
    data = b'<!-- meta: {"tags": ["old"]} -->\n# A\n'
    changed = evolve(read(data)[0], meta=Meta(tags=("new",)))
    assert read(team_writing.replace(PATH, data, changed)) == [changed]


def test_a_carriage_return_in_a_body_does_not_make_each_export_differ():
    sections = [exported.section("Progress", "50%\r100%", When(), None, None)]
    first = exported.with_block("# Shop\r\n", sections)
    assert "50%\r\n100%" in first
    assert exported.with_block(first, sections) == first
