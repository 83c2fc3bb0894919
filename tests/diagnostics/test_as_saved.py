"""A file as people really save it reads like the clean one, or gets a diagnostic with a fix."""

from datetime import date

import pytest

from memark.text.dates import date_in
from memark.text.language.strength import infer
from memark.text.safety.redaction import masked
from tests.support.diagnostics import diagnose, fixed
from tests.support.world import anchor, mem, record

LEGACY = "## One\n\nfirst\n\n## 二\n\nsecond\n"
ANCHORED = record(1, "## One\n\nfirst\n", enabled=False) + record(2, "## 二\n\nsecond")


@pytest.mark.parametrize("clean", [LEGACY, ANCHORED])
@pytest.mark.parametrize("count", [-1, 2, 4, 6])
def test_lone_carriage_returns_are_named_and_converted(world, clean, count):
    text = clean.replace("\n", "\r", count)
    assert all("lone CR" in finding.message for finding in diagnose(world, text))
    assert "cr-line-ends" in [finding.code for finding in diagnose(world, text)]
    assert fixed(world, text) == clean


def test_a_file_of_only_carriage_returns_is_not_migrated_as_one_block(world):
    path = world.write("MEMORY.md", LEGACY.replace("\n", "\r"))
    assert world.refusal("migrate", paths=[str(path)], apply=True).code == "cr-line-ends"


def test_a_pasted_carriage_return_does_not_keep_a_memory_in_its_file(world):
    world.write("MEMORY.md", "Pasted\rline\n", record(1, "## One"))
    world.op("trash", ids=[mem(1)], apply=True)
    assert (len(world.titles()), world.titles("trash")) == (1, ["One"])


@pytest.mark.slow
@pytest.mark.parametrize("text", ["Pasted\rline\n", "---\na: b\n---\nPasted\rline"])
def test_a_block_with_a_pasted_carriage_return_comes_along_in_a_merge(world, text):
    world.write("MEMORY.md", text)
    other = world.write(world.home / "other/MEMORY.md", record(1, "## One")).parent
    world.json("location", other, "--copy", "--yes")
    assert "Pasted" in (other / "MEMORY.md").read_text()


@pytest.mark.parametrize("clean", [LEGACY, ANCHORED, "\ufeff" + LEGACY])
@pytest.mark.parametrize("gap", ["\xa0", "\u3000", "\u202f ", ""])
def test_a_heading_without_its_plain_space_is_named_and_fixed(world, clean, gap):
    text = clean.replace("## ", "##" + gap)
    assert [finding.code for finding in diagnose(world, text)] == ["misspelt-heading"] * 2
    assert fixed(world, text) == clean


@pytest.mark.parametrize("text", ["#tag", "#1 wins", "```\n##\xa0code\n```", "####", "    ##code"])
def test_what_was_not_meant_as_a_heading_is_not_reported(world, text):
    assert diagnose(world, record(1, f"## One\n\n{text}")) == []


@pytest.mark.parametrize(
    ("line", "code"), [(anchor(2), "malformed-anchor"), ("<!-- meta:", "misspelt-meta")]
)
def test_a_no_break_space_in_reserved_syntax_is_named_and_fixed(world, line, code):
    text = ANCHORED.replace(line, line.replace(" ", "\xa0"))
    assert code in [finding.code for finding in diagnose(world, text)]
    assert fixed(world, text) == ANCHORED


@pytest.mark.parametrize(
    ("text", "cause"),
    [(f"{anchor(1)} \na", "extra or unusual space"), (record(1, "a\0"), "NUL character")],
)
def test_a_cause_that_cannot_be_seen_is_named(world, text, cause):
    assert cause in diagnose(world, text)[0].message


def test_a_no_break_space_hides_no_rule_secret_or_date():
    assert infer("Never\xa0commit to main").strength == "rule"
    assert masked("password:\xa0hunter22!") == "password:\xa0[secret hidden]"
    assert date_in("Dec\xa025, 2026") == date_in("２０２６年１２月２５日") == date(2026, 12, 25)
