"""Exporting the working tree's team memory for agents that do not have Memark."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import cast, get_args

from attrs import frozen

from memark.diagnostics import runner
from memark.hosts import registry
from memark.hosts.base import LOADED_BYTES, Host
from memark.hosts.registry import RuleHost
from memark.library.files.served import is_markdown
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files, team_folder
from memark.store.checkouts import repository
from memark.team.changes import FileChange, file_change, no_repository
from memark.text import front_matter
from memark.text.conflicts import describe
from memark.text.memory import Memory
from memark.text.parser import MAX_FILE_BYTES
from memark.text.team import exported
from memark.text.triggers.globs import standard_globs
from memark.text.triggers.validation import usable
from memark.text.types import RULE_PREFIX, TEAM_FOLDER

_AGENTS = "AGENTS.md"


@frozen
class RuleChoice:
    id: RuleHost
    name: str


@frozen
class Exported:
    applied: bool
    count: int
    """The number of memories in the export."""
    rules: list[RuleHost]
    files: list[FileChange]
    """The files that change. It is empty when the export is up to date."""
    warnings: list[str]
    choices: list[RuleChoice]
    """The hosts that `rules` can name."""


def export(
    library: Library, rules: Sequence[RuleHost] | None = None, apply: bool = False
) -> Exported:
    """Write the working tree's team memory into a marked block of AGENTS.md. This needs no library.

    For each host in `rules`, a memory that only paths trigger becomes one of that host's path rules.
    Without `rules`, the hosts are those of the last export.
    """
    root = repository(os.path.realpath(library.resolve(".")))[0]
    memories = _checked_memories(library, root)
    agents = _read(root, _AGENTS) or ""
    with _errors_naming(_AGENTS):
        block = exported.find(agents)
    wanted = rules if rules is not None else block.rules if block else ()
    hosts = [cast(RuleHost, host) for host in get_args(RuleHost) if host in wanted]
    by_path = {memory.id: memory for _, memory in memories if hosts and _globs(memory)}
    # Some hosts read both AGENTS.md and a path rule, so only one of the two may have the text.
    sections = [
        _section(memory, f"Read `{path}` for this." if memory.id in by_path else memory.body)
        for path, memory in memories
    ]
    texts: dict[str, str | None] = {}
    if sections or block:
        texts[_AGENTS] = exported.with_block(agents, sections, hosts)
    for host in map(registry.get, get_args(RuleHost)):
        texts |= _rule_files(root, host, list(by_path.values()) if host.id in hosts else [])
    changed = {path: (old, new) for path, new in texts.items() if (old := _read(root, path)) != new}
    for path in changed:
        files.require_writable(os.path.join(root, path))
    for path, (old, new) in changed.items() if apply else ():
        files.replace(os.path.join(root, path), _encoded(old), _encoded(new))
    changes = [file_change(path, *map(_encoded, pair)) for path, pair in changed.items()]
    warnings = list(_warnings(texts.get(_AGENTS) or "", hosts if by_path else ()))
    choices = [RuleChoice(host, registry.get(host).name) for host in get_args(RuleHost)]
    return Exported(apply, len(memories), hosts, changes, warnings, choices)


def _checked_memories(library: Library, root: str) -> list[tuple[str, Memory]]:
    """Refuse what `check` refuses, since a host would load a secret or hidden text unfiltered."""
    folder = os.path.join(root, TEAM_FOLDER)
    if team_folder.locate(library.layout, folder) is None:
        raise no_repository()
    for file in runner.check(library, [folder]).files if os.path.isdir(folder) else ():
        for problem in file.problems:
            if problem.severity == "error":
                raise MemarkError(
                    problem.code,
                    f"{file.path}:{problem.line}: {problem.message}",
                    command="memark check .memark",
                )
    found = team_folder.memories(root)
    return [(path, memory) for path, (memory, _) in found if memory.meta.enabled]


def _section(memory: Memory, body: str) -> str:
    meta = memory.meta
    return exported.section(memory.title, body, usable(meta.when), meta.guard, meta.expires)


def _globs(memory: Memory) -> list[str]:
    when = usable(memory.meta.when)
    return standard_globs(when.paths) if exported.fits_path_rule(when) else []


def _rule_files(root: str, host: Host, memories: Sequence[Memory]) -> dict[str, str | None]:
    """The new text of each of a host's exported rules. None deletes a rule that is left over."""
    folder, ending = host.path_rules
    absolute = os.path.join(root, folder)
    names = sorted(os.listdir(absolute)) if os.path.isdir(absolute) else []
    texts: dict[str, str | None] = {}
    for name in names:
        path = f"{folder}/{name}"
        if name.startswith(RULE_PREFIX) and name.endswith(ending):
            old = _read(root, path) or ""
            with _errors_naming(path):
                if block := exported.find(old):
                    rest = old[: block.start] + old[block.end :]
                    texts[path] = rest if _below_header(rest).strip() else None
    for memory in memories:
        path = f"{folder}/{exported.rule_name(memory.id, memory.title)}{ending}"
        old = _read(root, path) or ""
        header = f"---\n{host.path_rule_header(_globs(memory))}\n---\n"
        header = header.replace("\n", "\r\n") if "\r\n" in old else header
        texts[path] = exported.with_block(
            old if old.lstrip("\ufeff").startswith(header) else header + _below_header(old),
            [_section(memory, memory.body)],
        )
    return texts


def _below_header(text: str) -> str:
    data = text.encode()
    return data[front_matter.body_start(data) :].decode()


def _read(root: str, path: str) -> str | None:
    """A file's text. A link is followed only to Markdown in the checkout, as AGENTS.md often is."""
    real = os.path.realpath(os.path.join(root, path))
    if not (real.startswith(os.path.join(root, "")) and is_markdown(real)):
        raise MemarkError(
            "not-a-file",
            tr("{path} links to something other than Markdown in this repository.", path=path),
        )
    if (data := files.read(real)) is None:
        return None
    if len(data) > MAX_FILE_BYTES:
        raise MemarkError("oversized", f"{path}: {describe('oversized')}")
    # UTF-16 without a BOM decodes, but has NULs.
    if b"\0" in data or (text := data.decode(errors="replace")).encode() != data:
        raise MemarkError("not-utf8", f"{path}: {describe('not-utf8')}")
    return text


def _encoded(text: str | None) -> bytes | None:
    return None if text is None else text.encode()


def _warnings(agents: str, hosts: Sequence[RuleHost]) -> Iterator[str]:
    if len(agents.encode()) > LOADED_BYTES:
        yield tr(
            "AGENTS.md is larger than {limit} KiB, and Codex does not read the rest. Shorten it, or export path rules.",
            limit=LOADED_BYTES >> 10,
        )
    for host in map(registry.get, hosts):
        for other in map(registry.get, set(host.loads_rules_of).intersection(hosts)):
            yield tr(
                "{host} also loads the path rules of {other}, so it gets each rule twice. Export only those of {other}, unless another tool needs both.",
                host=host.name,
                other=other.name,
            )


@contextmanager
def _errors_naming(path: str) -> Iterator[None]:
    try:
        yield
    except MemarkError as error:
        raise MemarkError(error.code, f"{path}: {error.message}") from error
