"""Cited code that has changed or is gone, so that the memory may no longer be true."""

from collections.abc import Iterator, Mapping
from functools import partial

from memark.citations import refresh as stored
from memark.citations.results import prune_baselines
from memark.diagnostics import cited_code
from memark.diagnostics.cited_code import Found, stale_message
from memark.diagnostics.model import Diagnostic, File, Memories, Rule, SlowCheck
from memark.index.entry import Entry
from memark.library.library import Library
from memark.messages import tr
from memark.text.types import Citation


def report(file: File, found: Mapping[Citation, Found]) -> Iterator[Diagnostic]:
    for cited in cited_code.written(file, found):
        if (result := cited.found.result).is_stale:
            is_gone = result.status == "gone"
            title = tr("Remove the citation") if is_gone else tr("Confirm that it still holds")
            message, fixes = stale_message(cited.citation, result), partial(cited.renewal, title)
            yield Diagnostic(
                RULE.code, "warning", message, cited.start, cited.end, fixes, cited.related
            )


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    live = [entry for entry in memories.entries if entry.shelf is None]
    for entry, found in cited_code.of_entries(memories.library, live).items():
        for citation, (_, result) in found.items():
            if result.is_stale:
                yield entry, Diagnostic(RULE.code, "warning", stale_message(citation, result))


def refresh(library: Library) -> None:
    stored.refresh(library.index, library.project(), search_again=True)
    prune_baselines(library.index)


RULE = Rule(
    "stale-citation",
    slow_check=SlowCheck(cited_code.gather, report),
    check_memories=check_memories,
    refresh=refresh,
)
