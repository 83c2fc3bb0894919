from datetime import date

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from memark.messages import MemarkError
from memark.text.dates import date_in
from memark.text.edits import rewrite
from memark.text.language.strength import infer
from memark.text.memory import Memory, compose, escape_reserved, outline, split, tidy
from memark.text.meta import Meta, read_line, write_line
from memark.text.parser import parse
from memark.text.types import Home
from tests.support.world import anchor, mem

PIECES = [anchor(2), "<!-- meta: {} -->", "-->", "<!--", "#", " ", "\n", "\r", "\u2028", "=", "a", "记", '"', "\\"]  # fmt: skip
hostile = st.lists(st.sampled_from(PIECES), max_size=8).map("".join)


@pytest.mark.slow
@given(hostile, hostile, hostile)
def test_no_title_tag_or_body_can_forge_structure(title, body, tag):
    title, body = escape_reserved(" ".join(title.split())), escape_reserved(tidy(body))
    assume(0 < len(title) <= 200)
    memory = Memory(mem(1), compose(title, body), Meta(tags=(tag,)))
    document = parse(rewrite(parse(b""), {memory.id: memory.content}))
    (only,) = document.records
    line, text = split(document.content(only))
    assert not document.problems
    assert line.count("-->") == 1
    assert (read_line(line)[0].tags, Memory(mem(1), text).title, Memory(mem(1), text).body) == (
        (tag,),
        title,
        body,
    )


def test_meta_omits_defaults_and_keeps_unknown_keys():
    line = '<!-- meta: {"pinned":true,"home":{"project":"shop-1"},"later":[1,{"a":null}]} -->'
    assert write_line(Meta()) == ""
    assert read_line(line)[1] == Home("shop-1")
    assert write_line(*read_line(line)) == line


@pytest.mark.parametrize(
    "fields",
    [
        "{",
        "[]",
        '{"tags":"a"}',
        '{"enabled":"no"}',
        '{"created":"soon"}',
        '{"a":"\\ud800"}',
        "[" * 50_000,
    ],
)
def test_a_broken_meta_line_is_refused(fields):
    with pytest.raises(MemarkError, match="meta line is broken"):
        read_line(f"<!-- meta: {fields} -->")


@pytest.mark.parametrize(
    "home",
    [
        '"x"',
        '{"project":"../x"}',
        '{"project":".."}',
        '{"projet":"a"}',
        '{"project":"a","journal":"log","day":"../x"}',
    ],
)
def test_an_unreadable_home_is_not_guessed(home):
    assert read_line(f'<!-- meta: {{"home":{home}}} -->')[1] is None


@pytest.mark.parametrize(
    ("text", "title", "body"),
    [
        ("## C# ##\n\nbody", "C#", "body"),
        ("Two\n---\nbody", "Two", "body"),
        ("- a note\nmore", "a note", "- a note\nmore"),
    ],
)
def test_titles(text, title, body):
    assert (outline(text).title, Memory(mem(1), text).body) == (title, body)


@pytest.mark.parametrize(
    "title",
    [
        "2026-03-04 notes",
        "2026/3/4",
        "记录2026年3月4日",
        "March 4th, 2026",
        "on 4 Mar 2026",
        "2026-03-04T10:00",
    ],
)
def test_dates_in_titles(title):
    assert date_in(title) == date(2026, 3, 4)


@pytest.mark.parametrize("title", ["03/04/2026", "2026-13-40", "version 1.2.3"])
def test_no_date_is_guessed(title):
    assert date_in(title) is None


RULES = ["never commit .env", "Install with pnpm, never npm", "- **Always** run the tests", "Do not edit generated files", "IMPORTANT: don't push to main", "Migrations must be reversible", "Force pushes are forbidden", "From now on you cannot skip review", "API keys are never written to logs", "Always use `uv`", "Never process orders twice", "提交前必须跑测试", "禁止直接推送", "注释只写中文", "密码不能写进日志", "以后不能跳过评审", "不要用 npm", "每次发布都要打标签"]  # fmt: skip
PREFERENCES = ["I prefer tabs", "Use ruff for linting", "Timeouts are 30 s by default", "Try to keep functions short", "Avoid global state", "我喜欢简短的回答", "尽量不要用全局变量", "日志统一用英文", "默认端口是 8080"]  # fmt: skip
FACTS = ["the build never finishes on ARM", "Never finishes on ARM", "The cache is always cold on Mondays", "Paths cannot exceed 260 characters", "The password never expires", "It must have been the proxy", "We don't have a staging server", "The server answers 403 Forbidden", "```\n# never do this\n```", "路径不能超过 260 字符", "服务不能正常启动", "所有接口一般都不能跨域", "不得不重启", "时间不准确"]  # fmt: skip


@pytest.mark.parametrize(
    ("strength", "texts"), [("rule", RULES), ("preference", PREFERENCES), ("fact", FACTS)]
)
def test_strength_follows_the_wording(strength, texts):
    assert {text: infer(text).strength for text in texts} == dict.fromkeys(texts, strength)


def test_strength_gives_its_reason():
    assert infer("## Secrets\n\nNever commit .env").reason == "never"
    assert infer("## API key\n\n不能写进仓库").reason == "api key + 不能"
    assert infer("端口", ["约定"]) == ("preference", "约定")
