"""The markers that Git leaves in a file when it cannot merge two versions."""

from collections.abc import Iterator

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Diagnostic, Fix, Memories, Related, Rule
from memark.index.entry import Entry
from memark.library.files.resolution import resolvable
from memark.messages import tr
from memark.text.edits import Edit
from memark.text.git import merge_markers
from memark.text.parser import Document, Problem


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    damaged = [entry for entry in memories.entries if entry.untrusted_tail]
    paths = resolvable(memories.library) if damaged else []
    for entry in damaged:
        if (path := memories.library.layout.absolute(entry.path)) in paths:
            message = tr(
                "{path} has Git's conflict markers, so this memory's text is kept from models.",
                path=entry.path,
            )
            yield (
                entry,
                Diagnostic(RULE.code, "error", message, related=Related(path, entry.line, message)),
            )


def _fixes(document: Document, problem: Problem) -> list[Fix]:
    hunk = next(hunk for hunk in merge_markers.find(document.data) if hunk.start == problem.start)
    first, second = (side.decode() for side in hunk.sides(document.data))
    choices = {tr("Remove the conflict marker"): ""}
    if hunk.is_complete:
        choices = {
            tr("Keep both versions"): first + second,
            tr("Keep the first version"): first,
            tr("Keep the second version"): second,
        }
    indents = [Edit(start, start, " ") for start, _ in hunk.markers]
    return [
        *(Fix(title, [Edit(hunk.start, hunk.end, text)]) for title, text in choices.items()),
        Fix(tr("This is an example: indent the markers"), indents),
    ]


RULE: Rule = Rule(
    "merge-conflict",
    lambda file: parser_problems.report(file, RULE.code, _fixes),
    check_memories=check_memories,
)
