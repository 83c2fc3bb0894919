"""The password for a remote: from a variable, the system keyring, or a file only its owner reads.

A password belongs to one account, which is a user on a server, and is sent to no other. The
passwords of earlier accounts stay until a sync succeeds, so a mistyped name or address loses none.
"""

import contextlib
import os
from typing import Any, Literal
from urllib.parse import urlsplit

from memark.store.environment import variable
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.sync.remotes.address import Address

Source = Literal["variable", "keyring", "file"]

_SERVICE = "memark"

_Entry = dict[str, Any]
"""An `account`, and either its `password` or `keyring: true`."""


def password_for(layout: Layout, address: Address) -> str | None:
    if named := variable("SYNC_PASSWORD"):
        return named[1]
    entry = _entry(layout, address)
    if not entry.get("keyring"):
        return str(entry.get("password") or "") or None
    import keyring

    try:
        return keyring.get_password(_SERVICE, _account(address))
    except keyring.errors.KeyringError:
        return None


def source_of(layout: Layout, address: Address) -> Source | None:
    """Where the password is. The keyring is not opened, since that may prompt the user."""
    if address.is_http and variable("SYNC_PASSWORD"):
        return "variable"
    entry = _entry(layout, address)
    return "keyring" if entry.get("keyring") else "file" if entry.get("password") else None


def store(layout: Layout, address: Address, password: str) -> None:
    import keyring

    entry: _Entry = {"account": _account(address)}
    try:
        keyring.set_password(_SERVICE, _account(address), password)
        entry["keyring"] = True
    except keyring.errors.KeyringError:
        entry["password"] = password
    others = [old for old in _read(layout) if old["account"] != entry["account"]]
    _write(layout, [entry, *others])


def forget_others(layout: Layout, address: Address) -> None:
    """Delete every stored password but the one for this address."""
    kept = _entry(layout, address)
    if not (others := [entry for entry in _read(layout) if entry != kept]):
        return
    for entry in others:
        if entry.get("keyring"):
            import keyring

            with contextlib.suppress(keyring.errors.KeyringError):
                keyring.delete_password(_SERVICE, str(entry["account"]))
    _write(layout, [kept] if kept else [])


def _entry(layout: Layout, address: Address) -> _Entry:
    entries = _read(layout) if address.is_http else []
    return next((entry for entry in entries if entry["account"] == _account(address)), {})


def _read(layout: Layout) -> list[_Entry]:
    """The file is the latest entry, with the others under its key `earlier`."""
    try:
        latest = read_json(_path(layout))
        entries = [latest, *latest.pop("earlier", ())]
    except (ValueError, TypeError):
        return []
    return [entry for entry in entries if isinstance(entry, dict) and "account" in entry]


def _write(layout: Layout, entries: list[_Entry]) -> None:
    if entries:
        write_json(_path(layout), {**entries[0], "earlier": entries[1:]}, durable=True)
    else:
        os.unlink(_path(layout))


def _account(address: Address) -> str:
    parts = urlsplit(address.url)
    return f"{parts.scheme}://{address.user}@{parts.netloc.lower()}"


def _path(layout: Layout) -> str:
    return os.path.join(layout.state, "sync", "credentials.json")
