"""Something in a team folder that looks like memory, but is never read."""

from collections.abc import Iterator

from memark.diagnostics.model import Diagnostic, File, Rule
from memark.messages import tr
from memark.text.team.team_files import MAX_DEPTH


def check(file: File) -> Iterator[Diagnostic]:
    if any(problem.code == RULE.code for problem in file.document.problems):
        message = tr(
            "This is not read as team memory. Memark skips links, submodules, names with a colon or a backslash, and files more than {limit} folders deep.",
            limit=MAX_DEPTH,
        )
        yield Diagnostic(RULE.code, "warning", message)


RULE = Rule("skipped-file", check)
