"""Connecting a host to Memark, and disconnecting it."""

from typing import Literal

from attrs import evolve, frozen

from memark.connect.config_file import HostFile
from memark.connect.installation import Installation, is_present
from memark.hosts import registry
from memark.hosts.registry import HostId
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import files, settings
from memark.store.writing.lock import locked
from memark.text.diff import unified
from memark.text.safety.redaction import masked

Load = Literal["all", "none", "ask"]


@frozen
class ConfigChange:
    host: HostId
    path: str
    diff: str
    backup: str | None = None
    """The path of the file's backup, once the change has been applied."""


@frozen
class Connection:
    applied: bool
    hosts: list[HostId]
    changes: list[ConfigChange]
    """Empty when the config needs no change."""
    load: Load | None
    """What new sessions will load, if that changes."""
    notes: list[str]
    """What the user still has to do, or should know."""


def connect(
    library: Library, host: HostId | None = None, load: Load | None = None, apply: bool = False
) -> Connection:
    """Add Memark's hooks and MCP server to one host, or to all installed hosts. `load` sets what
    new sessions load, which is all memories unless the user has chosen before."""
    installations = _installations(host)
    for installation in installations:
        installation.connect()
    saved = settings.saved(library.layout).get("sessionDefault")
    load = load or (None if saved else "all")
    notes = [note for installation in installations for note in _next_steps(installation)]
    result = _finish(library, installations, apply=apply)
    if apply and load:
        settings.save(library.layout, {"sessionDefault": load})
    return evolve(result, load=None if load == saved else load, notes=notes)


def disconnect(library: Library, host: HostId | None = None, apply: bool = False) -> Connection:
    """Remove Memark's hooks and MCP server from one host, or from all. Memories are kept."""
    installations = _installations(host)
    for installation in installations:
        installation.disconnect()
    notes = [note for item in installations if (note := item.host.extension_note())]
    return evolve(_finish(library, installations, apply=apply), notes=notes)


def _installations(host_id: HostId | None) -> list[Installation]:
    hosts = [registry.get(host_id)] if host_id else list(filter(is_present, registry.all_hosts()))
    if not hosts:
        raise MemarkError(
            "no-host",
            tr(
                "No agent was found on this machine. Name one of: {hosts}.",
                hosts=", ".join(registry.HOST_IDS),
            ),
        )
    return [Installation(host) for host in hosts]


def _finish(library: Library, installations: list[Installation], *, apply: bool) -> Connection:
    """Describe the changes that were made in memory, and write them if `apply` is set."""
    changed = [
        (installation.host.id, file)
        for installation in installations
        for file in installation.files
        if file.after != file.before
    ]
    for _, file in changed:
        files.require_writable(file.path)
    backups = {}
    if apply and changed:
        with locked(library.layout):
            backups = {file.path: file.write() for _, file in changed}
    changes = [
        ConfigChange(host, file.path, _diff(file), backups.get(file.path)) for host, file in changed
    ]
    hosts = [installation.host.id for installation in installations]
    return Connection(apply, hosts, changes, None, [])


def _diff(file: HostFile) -> str:
    """Secrets are masked, because the lines around a change often hold another server's key."""
    before, after = ((data or b"").decode(errors="replace") for data in (file.before, file.after))
    return masked(unified(before, after, file.path))


def _next_steps(installation: Installation) -> list[str]:
    host = installation.host
    notes: list[str | None] = [*installation.blocking_settings()]
    if not is_present(host):
        notes.append(tr("{host} was not found on this machine.", host=host.name))
    notes.append(host.extension_note())
    if any(file.after != file.before for file in installation.files):
        notes += [tr("Restart {host} to load Memark.", host=host.name), host.approval_note()]
    return list(filter(None, notes))
