"""A value of `cites` that has no effect, because it has the wrong shape."""

from collections.abc import Iterator

from memark.diagnostics.model import Diagnostic, File, Rule
from memark.messages import tr
from memark.text.records import meta_line, record_meta

_EXAMPLE = '"cites":[{"path":"src/cart.py","symbol":"total"}]'


def check(file: File) -> Iterator[Diagnostic]:
    document = file.document
    for record in document.records if b'"cites"' in document.data else ():
        at = meta_line(document, record).encode().find(b'"cites"')
        if at >= 0 and "cites" in record_meta(document, record).extra:
            message = tr("This has no effect. Write citations as {example}.", example=_EXAMPLE)
            start = record.start + at
            yield Diagnostic(RULE.code, "warning", message, start, start + len('"cites"'))


RULE = Rule("bad-citation", check, blocks_team=True, per_record=True)
