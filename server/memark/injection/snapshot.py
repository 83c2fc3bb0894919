"""The snapshot: whole memories by priority, and as many of the rest as fit by their titles."""

import time
from collections.abc import Mapping, Sequence

from memark.hosts.base import HostLimits
from memark.index import filters, orders
from memark.index.entry import Entry
from memark.index.queries import Candidate
from memark.injection.budget import RemainingBudget
from memark.injection.reasons import Reason
from memark.injection.render import (
    LEAST_CHARS,
    TITLE_CHARS,
    Block,
    Legends,
    Source,
    block_of,
    marker_for,
)
from memark.injection.templates import words_for
from memark.sessions.log import Part
from memark.sessions.sent import Limit, SentVersion
from memark.store.settings import Settings
from memark.tuples import NamedTuple

_TITLE_SHARE = 0.2
"""The largest share of the budget left after the rules that is reserved for titles."""
_POLICY_SHARE = 1 / 3
"""If the policy text would take more than this share of the budget, memories come first."""
_MAX_MISSES = 25


class Snapshot(NamedTuple):
    text: str
    marker: str
    whole: list[Block]
    titled: list[Block]
    total: int
    rules_left_out: int
    limit: Limit | None
    """None if every memory is there in full, or waits for its triggers."""
    waiting: int = 0
    """How many memories wait for their triggers. `total` and `titled` leave them out."""
    announced: Sequence[Block] = ()
    """Those of them whose titles fit."""

    @property
    def is_complete(self) -> bool:
        return self.total == len(self.whole) and not self.waiting

    @property
    def records(self) -> dict[str, SentVersion]:
        return {block.entry.id: block.sent_version("whole") for block in self.whole} | {
            block.entry.id: block.sent_version("title") for block in (*self.titled, *self.announced)
        }

    def parts(self, matched: Mapping[Block, Reason]) -> list[Part]:
        """Its memories for the log. `matched` are those that a prompt called for."""
        reasons = {reason.id: reason for reason in matched.values()}
        return [
            Part(*reasons[key], "whole", len(block.text))
            if (key := block.entry.id) in reasons
            else Part(key, "loaded", "", "whole", len(block.text))
            for block in self.whole
        ] + [
            Part(block.entry.id, "loaded", "", "title", len(block.title_line))
            for block in (*self.titled, *self.announced)
        ]


def snapshot(
    source: Source,
    chars: int,
    limits: HostLimits,
    project: str | None = None,
    wanted: Sequence[Block] = (),
    *,
    for_subagent: bool = False,
    followed_by: str = "",
) -> Snapshot:
    """At most `chars` characters, within the host's cap. No memory is ever cut.

    `wanted` memories are placed right after the rules. Only what may fit is read from the index.
    Room is left for the text that the snapshot is `followed_by`.
    """
    words = source.words
    max_rows = chars // LEAST_CHARS
    rows = source.rows(max_rows)
    total, rules = (
        source.counts()
        if len(rows) == max_rows
        else (len(rows), sum(row.strength == "rule" for row in rows))
    )
    head = words.rules if for_subagent else words.snapshot
    waiting = source.waiting_rows()
    max_whole = min(total + len(waiting), max_rows)
    extras = [words.replaces]
    if not for_subagent:
        extras += [words.policy, *_daily_log_lines(source, project)]

    def start(*reserved: str) -> _Page:
        page = _Page(source, RemainingBudget(chars, limits))
        page.remaining.take(
            head.format(marker="0" * 6, whole=max_whole, total=total + len(waiting))
            + "".join(reserved)
            + followed_by
            + (words.waiting.format(count=len(waiting)) if waiting else "")
        )
        page.take_extras(extras, _POLICY_SHARE)
        return page

    page = start()
    early = [block for block in wanted if source.waits(block.entry)]
    if not (total == len(rows) and page.take_all(rows, early)):
        page = start(words.titles.format(count=total))
        page.fill(rows, wanted, waiting, more=total > len(rows))
    page.announce(waiting)
    page.take_extras(extras, 1)
    sent_early = [block for block in early if block.entry.key in page.whole]
    total, left_waiting = total + len(sent_early), len(waiting) - len(sent_early)
    rules += sum(block.entry.strength == "rule" for block in sent_early)

    position = {row.key: number for number, row in enumerate(rows)}
    whole, titled = (
        [blocks[key] for key in sorted(blocks, key=lambda key: position.get(key, max_rows))]
        for blocks in (page.whole, page.titled)
    )
    rest = "".join(
        [
            *(extra for extra in extras if extra in page.extras),
            page.legends.text,
            *(block.text for block in whole),
            words.titles.format(count=total - len(whole)) if total > len(whole) else "",
            *(block.title_line for block in titled),
            words.waiting.format(count=left_waiting) if left_waiting else "",
            *(block.title_line for block in page.announced.values()),
        ]
    )
    marker = marker_for(rest)
    limit = page.limit(rest, rows) if total > len(whole) else None
    return Snapshot(
        head.format(marker=marker, whole=len(whole), total=total + left_waiting) + rest,
        marker,
        whole,
        titled,
        total,
        rules - sum(block.entry.strength == "rule" for block in whole),
        limit,
        left_waiting,
        list(page.announced.values()),
    )


def cost(entry: Entry, settings: Settings, folder_name: str | None = None) -> int:
    """The characters that a memory takes in a snapshot, without any warning that it carries."""
    return len(block_of(entry, words_for(settings), folder_name).text)


class _Page:
    """The parts that have been placed in the snapshot so far."""

    def __init__(self, source: Source, remaining: RemainingBudget) -> None:
        self.remaining = remaining
        self.legends = Legends(source.words)
        self.extras: set[str] = set()
        self.whole: dict[int, Block] = {}
        self.titled: dict[int, Block] = {}
        self.announced: dict[int, Block] = {}
        self._source = source

    def take_extras(self, extras: Sequence[str], max_share: float) -> None:
        for text in extras:
            if (
                text not in self.extras
                and self.remaining.share(text) <= max_share
                and self.remaining.take(text)
            ):
                self.extras.add(text)

    def take_all(self, rows: Sequence[Candidate], early: Sequence[Block]) -> bool:
        if sum(row.least_chars + LEAST_CHARS for row in rows) > self.remaining.chars:
            return False
        blocks = list(map(self._source.load, rows))
        if not self.remaining.fits("".join(block.text for block in blocks)):
            return False
        return all(map(self._take, [*self._source.noted(blocks), *early]))

    def fill(
        self,
        rows: Sequence[Candidate],
        wanted: Sequence[Block],
        waiting: Sequence[Candidate],
        *,
        more: bool,
    ) -> None:
        rules = [row for row in rows if row.strength == "rule"]
        others = rows[len(rules) :]
        self._take_whole(rules)
        self._take_titles(rules)
        for block in wanted:
            if block.entry.strength != "rule" or self._source.waits(block.entry):
                self._take(block)
        waiting_rules = [row for row in waiting if row.strength == "rule"]
        self.announce(waiting_rules, keep=self.remaining.left * (1 - _TITLE_SHARE))
        self._take_whole(others, self.remaining.left * _TITLE_SHARE, more=more)
        self._take_titles(others)

    def announce(self, rows: Sequence[Candidate], keep: float = 0.0) -> None:
        """Place the titles of memories that wait for their triggers."""
        for row in rows:
            if row.key not in self.whole and row.key not in self.announced:
                block = self._source.load(row)
                if not self.remaining.take(self.legends.missing(block) + block.title_line, keep):
                    break
                self.legends.add(block)
                self.announced[row.key] = block

    def limit(self, text: str, rows: Sequence[Candidate]) -> Limit:
        """The limit that stops the first memory that was left out from being added to `text`."""
        left_out = [row for row in rows if row.key not in self.whole][:1]
        wanted = "".join(self._source.load(row).text for row in left_out)
        return self.remaining.tighter_limit(text + wanted)

    def _take_whole(
        self, rows: Sequence[Candidate], max_share: float = 0.0, *, more: bool = False
    ) -> None:
        """Place the rows that fit, and reserve up to `max_share` for the titles of the others."""
        rows = [row for row in rows if row.key not in self.whole]
        needed = 1.0 if more else sum(map(self._title_share, rows))
        misses = 0
        for row in rows:
            if row.least_chars + LEAST_CHARS > self.remaining.chars:
                continue
            without = needed if more else needed - self._title_share(row)
            keep = max(0.0, min(max_share, without))
            block = self._source.load(row)
            if self.remaining.fits(block.text, keep) and self._take(
                self._source.noted([block])[0], keep
            ):
                needed = without
            elif (misses := misses + 1) == _MAX_MISSES:
                break

    def _take(self, block: Block, keep: float = 0.0) -> bool:
        if taken := self.remaining.take(self.legends.missing(block) + block.text, keep):
            self.legends.add(block)
            self.whole[block.entry.key] = block
        return taken

    def _take_titles(self, rows: Sequence[Candidate]) -> None:
        for row in rows:
            if row.key not in self.whole:
                block = self._source.load(row)
                if not self.remaining.take(self.legends.missing(block) + block.title_line):
                    break
                self.legends.add(block)
                self.titled[row.key] = block

    def _title_share(self, row: Candidate) -> float:
        label = self._source.words.labels[row.strength]
        return self.remaining.share(f"- {label}{row.title[: TITLE_CHARS + 1]}\n")


def _daily_log_lines(source: Source, project: str | None) -> list[str]:
    """Logs and reflections are unreviewed, so a snapshot only says where the latest are."""
    if project is None:
        return []
    visible = filters.visible(project, time.time())
    return [
        template.format(day=entry.day, id=entry.id)
        for kind, template in source.words.journals.items()
        for entry in source.index.select(
            filters.in_latest_files(project, kind, 3) & visible, orders.LATEST_DAY_FIRST, limit=1
        )
    ]
