import json
import re

from memark.cli.main import command_line
from scripts import reference
from tests.support.world import ROOT

PAGES = [*ROOT.glob("README*.md"), *ROOT.glob("docs/**/*.md")]


def test_the_reference_is_fresh():
    assert reference.PAGE.read_text(encoding="utf-8") == reference.page(), (
        "Run python scripts/reference.py"
    )


def test_links_lead_somewhere():
    links = (
        (page, target)
        for page in PAGES
        for target in re.findall(r"\]\((?!https?:)([\w./-]+)[#)]", page.read_text(encoding="utf-8"))
    )
    assert [
        (page.name, target) for page, target in links if not (page.parent / target).exists()
    ] == []


def test_examples_use_commands_and_options_that_exist():
    unknown = []
    for page in PAGES:
        for example in re.findall(
            r"(?:^|`)memark ([a-z][^`#\n]*)", page.read_text(encoding="utf-8"), re.M
        ):
            command, words = command_line(), example.split()
            while words and words[0] in getattr(command, "commands", ()):
                command = command.commands[words.pop(0)]
            options = {
                name for each in command.params for name in (*each.opts, *each.secondary_opts)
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
