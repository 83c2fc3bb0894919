"""Memories whose cited code has changed or is gone."""

import textwrap
import time
from collections.abc import Iterator

from attrs import evolve

from memark.citations import following
from memark.citations.citing import pinned
from memark.citations.working_tree import WorkingTree
from memark.diagnostics import cited_code
from memark.diagnostics.cited_code import Found
from memark.diagnostics.stale.kind import Kind, StaleReason
from memark.index import filters, orders
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.memories.citing import with_cites
from memark.messages import tr
from memark.text.citations import reference
from memark.text.diff import unified
from memark.text.memory import Memory
from memark.text.types import Citation


def find(library: Library, memory_id: str | None) -> Iterator[tuple[Entry, StaleReason]]:
    project = library.project()
    here = filters.visible(project.key if project else None, time.time())
    where = (
        filters.CITING
        & (here | filters.ACTIVE)
        & filters.WITH_TEAM
        & filters.having_given(id=memory_id)
    )
    entries = library.index.select(where, orders.IN_FILES)
    for entry, found in cited_code.of_entries(library, entries).items():
        for citation, one in found.items():
            if one.result.is_stale:
                yield entry, _reason(library, citation, one)


def confirm(library: Library, entry: Entry, memory: Memory) -> Memory:
    found = cited_code.of_entries(library, [entry]).get(entry, {})
    for one in found.values():
        if piece := following.piece_of(tree := _tree(library, one), one.result):
            pinned(tree, piece)
    return evolve(
        memory, meta=with_cites(memory.meta, cited_code.with_results(memory.meta.cites, found))
    )


def _reason(library: Library, citation: Citation, found: Found) -> StaleReason:
    tree, result = _tree(library, found), found.result
    before, after = tree.baseline(citation), following.piece_of(tree, result)
    diff = None
    if before and "\0" not in before.text:
        old, new = (textwrap.dedent(code.text) if code else "" for code in (before, after))
        diff = unified(old, new, reference(result.now))
    return StaleReason(
        "citation",
        cited_code.stale_message(citation, result),
        tr("Confirming cites the code as it is now.")
        if after
        else tr("Confirming removes this citation."),
        diff,
        found.path,
        result.line or 1,
        f"{result.status} {reference(result.now)} {result.now.digest}",
    )


def _tree(library: Library, found: Found) -> WorkingTree:
    return WorkingTree(library.layout, found.checkout.root or "", found.checkout.key)


KIND = Kind(find, confirm)
