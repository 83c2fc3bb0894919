"""A citation that is not stale, but does not say exactly where its code is and what it was."""

from collections.abc import Iterator, Mapping
from functools import partial

from memark.diagnostics import cited_code
from memark.diagnostics.cited_code import Found, Written
from memark.diagnostics.model import Diagnostic, File, Fix, Rule, SlowCheck
from memark.messages import tr
from memark.text.citations import reference
from memark.text.types import Citation


def report(file: File, found: Mapping[Citation, Found]) -> Iterator[Diagnostic]:
    for cited in cited_code.written(file, found):
        result, code = cited.found.result, reference(cited.citation)
        if result.status == "moved":
            message = tr(
                "The cited code {code} is now {new}.", code=code, new=reference(result.now)
            )
        elif result.status == "same" and cited.citation.digest is None:
            message = tr(
                "This citation has no digest, so a change to {code} goes unnoticed.", code=code
            )
        else:
            continue
        fixes = partial(_fixes, cited)
        yield Diagnostic(RULE.code, "info", message, cited.start, cited.end, fixes, cited.related)


def _fixes(cited: Written) -> list[Fix]:
    return [fix._replace(is_safe=True) for fix in cited.renewal(tr("Update the citation"))]


RULE = Rule("loose-citation", slow_check=SlowCheck(cited_code.gather, report))
