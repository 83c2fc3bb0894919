"""Diagnostics for a file's text, and the fixes that are applied when it is saved."""

from memark.diagnostics import cited_code, model, runner
from memark.diagnostics.rules import joined_heading
from memark.library.files.served import Source
from memark.library.library import Library
from memark.text.edits import Edit, anchor_edits
from memark.text.ids import new_id

Diagnostic = model.Diagnostic
Passed = runner.Passed
SlowResults = runner.SlowResults


def diagnose(
    library: Library,
    source: Source,
    slow: SlowResults | None,
    passed: Passed | None = None,
    *,
    brief: bool = False,
) -> list[Diagnostic]:
    """Run the quick rules, and add the latest results of the `slow` ones."""
    return runner.diagnose(model.File(library, source, brief), slow, passed)


def run_slow_checks(library: Library, source: Source) -> SlowResults:
    return runner.SlowChecker(library).run(source)


def citation_links(library: Library, source: Source) -> list[tuple[int, int, str, int]]:
    """The byte range of each citation whose code exists, with that code's file and line."""
    file = model.File(library, source)
    return [
        (cited.start, cited.end, cited.found.path, cited.found.result.line)
        for cited in cited_code.written(file, cited_code.gather(file))
        if cited.found.path
    ]


def edits_on_save(library: Library, source: Source) -> list[Edit]:
    """If the `anchorOnSave` setting is on, anchor new blocks and headings typed below a memory."""
    settings, document = library.settings(), source.document
    if not (source.place and settings.anchors and settings.anchor_on_save) or document.problems:
        return []
    edits = anchor_edits(document, [new_id() for _ in document.legacy])
    for heading in joined_heading.check(model.File(library, source)):
        edits += heading.fixes()[0].edits
    return edits
