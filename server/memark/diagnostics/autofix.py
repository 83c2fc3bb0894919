"""Applying the fixes that need no judgement, for `memark check --fix`."""

from collections.abc import Iterator, Sequence

from attrs import frozen

from memark.diagnostics.model import File, Fix
from memark.diagnostics.runner import SlowChecker, diagnose, sources_to_check
from memark.library.files import served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import tr
from memark.text.diff import unified
from memark.text.edits import Edit, apply_edits
from memark.text.front_matter import BOM

_MAX_PASSES = 25
"""Fixes that touch the same line take one pass each."""


@frozen
class FixedFile:
    path: str
    count: int
    diff: str


@frozen
class Fixed:
    applied: bool
    count: int
    files: list[FixedFile]


def fix(library: Library, paths: Sequence[str] = (), apply: bool = False) -> Fixed:
    """Apply the safe fixes to the files that `check` reads. A file with a conflict is left alone.

    A safe fix follows a rename or completes a citation. None of them confirms a stale memory.
    """
    checker = SlowChecker(library)
    clean = (
        source for source in sources_to_check(library, paths) if source.document.status == "clean"
    )
    results = [(source, *_fixed(library, checker, source)) for source in clean]
    results = [(source, data, count) for source, data, count in results if count]
    if results and apply:
        with library.change(tr("apply safe fixes")) as change:
            for source, data, _ in results:
                served.require_changeable(library.layout, source)
                change.replace_file(source.name, source.document.data, data.removeprefix(BOM))
    files = [
        FixedFile(
            source.path, count, unified(source.document.data.decode(), data.decode(), source.name)
        )
        for source, data, count in results
    ]
    return Fixed(apply, sum(file.count for file in files), files)


def _fixed(library: Library, checker: SlowChecker, source: Source) -> tuple[bytes, int]:
    """The file's new bytes, and the number of fixes in them."""
    slow, count = checker.run(source), 0
    for _ in range(_MAX_PASSES):
        diagnostics = diagnose(File(library, source), slow)
        safe = (fix for found in diagnostics for fix in found.fixes() if fix.is_safe)
        if not (fixes := list(_without_overlaps(safe))):
            break
        data = apply_edits(source.document.data, (edit for fix in fixes for edit in fix.edits))
        source, count = served.source(library.layout, source.path, data), count + len(fixes)
    return source.document.data, count


def _without_overlaps(fixes: Iterator[Fix]) -> Iterator[Fix]:
    taken: list[Edit] = []
    for fix in fixes:
        if not any(
            new.start <= old.end and old.start <= new.end for new in fix.edits for old in taken
        ):
            taken += fix.edits
            yield fix
