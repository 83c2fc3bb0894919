import random
import re

import pytest

from memark.text.diff import unified


def patched(old, diff):
    new, position = [], 0
    for line in diff.split("\n")[2:]:
        if hunk := re.match(r"@@ -(\d+)\S* \+(\d+)", line):
            new += old[position : int(hunk[1]) - 1]
            position = int(hunk[1]) - 1
            assert len(new) + 1 == int(hunk[2])
            continue
        if line[0] != "+":
            assert old[position] == line[1:]
            position += 1
        if line[0] != "-":
            new.append(line[1:])
    return new + old[position:]


@pytest.mark.parametrize("seed", range(5))
def test_the_diff_of_a_long_text_leads_from_the_old_to_the_new(seed):
    chance = random.Random(seed)
    old = [line for number in range(900) for line in (f"anchor {number}", "text", "")]
    new = list(old)
    for _ in range(30):
        new.insert(chance.randrange(2000), new.pop(chance.randrange(2000)))
        new.insert(chance.randrange(2000), "@@ -1 +1 @@")
    assert patched(old, unified("\n".join(old), "\n".join(new), "a.md")) == new


def test_line_ends_and_a_bom_are_no_change():
    assert unified("\ufeffa\r\nb", "a\nb", "a.md") == ""


def test_a_new_or_deleted_file_shows_exactly_its_lines():
    text = "## One\n\nTwo\n"
    assert unified("", text, "a").split("\n")[2:] == ["@@ -0,0 +1,3 @@", "+## One", "+", "+Two"]
    assert unified(text, "", "a").split("\n")[2:] == ["@@ -1,3 +0,0 @@", "-## One", "-", "-Two"]
