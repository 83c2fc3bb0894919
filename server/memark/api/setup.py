"""Getting started in one step: connecting the installed hosts, and importing what the user has."""

import os

from attrs import frozen

from memark.connect import connect
from memark.connect.connect import Connection
from memark.connect.installation import is_present
from memark.hosts import registry
from memark.hosts.base import Host
from memark.hosts.instructions import is_within
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.team import status as team_status
from memark.transfer import discovery, importer
from memark.transfer.discovery import FoundSource


@frozen
class SetupImport:
    path: str
    count: int
    """How many memories and revisions go to the inbox."""


@frozen
class LeftAlone:
    """A host or a file that setup does not touch."""

    name: str
    reason: str


@frozen
class Setup:
    applied: bool
    changed: bool
    """False if everything was set up already."""
    connection: Connection
    imports: list[SetupImport]
    left_alone: list[LeftAlone]
    untrusted_team: bool
    """Whether this clone has team memory that waits for `team.trust`, which setup never calls."""


def setup(library: Library, apply: bool = False) -> Setup:
    """Connect the installed hosts, and bring the memory files that are found to the inbox.

    Repository files that a connected host loads by itself are left alone. It is safe to repeat.
    """
    left_alone: list[LeftAlone] = []
    connection = _connect_each(library, left_alone, apply=apply)
    hosts = list(map(registry.get, connection.hosts))
    project = library.project()
    imports = []
    for source in discovery.discover(library).sources:
        if reason := _reason_to_leave(source, hosts, project.root if project else None):
            left_alone.append(LeftAlone(source.path, reason))
        elif source.new and not apply:
            imports.append(SetupImport(source.path, source.new))
        elif source.new:
            done = importer.import_memories(library, source.path, into="inbox", apply=True)
            imports.append(SetupImport(source.path, done.added + done.revised))
    team = team_status.status(library)
    changed = bool(connection.changes or connection.load or imports)
    return Setup(
        apply, changed, connection, imports, left_alone, team.has_folder and not team.trusted
    )


def _connect_each(library: Library, left_alone: list[LeftAlone], *, apply: bool) -> Connection:
    """Hosts are connected one at a time, so that one broken config does not stop the others."""
    results = []
    for host in filter(is_present, registry.all_hosts()):
        try:
            results.append(connect.connect(library, host.id, apply=apply))
        except (MemarkError, OSError) as error:
            left_alone.append(LeftAlone(host.name, str(error)))
    return Connection(
        apply,
        [host for result in results for host in result.hosts],
        [change for result in results for change in result.changes],
        next((result.load for result in results if result.load), None),
        [note for result in results for note in result.notes],
    )


def _reason_to_leave(source: FoundSource, hosts: list[Host], root: str | None) -> str | None:
    is_users_own = any(is_within(source.path, host.home()) for host in registry.all_hosts())
    if source.problem or is_users_own or not (root and is_within(source.path, root)):
        return source.problem
    names = [host.name for host in hosts if _loads(host, source.path, root)]
    if not names:
        return None
    return tr(
        "It is already loaded by {hosts}, so importing it would only make a copy.",
        hosts=", ".join(names),
    )


def _loads(host: Host, path: str, root: str) -> bool:
    """Whether the host loads a project's file or folder, at least when it works beside it."""
    own_files = host.limits(os.path.dirname(path), root).own_files
    if path in own_files or any(is_within(own, path) for own in own_files):
        return True
    rules = getattr(host, "path_rules", None)
    return rules is not None and path == os.path.normpath(os.path.join(root, rules[0]))
