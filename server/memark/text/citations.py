"""How a citation is written: `path` or `path#symbol`. The hook imports this module."""

from collections.abc import Iterable

from memark.messages import tr
from memark.text.types import Citation

MAX_CITATIONS = 20
MAX_REFERENCE_CHARS = 500


def reference(citation: Citation) -> str:
    return f"{citation.path}#{citation.symbol}" if citation.symbol else citation.path


def citation_lines(cites: Iterable[Citation], *, digests: bool = False) -> list[str]:
    """One line for each citation. With `digests`, a diff shows that one was renewed."""
    return [
        tr("Cites: {code}", code=reference(citation))
        + (f" ({citation.digest[:8]})" if digests and citation.digest else "")
        for citation in cites
    ]
