"""A record whose file ends in the middle of the text that it had before."""

from collections.abc import Iterator

from memark.diagnostics.model import Diagnostic, File, Rule
from memark.messages import tr


def _check(file: File) -> Iterator[Diagnostic]:
    entries = file.library.index.cut_off() if file.source.place else []
    digests = {entry.digest for entry in entries if entry.path == file.source.name}
    if not digests:
        return
    records = file.document.records
    spans = [(record.start, record.end) for record in records if record.digest in digests]
    if not records:  # the file ends in NUL bytes or inside a character, so it does not parse
        spans = [(problem.start, problem.end) for problem in file.document.problems]
    message = tr(
        "The file seems to be cut off inside this memory, so no agent gets the memory. Restore its missing text, or move that text to the trash."
    )
    for start, end in spans:
        yield Diagnostic(RULE.code, "error", message, start, end)


RULE: Rule = Rule("cut-off", _check)
