"""Parsing with tree-sitter's grammar for Bash, which accepts any input."""

import re
from functools import cache
from importlib import machinery, util

from tree_sitter import Language, Node, Parser


def parse(script: str) -> Node:
    """The grammar misreads a few forms, so each is first replaced by one with the same commands."""
    if "\\" in script:
        # It ends a word at a continued line, and joins a line that starts with `\` to the last.
        script = re.sub(r"(?<=[^\s\\])\\\n|(?<=\n)\\(?=\w)", "", script.replace("\r\n", "\n"))
    script = script.replace("` `", "` '' `")
    root = _parser().parse(script.encode()).root_node
    if root.has_error and "<<" in script:
        # After the start of a here-document, it accepts neither `;` nor a redirection before `|`.
        start = r"<<-? ?['\"]?\w+['\"]?"
        script = re.sub(rf"({start})((?: +(?:\d?>>?&?|&>) ?[^\s|;&]+)+)", r"\2 \1", script)
        script = re.sub(rf"({start}[^\n;]{{0,200}});(?= *[^\s;])", r"\1 &&", script)
        root = _parser().parse(script.encode()).root_node
    return root


@cache
def _parser() -> Parser:
    """Load only the compiled grammar. Its package's own imports take as long as starting Python."""
    package = util.find_spec("tree_sitter_bash")
    folders = package.submodule_search_locations if package else []
    spec = machinery.PathFinder.find_spec("tree_sitter_bash._binding", folders)
    if spec is None or spec.loader is None:
        raise ModuleNotFoundError("tree_sitter_bash")
    binding = util.module_from_spec(spec)
    spec.loader.exec_module(binding)
    return Parser(Language(binding.language()))
