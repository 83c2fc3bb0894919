"""The password for a remote: from a variable, the system keyring, or a file only its owner reads."""

import contextlib
import os
from typing import Literal
from urllib.parse import urlsplit

from memark.store.environment import variable
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.sync.remotes.address import Address

Source = Literal["variable", "keyring", "file"]

_SERVICE = "memark"


def password_for(layout: Layout, address: Address) -> str | None:
    if named := variable("SYNC_PASSWORD"):
        return named[1]
    note = _note(layout, address)
    if not note.get("keyring"):
        return str(note.get("password") or "") or None
    import keyring

    try:
        return keyring.get_password(_SERVICE, _account(address))
    except keyring.errors.KeyringError:
        return None


def source_of(layout: Layout, address: Address) -> Source | None:
    """Where the password is. The keyring is not opened, since that may ask the person."""
    if address.is_http and variable("SYNC_PASSWORD"):
        return "variable"
    note = _note(layout, address)
    return "keyring" if note.get("keyring") else "file" if note.get("password") else None


def is_stored(layout: Layout, address: Address) -> bool:
    return bool(_note(layout, address))


def store(layout: Layout, address: Address, password: str) -> None:
    import keyring

    note: dict[str, object] = {"account": _account(address)}
    try:
        keyring.set_password(_SERVICE, _account(address), password)
        note["keyring"] = True
    except keyring.errors.KeyringError:
        note["password"] = password
    write_json(_path(layout), note, durable=True)


def forget(layout: Layout) -> None:
    note = _read(layout)
    if note.get("keyring"):
        import keyring

        with contextlib.suppress(keyring.errors.KeyringError):
            keyring.delete_password(_SERVICE, str(note.get("account")))
    with contextlib.suppress(FileNotFoundError):
        os.unlink(_path(layout))


def _note(layout: Layout, address: Address) -> dict[str, object]:
    """A password goes only to the server and the user that it was given for."""
    note = _read(layout)
    return note if address.is_http and note.get("account") == _account(address) else {}


def _read(layout: Layout) -> dict[str, object]:
    try:
        return read_json(_path(layout))
    except ValueError:
        return {}


def _account(address: Address) -> str:
    parts = urlsplit(address.url)
    return f"{parts.scheme}://{address.user}@{parts.netloc.lower()}"


def _path(layout: Layout) -> str:
    return os.path.join(layout.state, "sync", "credentials.json")
