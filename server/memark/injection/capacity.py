"""How much of the budget the memories take, measured as a snapshot measures them."""

import heapq
import time
from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from memark.hosts.base import HostLimits
from memark.hosts.registry import HostId
from memark.index.connection import Index
from memark.index.filters import without_ids
from memark.injection.already_loaded import loaded_already
from memark.injection.budget import HostInfo, RemainingBudget, budget_chars, host_info
from memark.injection.render import Block, Source
from memark.injection.snapshot import snapshot
from memark.injection.templates import words_for
from memark.sessions.selection import ALL, selected
from memark.sessions.sent import Limit
from memark.store.settings import Settings, locking_variable

LISTED = 8


class FolderCost(NamedTuple):
    id: str | None
    """None for the memories in no folder."""
    name: str | None
    project: str | None
    memories: int
    chars: int


class MemoryCost(NamedTuple):
    id: str
    title: str
    chars: int
    folder_id: str | None
    project: str | None


class HostCapacity(NamedTuple):
    """What one host's sessions get, given its cap and the files that it loads itself."""

    host: HostInfo
    total: int
    whole: int
    """How many of the `total` memories are sent in full."""
    rules_left_out: int
    usage: float
    """What all of them would take, as a share of the budget or the cap, whichever is tighter."""
    limit: Limit | None
    triggered: int
    """How many more memories wait for their triggers."""


class Capacity(NamedTuple):
    total: int
    """How many memories a session that loads everything could be sent."""
    chars: int
    """How many characters they would take in full."""
    line: int
    """The budget: `maxChars` times `injectRatio`."""
    usage: float
    """`chars` as a share of `line`."""
    max_chars: int
    inject_ratio: float
    max_chars_locked: bool
    """Whether an environment variable sets `maxChars`."""
    ratio_locked: bool
    host_cap: int | None
    compressed: bool
    left_out: int
    """How many memories do not fit in full."""
    rules_left_out: list[MemoryCost]
    folders: list[FolderCost]
    longest: list[MemoryCost]
    limit: Limit | None
    """What keeps the `leftOut` memories out."""
    hosts: list[HostCapacity]
    """The requested host, or else each host that is connected or has a session."""


def capacity(
    index: Index,
    settings: Settings,
    project: str | None,
    limits: HostLimits,
    hosts: Mapping[HostId, HostLimits],
) -> Capacity:
    """Measure the global memories and those of `project` within `limits`, and for each host."""
    source = _source(index, settings, project, limits)
    with index.reading():
        made = snapshot(source, budget_chars(settings), limits, project)
        whole = {block.entry.key: block for block in made.whole}
        blocks = [
            whole.get(entry.key) or source.block(entry) for entry in index.select(source.standing)
        ]
        waiting = list(map(source.load, source.waiting_rows())) if hosts else []
        by_host = [
            _for_host(index, settings, project, host, hosts[host], blocks + waiting)
            for host in hosts
        ]
    costs = [_cost(block) for block in blocks]
    by_folder: dict[tuple[str | None, str | None], list[int]] = defaultdict(list)
    for cost in costs:
        by_folder[cost.folder_id, cost.project].append(cost.chars)
    names = {folder.id: folder.name for folder in index.folders()}
    folders = [
        FolderCost(folder, names.get(folder or ""), scope, len(sizes), sum(sizes))
        for (folder, scope), sizes in by_folder.items()
    ]
    chars = sum(cost.chars for cost in costs)
    return Capacity(
        total=made.total,
        chars=chars,
        line=budget_chars(settings),
        usage=round(chars / budget_chars(settings), 3),
        max_chars=settings.max_chars,
        inject_ratio=settings.inject_ratio,
        max_chars_locked=bool(locking_variable("maxChars")),
        ratio_locked=bool(locking_variable("injectRatio")),
        host_cap=limits.cap,
        compressed=made.total > len(whole),
        left_out=made.total - len(whole),
        rules_left_out=[
            cost
            for block, cost in zip(blocks, costs, strict=True)
            if block.entry.strength == "rule" and block.entry.key not in whole
        ],
        folders=sorted(folders, key=lambda folder: -folder.chars),
        longest=heapq.nlargest(LISTED, costs, key=lambda cost: cost.chars),
        limit=made.limit,
        hosts=by_host,
    )


def left_out(index: Index, settings: Settings, project: str | None) -> set[str]:
    """The ids of the memories that do not fit in full in a snapshot of everything."""
    limits = HostLimits(tool_hooks=True)
    source = _source(index, settings, project, limits)
    with index.reading():
        made = snapshot(source, budget_chars(settings), limits, project)
        ids = set(index.column("id", source.standing))
    return ids - {block.entry.id for block in made.whole}


def _for_host(
    index: Index,
    settings: Settings,
    project: str | None,
    host: HostId,
    limits: HostLimits,
    blocks: list[Block],
) -> HostCapacity:
    source, chars = _source(index, settings, project, limits), budget_chars(settings)
    made = snapshot(source, chars, limits, project)
    ids = set(index.column("id", source.standing))
    text = "".join(block.text for block in blocks if block.entry.id in ids)
    usage = round(RemainingBudget(chars, limits).share(text), 3)
    return HostCapacity(
        host_info(host),
        made.total,
        len(made.whole),
        made.rules_left_out,
        usage,
        made.limit,
        made.waiting,
    )


def _source(index: Index, settings: Settings, project: str | None, limits: HostLimits) -> Source:
    condition = selected(ALL, project, time.time())
    loaded = loaded_already(index, condition, limits.own_files)
    return Source(
        index, condition & without_ids(loaded), words_for(settings), tool_hooks=limits.tool_hooks
    )


def _cost(block: Block) -> MemoryCost:
    entry = block.entry
    return MemoryCost(entry.id, entry.title, len(block.text), entry.folder, entry.project)
