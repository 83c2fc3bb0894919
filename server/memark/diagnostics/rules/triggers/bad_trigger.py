"""A trigger or a guard that has no effect, because it is not valid."""

from collections.abc import Iterator
from functools import lru_cache

from memark.diagnostics.model import Diagnostic, File, Memories, Rule
from memark.hosts.registry import all_hosts
from memark.index.entry import Entry
from memark.index.rows import read_meta
from memark.messages import LANGUAGE, tr
from memark.text import front_matter
from memark.text.meta_strings import strings_in
from memark.text.records import meta_line
from memark.text.triggers import validation
from memark.text.types import TRIGGER_KINDS

_Problem = tuple[tuple[str, ...], str]
"""The keys that lead to a string of the line, followed by that string; and the message."""

_KEYS = ("when", "guard", *TRIGGER_KINDS)
_SHOWN_PER_RECORD = 20


def check(file: File) -> Iterator[Diagnostic]:
    document = file.document
    if file.source.team:
        yield from _in_front_matter(document.data)
    for record in document.anchored.values():
        line = meta_line(document, record)
        if problems := _problems(line):
            strings = strings_in(document.data, record.start, record.start + len(line.encode()))
            spans = {(*found.keys, found.value): (found.start, found.end) for found in strings}
            for place, message in problems:
                span = spans.get(place, (record.start, record.start))
                yield Diagnostic(RULE.code, "warning", message, *span)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    for entry in memories.entries:
        for _, message in _problems(entry.meta_line):
            yield entry, Diagnostic(RULE.code, "warning", message)


def _in_front_matter(data: bytes) -> Iterator[Diagnostic]:
    """A team file is often a copy of a host's rule file, which has its globs there."""
    meant = {*_KEYS, *(host.globs_key for host in all_hosts())}
    for key in filter(meant.__contains__, front_matter.read(data)):
        message = tr(
            'Front matter is ignored, so "{key}" has no effect. Put triggers and guards in a meta line.',
            key=key,
        )
        start = max(0, data.find(key.encode()))
        yield Diagnostic(RULE.code, "warning", message, start, start + len(key))


def _problems(line: str) -> tuple[_Problem, ...]:
    return _cached(line, LANGUAGE.get()) if any(f'"{key}"' in line for key in _KEYS) else ()


@lru_cache(maxsize=8192)
def _cached(line: str, _language: str) -> tuple[_Problem, ...]:
    meta = read_meta(line)[0]
    if meta is None:
        return ()
    shape = tr(
        "This has no effect. Write triggers as {example}.",
        example='"when":{"paths":["…"],"commands":["…"],"errors":["…"]}',
    )
    guard = tr('This has no effect. A guard is "ask" or "deny".')
    problems: list[_Problem] = [
        ((key,), guard if key == "guard" else shape) for key in _KEYS if key in meta.extra
    ]
    for kind, patterns in zip(TRIGGER_KINDS, meta.when, strict=True):
        if cause := validation.list_problem(kind, patterns):
            problems.append((("when", kind), cause))
        problems += [
            (("when", kind, pattern), validation.invalid_message(pattern, cause))
            for pattern in patterns[: validation.MAX_PATTERNS]
            if (cause := validation.problem(kind, pattern))
        ]
    # A revision's guard may be meant for the triggers that its target already has.
    if not (problems or meta.revises) and (
        cause := validation.guard_problem(meta.when, meta.guard)
    ):
        problems.append((("guard",), cause))
    return tuple(problems[:_SHOWN_PER_RECORD])


RULE = Rule("bad-trigger", check, check_memories=check_memories, blocks_team=True, per_record=True)
