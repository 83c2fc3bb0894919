"""All the checks of a file, for an editor's diagnostics and for `memark check`."""

import json
from collections.abc import Iterator, Sequence
from functools import partial

from attrs import frozen

from memark.diagnostics import slow_checks
from memark.diagnostics.model import Finding, Related, Severity
from memark.diagnostics.rules import (
    broken_meta,
    conflicts,
    hidden_text,
    joined_heading,
    legacy_block,
    line_ends,
    misspelt_heading,
    misspelt_meta,
    secret,
)
from memark.library.files import served
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import tr
from memark.text import front_matter
from memark.text.ids import digest
from memark.text.parser import Document, Record, Status, anchor_line

_SUSPECT = " OR ".join(
    (
        "anchor IS NULL OR sealed OR risks != '' OR instr(text, '<!--')",
        "instr(text, char(13)) OR (body_at = 0 AND ltrim(text) GLOB '#*')",
        """meta_line GLOB '*"[EPST]*'""",
        *(f"instr(replace(text, ' ', ''), char(10) || '{mark}')" for mark in ("#", "=", "--")),
        "instr(replace(text, ' ', '') || char(10), char(10) || '-' || char(10))",
    )
)
"""SQL that is true for each record that a check could report, and for few others."""


@frozen
class Locator:
    kind: str
    """`anchored` or `legacy`."""
    memory_id: str | None
    anchor_id: str | None
    anchor_line: int | None
    anchor_byte_start: int | None
    anchor_byte_end: int | None
    line_start: int
    line_end: int
    byte_start: int
    byte_end: int
    record_digest: str


@frozen
class Reported:
    code: str
    severity: Severity
    line: int
    message: str


@frozen
class FileReport:
    path: str
    status: Status
    file_digest: str | None
    records: list[Locator]
    problems: list[Reported]


@frozen
class Checkup:
    files: list[FileReport]


def check(library: Library, paths: Sequence[str] = ()) -> Checkup:
    """Check files and folders. With none, check the library and this project's instruction files."""
    if not paths:
        project = library.project()
        paths = [
            library.layout.absolute(path)
            for (path,) in library.index.db.execute("SELECT path FROM files ORDER BY path")
        ]
        paths += served.instruction_files(project.root) if project and project.root else []
    surveyor = slow_checks.Surveyor(library)
    return Checkup(
        [
            _report(library, source, surveyor.survey(source))
            for source in served.sources(library, paths)
        ]
    )


def examine(
    library: Library, source: Source, surveyed: slow_checks.Survey | None, *, quiet: bool = False
) -> list[Finding]:
    """A file's findings in order. `quiet` folds those about missing anchors into one hint."""
    document, place = source.document, source.place
    findings = [*conflicts.check(document), *broken_meta.check(document), *_twins(library, source)]
    loaded = document if place else _with_front_matter(document)
    findings += [*secret.check(loaded, in_library=bool(place)), *hidden_text.check(loaded)]
    findings += [*misspelt_meta.check(document), *misspelt_heading.check(document)]
    findings += line_ends.check(document)
    findings += slow_checks.findings(library, source, surveyed) if surveyed else ()
    if not (place and place.kind == "reflection"):
        findings += joined_heading.check(document)
    if document.legacy and library.settings().anchors:
        findings += legacy_block.check(
            document, quiet=quiet or source.role in ("instructions", None)
        )
    return sorted(findings, key=lambda finding: finding.start)


def may_have_findings(library: Library, name: str) -> bool:
    """False if the index shows that `examine` would find nothing in a saved library file.

    That spares a server parsing all of a large library, and again the file of each write.
    """
    query = f"""SELECT EXISTS (SELECT 1 FROM files WHERE path = ?1 AND NOT settled)
        OR EXISTS (SELECT 1 FROM records WHERE path = ?1 AND ({_SUSPECT}))"""
    return bool(library.index.db.execute(query, [name]).fetchone()[0])


def _with_front_matter(document: Document) -> Document:
    """With its front matter as one more block, since a host gives that to its model too."""
    start = len(front_matter.BOM) if document.data.startswith(front_matter.BOM) else 0
    end = front_matter.body_start(document.data)
    if start == end or not document.records:
        return document
    lines = document.data.count(b"\n", 0, end)
    block = Record(None, 1, start, start, 1, lines, start, end, "", end)
    return document._replace(records=(block, *document.records))


def _twins(library: Library, source: Source) -> Iterator[Finding]:
    """Ids that are also live in another file of the library."""
    if source.place is None or source.place.shelf:
        return
    records = source.document.anchored
    query = """SELECT anchor, records.path, line FROM json_each(?) CROSS JOIN records ON anchor = value
        WHERE records.path != ? AND shelf IS NULL GROUP BY anchor"""
    for anchor, path, line in library.index.db.execute(
        query, [json.dumps(list(records)), source.name]
    ):
        start = records[anchor].anchor_start
        message = tr(
            "This id is also in {path}, line {line}. Give one copy a new id, or delete it.",
            path=path,
            line=line,
        )
        related = Related(library.layout.absolute(path), line, tr("The same id is here."))
        yield Finding(
            "duplicate-anchor",
            "error",
            start,
            start + len(anchor_line(anchor)),
            message,
            partial(conflicts.renumber, start),
            related,
        )


def _report(library: Library, source: Source, surveyed: slow_checks.Survey) -> FileReport:
    document = source.document
    problems, line, counted = [], 1, 0
    for finding in examine(library, source, surveyed):
        line, counted = line + document.data.count(b"\n", counted, finding.start), finding.start
        problems.append(Reported(finding.code, finding.severity, line, finding.message))
    status = (
        "conflict" if any(each.code == "duplicate-anchor" for each in problems) else document.status
    )
    file_digest = None if status == "oversized" else digest(document.data)
    return FileReport(
        source.path, status, file_digest, list(map(_locator, document.records)), problems
    )


def _locator(record: Record) -> Locator:
    content = (record.line_start, record.line_end, record.start, record.end, record.digest)
    if record.id is None:
        return Locator("legacy", None, None, None, None, None, *content)
    return Locator(
        "anchored",
        record.id,
        f"memory:{record.id}",
        record.anchor_line,
        record.anchor_start,
        record.anchor_end,
        *content,
    )
