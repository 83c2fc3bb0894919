"""A record whose file ends in the middle of the text that it had before."""

from collections.abc import Iterator

from memark.diagnostics.model import Diagnostic, File, Rule
from memark.messages import tr


def _check(file: File) -> Iterator[Diagnostic]:
    entries = file.library.index.cut_off() if file.source.place else []
    digests = {entry.digest for entry in entries if entry.path == file.source.name}
    for record in file.document.records if digests else ():
        if record.digest in digests:
            message = tr(
                "The file seems to be cut off inside this memory, so no agent gets the memory. Restore its missing text, or move that text to the trash."
            )
            yield Diagnostic(RULE.code, "error", message, record.start, record.end)


RULE: Rule = Rule("cut-off", _check)
