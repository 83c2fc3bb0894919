"""Where cited code is now, for links from a memory and for lenses on the code."""

import os
import time

from attrs import frozen

from memark.citations.refresh import refresh
from memark.citations.results import Status
from memark.diagnostics import cited_code
from memark.index import filters, orders
from memark.library.library import Library
from memark.library.lookup import find_in_effect
from memark.messages import MemarkError, tr
from memark.text.citations import reference

_EXCERPT_CHARS = 600


@frozen
class CitedPlace:
    id: str
    """The id of the memory that cites the code."""
    title: str
    excerpt: str
    reference: str
    """The citation as the memory has it: `path` or `path#symbol`."""
    status: Status
    path: str | None
    """The absolute path of the file that has the code now, or null if the code is gone."""
    line: int


@frozen
class CitedPlaces:
    items: list[CitedPlace]


def citations(
    library: Library, id: str | None = None, path: str | None = None, text: str | None = None
) -> CitedPlaces:
    """Locate the code that one memory cites, or the cited code in one file of this project.

    With a file's unsaved `text`, the lines are those in that text.
    """
    if (id is None) == (path is None):
        raise MemarkError("bad-request", tr("Give either an id or a path."))
    if id is not None:
        entries = [find_in_effect(library.index, id)]
    else:
        refresh(library.index, project := library.project())
        visible = filters.visible(project.key if project else None, time.time())
        entries = library.index.select(filters.CITING & visible, orders.IN_FILES)
    wanted = path and os.path.normcase(os.path.realpath(library.resolve(path)))
    return CitedPlaces(
        [
            CitedPlace(
                entry.id,
                entry.title,
                entry.body[:_EXCERPT_CHARS],
                reference(citation),
                one.result.status,
                one.path,
                _line(one, text),
            )
            for entry, found in cited_code.of_entries(library, entries, search_again=False).items()
            for citation, one in found.items()
            if not wanted or os.path.normcase(one.path or "") == wanted
        ]
    )


def _line(found: cited_code.Found, text: str | None) -> int:
    if text is None:
        return found.result.line
    from memark.text.code.source_file import SourceFile  # most requests need no parser

    now = found.result.now
    pieces = SourceFile(now.path, text.encode(errors="replace")).matching(now.symbol)
    return pieces[0].line if pieces else found.result.line
