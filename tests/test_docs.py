import json
import os
import re
import subprocess
import sysconfig

import pytest

from memark.cli.main import command_line
from scripts import reference, surface
from tests.support.world import ROOT, tool

PAGES = [*ROOT.glob("README*.md"), ROOT / "CONTRIBUTING.md", *ROOT.glob("docs/**/*.md")]


def anchors(page):
    text = re.sub(r"```.*?```", "", page.read_text(encoding="utf-8"), flags=re.S)
    headings = re.findall(r"^#+ (.*)", text, re.M)
    slugs = [re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings]
    return {*slugs, *re.findall(r'<a id="(.*?)">', text)}


def check_transcript(world, page):
    """Run the page's `console` blocks in one shell, and compare what each command prints.

    The page may leave lines out, and write `…` for any part of a line.
    """
    blocks = re.findall(r"```console\n(.*?)```", page.read_text(encoding="utf-8"), re.S)
    steps = re.findall(r"^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)", "".join(blocks), re.M)
    assert steps
    (world.home / ".claude").mkdir()
    folders = [sysconfig.get_path("scripts"), os.path.dirname(tool("git")), os.defpath]
    done = subprocess.run(
        [tool("bash"), "-ec", "".join(f"{command}\nprintf '\\0'\n" for command, _ in steps)],
        env=os.environ | {"PATH": os.pathsep.join(folders)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        timeout=300,
        check=False,
    )
    assert done.returncode == 0, done.stdout
    for (command, shown), printed in zip(steps, done.stdout.split("\0")[:-1], strict=True):
        remaining = iter(printed.splitlines())
        for line in filter(None, shown.splitlines()):
            pattern = ".*".join(map(re.escape, line.split("…")))
            found = any(re.fullmatch(pattern, candidate.rstrip()) for candidate in remaining)
            assert found, f"{command} did not print {line!r}, but:\n{printed}"


@pytest.mark.slow
@pytest.mark.parametrize("page", ["docs/tutorial.md", "README.md", "README.zh.md"])
def test_the_commands_print_what_the_page_shows(world, page):
    world.git("init")
    check_transcript(world, ROOT / page)


@pytest.mark.slow
def test_the_reference_is_fresh():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "Run python scripts/reference.py"
    )


@pytest.mark.slow
def test_the_reference_explains_every_error_code():
    examples = reference.error_examples()
    pinned = {name for name, _ in surface._names_in_source() if name.startswith("error/")}
    assert pinned <= {f"error/{code}" for code in examples}
    assert [code for code, text in examples.items() if not text] == []


def test_links_lead_to_a_page_and_a_heading_that_exist():
    known, broken = {page: anchors(page) for page in PAGES}, []
    for page in PAGES:
        text = page.read_text(encoding="utf-8")
        for path, anchor in re.findall(r"\]\((?!https?:)([\w./-]*)#?([\w-]*)\)", text):
            target = (page.parent / path).resolve() if path else page
            if not target.exists() or (anchor and anchor not in known.get(target, ())):
                broken.append((page.name, path, anchor))
    assert broken == []


def test_examples_use_commands_and_options_that_exist():
    unknown = []
    for page in PAGES:
        for example in re.findall(
            r"(?:^|^\$ |`)memark ([a-z][^`#\n]*)", page.read_text(encoding="utf-8"), re.M
        ):
            command, words = command_line(), example.split()
            while words and words[0] in getattr(command, "commands", ()):
                command = command.commands[words.pop(0)]
            options = {
                name for param in command.params for name in (*param.opts, *param.secondary_opts)
            }
            without_text = re.sub(r'"[^"]*"| -- .*', "", example)
            used = set(re.findall(r"(?<![\w-])--[a-z-]+", without_text))
            if command is command_line() or not used <= options | {"--help"}:
                unknown.append((page.name, example))
    assert unknown == []


def test_the_table_of_hosts_names_the_versions_that_are_run():
    pins = json.loads((ROOT / "tests/conformance/npm/package.json").read_bytes())["dependencies"]
    page = (ROOT / "docs/hosts/README.md").read_text(encoding="utf-8")
    assert sorted(re.findall(r"\| (\d+\.\d+\.\d+) \|", page)) == sorted(pins.values())
