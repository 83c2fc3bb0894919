"""Connecting a host to Memark, and disconnecting it."""

from typing import Literal

from attrs import evolve, frozen

from memark.connect.catalogue import chosen
from memark.connect.config_file import ConfigFile
from memark.connect.entries import Wiring
from memark.hosts.caps import Host
from memark.library.library import Library
from memark.messages import tr
from memark.store import files, settings
from memark.store.lock import locked
from memark.text.diff import unified
from memark.text.safety.redaction import masked

Load = Literal["all", "none", "ask"]


@frozen
class ConfigChange:
    host: Host
    path: str
    diff: str
    backup: str | None = None
    """Once applied, the copy of the file as it was."""


@frozen
class Connection:
    applied: bool
    hosts: list[Host]
    changes: list[ConfigChange]
    """Empty when the config already is as it should be."""
    load: Load | None
    """What new sessions are set to load, if that changes."""
    notes: list[str]
    """What is left for the person to do or know."""


def connect(
    library: Library, host: Host | None = None, load: Load | None = None, apply: bool = False
) -> Connection:
    """Add Memark's hooks and MCP server to a host, or to all that are installed. `load` is what
    new sessions load; unless that has been chosen before, it is all memories."""
    wirings = [Wiring(setup) for setup in chosen(host)]
    for wiring in wirings:
        wiring.connect()
    saved = settings.saved(library.layout).get("sessionDefault")
    load = load or (None if saved else "all")
    notes = [note for wiring in wirings for note in _next_steps(wiring)]
    result = _carry_out(library, wirings, apply=apply)
    if apply and load:
        settings.save(library.layout, {"sessionDefault": load})
    return evolve(result, load=None if load == saved else load, notes=notes)


def disconnect(library: Library, host: Host | None = None, apply: bool = False) -> Connection:
    """Take Memark's hooks and MCP server out of a host's config, or out of all. Memories stay."""
    wirings = [Wiring(setup) for setup in chosen(host)]
    for wiring in wirings:
        wiring.disconnect()
    notes = [_extension_note() for wiring in wirings if wiring.setup.has_extension]
    return evolve(_carry_out(library, wirings, apply=apply), notes=notes)


def _carry_out(library: Library, wirings: list[Wiring], *, apply: bool) -> Connection:
    changed = [
        (wiring.setup.id, file)
        for wiring in wirings
        for file in wiring.files.values()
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
    return Connection(apply, [wiring.setup.id for wiring in wirings], changes, None, [])


def _diff(file: ConfigFile) -> str:
    """The lines around a change often hold another server's key, so secrets are masked."""
    before, after = ((data or b"").decode() for data in (file.before, file.after))
    return masked(unified(before, after, file.path))


def _next_steps(wiring: Wiring) -> list[str]:
    setup, notes = wiring.setup, wiring.switched_off()
    if not setup.installed:
        notes.append(tr("{host} was not found on this machine.", host=setup.name))
    if setup.has_extension:
        notes.append(_extension_note())
    if any(file.after != file.before for file in wiring.files.values()):
        notes.append(tr("Restart {host} to load it.", host=setup.name))
        if setup.id == "codex":
            notes.append(tr("Codex runs a new hook only once you trust it. Type /hooks in Codex."))
    return notes


def _extension_note() -> str:
    return tr("In VS Code, the tools come from the Memark extension for as long as it is enabled.")
