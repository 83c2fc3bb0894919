"""A file that has more bytes, lines or blocks than the parser reads."""

from collections.abc import Iterator

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Diagnostic, File, Rule
from memark.messages import tr
from memark.text.team import team_files


def check(file: File) -> Iterator[Diagnostic]:
    for found in parser_problems.report(file, RULE.code):
        yield found._replace(message=_team_limits()) if file.source.team else found


def _team_limits() -> str:
    return tr(
        "A team file can have at most {size} KiB and {memories} memories. Split it into smaller files.",
        size=team_files.MAX_FILE_BYTES >> 10,
        memories=team_files.MAX_MEMORIES_IN_FILE,
    )


RULE = Rule("oversized", check)
