"""Reading Markdown. Anchored records stay whole, and other text gives one memory for each section."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple

from attrs import evolve

from memark.hosts.registry import all_hosts
from memark.messages import MemarkError, tr
from memark.text import applies_to, front_matter
from memark.text.git import merge_markers
from memark.text.headings import Heading, headings
from memark.text.memory import MAX_TITLE_CHARS, escape_reserved, split
from memark.text.meta import Meta, read_line
from memark.text.parser import has_untrusted_tail
from memark.text.team import exported
from memark.text.types import SHELVES, Home, When
from memark.transfer import incoming
from memark.transfer.incoming import Batch, Incoming, keyed, malformed, shorten, texts
from memark.transfer.known_files import IN_ANY_FOLDER
from memark.transfer.readers import header as fields
from memark.transfer.readers import includes
from memark.transfer.readers.conditions import Condition, condition_of

MAX_LOOSE_CHARS = 16 * 1024 * 1024
"""The limit on front matter and text without anchors, which go through slower parsers."""

_TITLE_CHARS = 100
_HEADER_CHARS = 100_000
_ANCHOR = re.compile(r"^<!-- memory:(mem_[0-9a-f]{32}) -->[ \t]*$", re.M)
_RULER = re.compile(r" {0,3}(?:-{3,}|\*{3,}|_{3,})[ \t]*")
_NUMBERING = re.compile(
    r"^(?:\d{1,2}(?:\.\d{1,2})+\.?\s+|\d{1,2}[.)]\s+|[\d一二三四五六七八九十]{1,3}、)"
)
_PROGRAMS = "|".join(
    host.program for host in all_hosts() if host.nested_files or host.project_files
)
_NAMES_THE_FILE = re.compile(
    rf"\.mdc?\b|(?<![a-z])(?:{_PROGRAMS}|agents?|ai|repository)(?![a-z])"
    r"|^(?:project |user )?(?:memory|memories|instructions|notes|rules)(?: index)?$",
    re.I,
)
_FILE_NAMES = {name.lower() for name in (*IN_ANY_FOLDER, "MEMORY.md")}
_CONTENTS_LINE = re.compile(r"^[ \t]*(?:[-*+]|\d+\.) \[[^\]\n]*\]\(#[^)\n]*\)[ \t]*$", re.M)
_BOILERPLATE = re.compile(r"This file provides guidance to [^\n]{1,120} in this repo(sitory)?\.")
_INDEX_LINE = re.compile(r"^[-*] \[[^\]\n]{1,200}\]\(([^)/\\\n]{1,200}\.md)\).*\n?", re.M)


class Anchored(NamedTuple):
    id: str
    meta_line: str
    text: str
    line: int
    has_untrusted_part: bool
    """Whether a library would keep part of the record from models, for damage that `text` has lost."""


def read(text: str, path: str | None, batch: Batch) -> list[Incoming]:
    """Read the memories in another tool's file. Warnings are added to `batch`."""
    header, loose, records = cut(own := exported.without_block(text))
    if own != text:
        batch.warnings.append(
            tr("{path}: The block of exported team memory is left out.", path=path or "-")
        )
    if path and os.path.basename(path).lower() == "memory.md":
        loose = _without_index(loose, path, batch)
    batch.warnings += includes.warnings(text, path, batch)
    topic = fields.lines(header, "type") if fields.lines(header, "name") else []
    meta = Meta(tags=incoming.tags_from([*topic, *fields.items(header, "tags")]))
    condition = condition_of(header, path)
    batch.warnings += _condition_warnings(condition, path or "-")
    meta = evolve(
        meta,
        when=When(condition.paths),
        enabled=not condition.manual,
        # However firmly it is worded, a rule that applies only sometimes is no standing rule.
        strength="fact" if condition.description else None,
    )
    opening = applies_to.description_line(condition.description, loose)
    ending = applies_to.paths_line(condition.other_paths, loose)
    found: list[Incoming] = []
    bare: list[str] = []
    for key, title, body in _topic(header, loose) if topic else _sections(header, loose, bare):
        body = opening + body + ending
        found += [Incoming(part, meta, key=name) for name, part in keyed(key, texts(title, body))]
    if bare:
        names = shorten(", ".join(bare[:20]), 200)
        batch.warnings.append(
            tr("{path}: Headings with no text are left out: {names}", path=path or "-", names=names)
        )
    return [*found, *(part for record in records for part in _foreign(record))]


def cut(text: str) -> tuple[str, str, list[Anchored]]:
    """Split a file into its front matter, the text above its first anchor, and its records."""
    data = text.encode(errors="replace")
    for hunk in merge_markers.find(data)[:1]:
        line = data.count(b"\n", 0, hunk.start) + 1
        raise malformed(tr("line {line} has one of Git's conflict markers", line=line))
    top, *rest = _ANCHOR.split(text, incoming.MAX_RECORDS + 1)
    incoming.require_count(len(rest) // 2)
    incoming.require_bytes(len(top), MAX_LOOSE_CHARS)
    line, records, seen = top.count("\n") + 1, [], set()
    for memory_id, content in zip(rest[::2], rest[1::2], strict=True):
        if memory_id in seen:
            raise malformed(tr("line {line} repeats the id {id}", line=line, id=memory_id))
        seen.add(memory_id)
        incoming.require_record(content, memory_id)
        meta_line, body = split(trimmed(content))
        if body.strip():
            safe = escape_reserved(body)
            has_untrusted_part = safe != body and has_untrusted_tail(body.encode())
            records.append(Anchored(memory_id, meta_line, safe, line, has_untrusted_part))
        line += content.count("\n")
    data = top.lstrip("\n").encode()
    start = front_matter.body_start(data)
    # Text between two rulers is front matter only if it starts with a key.
    if not re.match(rb"---[ \t]*\n(?:#.*\n|\s)*+(?:[\w-]+[ \t]*:|---)", data):
        start = 0
    return data[:start].decode()[:_HEADER_CHARS], data[start:].decode(), records


def meta_at(record: Anchored) -> tuple[Meta, Home | None]:
    try:
        return read_line(record.meta_line)
    except MemarkError as error:
        raise malformed(
            tr("line {line}: {cause}", line=record.line + 1, cause=error.message)
        ) from error


def trimmed(text: str) -> str:
    """Remove the blank lines around the text, and change nothing else."""
    blank = " \t\n\r\f\v"
    end = text.find("\n", len(text.rstrip(blank)))
    start = text.rfind("\n", 0, len(text) - len(text.lstrip(blank))) + 1
    return text[start : None if end < 0 else end].rstrip("\r") if text.strip() else ""


def _condition_warnings(condition: Condition, path: str) -> Iterator[str]:
    if condition.manual:
        yield tr("{path} is a rule that is applied only on request, so it is disabled.", path=path)
    if condition.other_paths:
        yield tr("The patterns in {path} cannot be triggers, so they are kept as text.", path=path)


def _foreign(record: Anchored) -> Iterator[Incoming]:
    """Read an anchored record from another tool's file."""
    meta = meta_at(record)[0]
    shelf = next((name for name in SHELVES if name == meta.extra.get("shelf")), None)
    return incoming.sanitised(Incoming(record.text, meta, record.id, shelf=shelf), record.id)


def _topic(header: str, text: str) -> Iterator[tuple[str, str, str]]:
    """Read a file of Claude Code's memory, which is one memory whatever headings it has."""
    name, description = (" ".join(fields.lines(header, key)) for key in ("name", "description"))
    is_slug = name.isascii() and " " not in name
    title = description if is_slug and 0 < len(description) <= 160 else name
    if is_slug and title == name:
        title = re.sub("[-_]+", " ", name).strip() or name
    if text.strip() or description:
        yield "topic", title, text if title == description else f"{description}\n\n{text.strip()}"


def _sections(header: str, text: str, bare: list[str]) -> Iterator[tuple[str, str, str]]:
    """Yield the key, title and body of each section that has text of its own.

    Headings with nothing below them are added to `bare`.
    """
    # Web pages and Chinese keyboards give spaces that CommonMark would not take.
    data = re.sub(r"(?m)^(#{1,6})[\xa0\u3000]", r"\1 ", text).encode()
    found = _headings(data)
    starts = [*(heading.start for heading in found), len(data)]
    note_title = " ".join(fields.lines(header, "title"))
    name = note_title or " ".join(fields.lines(header, "description"))
    if lead := _own_text(data[: starts[0]].decode()):
        yield "top", name or _opening(lead), lead
    elif note_title and not found:
        bare.append(note_title)
    # A note may have its title only in the front matter, above headings such as "Observations".
    above = [note_title] if found and note_title.lower() not in found[0].title.lower() else []
    is_one_document = len(found) > 1 and all(
        heading.level > found[0].level for heading in found[1:]
    )
    trail: list[Heading] = []
    seen: Counter[str] = Counter()
    parents = {heading for heading, following in pairwise(found) if following.level > heading.level}
    for heading, end in zip(found, starts[1:], strict=True):
        if heading.title and heading not in parents and not data[heading.end : end].strip():
            bare.append(heading.title)
        trail = [parent for parent in trail if parent.level < heading.level]
        names = [_plain(parent.title[:MAX_TITLE_CHARS]) for parent in trail] + [
            _plain(heading.title)
        ]
        trail.append(heading)
        if body := _own_text(data[heading.end : end].decode()):
            if is_one_document and names[1:]:
                document, *names = names
                key = _key(names)
                if not names[1:] and not _NAMES_THE_FILE.search(document):
                    names.insert(0, document)
            else:
                key = _key(names)
            seen[key] += 1
            names = [parent for parent in names if parent and parent.lower() not in _FILE_NAMES]
            title = _title([*above, *names]) if above or names else _opening(body)
            yield f"{key} #{seen[key]}" if seen[key] > 1 else key, title, body


def _headings(data: bytes) -> list[Heading]:
    """Find the headings, except a paragraph above a final ruler, which would be lost as a heading."""
    found = headings(data)
    ends = [*(heading.start for heading in found), len(data)][1:]
    return [
        heading
        for heading, end in zip(found, ends, strict=True)
        if not data.endswith(b"\n---", 0, heading.end) or data[heading.end : end].strip()
    ]


def _opening(text: str) -> str:
    """Use the first sentence as a title. Returns nothing if the first line already is that title."""
    prose = re.sub(r"<!--.*?-->|^@\S+$", "", _plain(text[:2000]), flags=re.S | re.M).strip()
    paragraph = re.split(r"\n\s*(?:\n|[-*+>#|`]|\d+[.)])", prose, maxsplit=1)[0]
    sentence = re.split(r"(?<=\w\w[.!?])\s|(?<=[。！？])", paragraph, maxsplit=1)[0]
    title = shorten(" ".join(sentence.split()), _TITLE_CHARS)
    return "" if title == text.partition("\n")[0].strip() else title.rstrip(":： ").lstrip("-+*> ")


def _own_text(text: str) -> str:
    """Return a section's text, unless it has only rulers, comments, links or a tool's boilerplate."""
    lines = trimmed(text).split("\n")
    while lines and (not lines[-1].strip() or _RULER.fullmatch(lines[-1])):
        lines.pop()
    first = next((n for n, line in enumerate(lines) if not _RULER.fullmatch(line)), 0)
    text = trimmed("\n".join(lines[first:]))
    visible = re.sub(
        r"<!--.*?(?:-->|\Z)",
        "",
        _CONTENTS_LINE.sub("", includes.ALONE_ON_A_LINE.sub("", text)),
        flags=re.S,
    ).strip()
    if not visible and "<!--" in text and "-->" not in text:
        return text
    return text if visible and not _BOILERPLATE.fullmatch(visible) else ""


def _title(names: Sequence[str]) -> str:
    """Prefix a heading with its parent's, and with earlier ancestors' while the title stays short."""
    title = names[-1]
    for depth, parent in enumerate(_NUMBERING.sub("", name) for name in reversed(names[:-1])):
        if depth and len(parent) + len(title) > _TITLE_CHARS:
            break
        if not re.search(rf"(?<![a-z]){re.escape(parent.lower())}(?![a-z])", title.lower()):
            title = " › ".join(filter(None, (shorten(parent, 60), title)))
    return title


def _key(names: Sequence[str]) -> str:
    """Make a section's key without heading numbers, which change when a section is added above."""
    return " > ".join(_NUMBERING.sub("", name) for name in names)


def _plain(title: str) -> str:
    title = re.sub(r"\[([^\[\]]{1,200})\]\([^()\s]{1,500}\)", r"\1", title)
    return re.sub(r"\*\*([^*]+)\*\*", r"\1", title).rstrip(":： ")


def _without_index(text: str, path: str, batch: Batch) -> str:
    """Remove the index lines that only point to a topic file in the same folder."""
    folder = os.path.dirname(path)
    rest = _INDEX_LINE.sub(
        lambda line: "" if os.path.isfile(os.path.join(folder, line[1])) else line[0], text
    )
    if rest != text and not batch.files:
        batch.warnings.append(
            tr("{path} lists other files. Import its folder to get them.", path=path)
        )
    return rest
