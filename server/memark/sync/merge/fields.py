"""Converting memories, folders and projects to the fields that are merged one by one, and back."""

import re
from collections.abc import Container, Mapping
from typing import Any
from urllib.parse import quote, unquote

from memark.messages import MemarkError, tr
from memark.sync.merge.register import EMPTY, Version, fingerprint, newest
from memark.sync.merge.state import Item, damaged, decode, encode
from memark.text import meta
from memark.text.ids import MEMORY_ID, digest
from memark.text.memory import Memory, escape_reserved
from memark.text.types import Shelf

Values = Mapping[str, Any]
"""Fields by name. A field at its default is left out."""

LOCAL_KEYS = ("origin", "originKey", "originDigest", "originPaths")
"""These keys name a file on this machine, so they are not synced."""

_LISTS = ("tags", "dismissed", "notSameTopic", "sourceMemoryIds")
_WITH_SHELF = ("purgeAfter", "shelvedFrom")
_MEMBER = re.compile(rf"({'|'.join(_LISTS)})/(.*)", re.S)


def is_memory(key: str) -> bool:
    return key.startswith("mem_")


def folder_key(folder: str) -> str:
    return "folder:" + quote(folder, safe="")


def project_key(project: str) -> str:
    return "project:" + quote(project, safe="")


def name_in(key: str) -> str:
    """The folder's id or the project's key that an item's key stands for."""
    return unquote(key.partition(":")[2])


def values_of(memory: Memory) -> dict[str, Any]:
    """A memory's fields. `folderName` is left out, because it only follows the folder."""
    flags = meta.to_json(memory.meta, memory.home)
    for key in LOCAL_KEYS:
        flags.pop(key, None)
    home = flags.pop("home", {})
    home.pop("folderName", None)
    values: dict[str, Any] = {"text": memory.text, "home": home or None}
    shelf = {key: flags.pop(key) for key in _WITH_SHELF if key in flags}
    if memory.shelf == "trash":
        values["trash"] = {**shelf, "text": fingerprint(memory.text)}
    elif memory.shelf:
        values["shelf"] = {**shelf, "name": memory.shelf}
    else:
        flags.pop("shelved", None)
    for key in _LISTS:
        members = list(dict.fromkeys(flags.pop(key, ())))
        values |= {f"{key}/{member}": True for member in members}
        values[key] = members if len(members) > 1 else None
    values |= {f"meta.{key}": value for key, value in flags.items()}
    return {name: value for name, value in values.items() if value is not None}


def memory_of(key: str, item: Item, keys: Container[str]) -> Memory | None:
    """An item as a memory, or None once it is purged. `keys` are the keys of the item's state."""
    if (text := winner(key, item, keys)) is None:
        return None
    flags: dict[str, Any] = {}
    for name, field in item.items():
        if name.startswith("meta."):
            if (value := field.value) is not None and name[5:] not in LOCAL_KEYS:
                flags[name[5:]] = value
        elif "/" in name and (member := _MEMBER.fullmatch(name)) and field.value:
            flags.setdefault(member[1], []).append(member[2])
    for name in flags.keys() & _LISTS:
        order = {value: at for at, value in enumerate(item.get(name, EMPTY).value or ())}
        flags[name].sort(key=lambda value: (order.get(value, len(order)), value))
    shelf, details = _shelf(item, text)
    flags |= {name: details[name] for name in _WITH_SHELF if name in details}
    flags["home"] = dict(item.get("home", EMPTY).value or {})
    if shelf is None:
        flags.pop("shelved", None)
    elif flags["home"].get("folder"):
        flags["home"]["folderName"] = item.get("folderName", EMPTY).value
    read, home = meta.from_json(flags)
    return Memory(key, text.value, read, home, shelf)


def winner(key: str, item: Item, keys: Container[str]) -> Version | None:
    """The text that counts. An edit beats a purge, and a text that has a conflict copy has lost."""
    texts = [head for head in contenders(key, item, keys) if head.value is not None]
    return newest(texts) if texts else None


def contenders(key: str, item: Item, keys: Container[str]) -> tuple[Version, ...]:
    heads = item.get("text", EMPTY).heads
    if len(heads) < 2:
        return heads
    kept = [head.value for head in heads if copy_id(key, head.id) in keys]
    return tuple(head for head in heads if head.value not in kept) or heads


def copy_id(key: str, version_id: str) -> str:
    """The id under which the version that lost a conflict is kept, the same on every device."""
    return "mem_" + digest(f"{key} {version_id}")[:32]


def arrival_order(key: str, item: Item) -> tuple[float, str]:
    order = item.get("order", EMPTY).value
    return order if isinstance(order, int | float) else 0, key


def checked(key: str, line: str) -> Item:
    """Decode an item from a remote, refusing one that could not be written to a library."""
    try:
        item = decode(line)
        if not all(map(_is_valid, item.values())):
            raise ValueError(key)
        if "\\u" in line:
            encode(item).encode()  # half of a surrogate pair could never be saved
        if is_memory(key):
            _check_memory(key, item)
        elif key.startswith(("folder:", "project:")):
            _check_place(key, item)
    except (ValueError, TypeError, AttributeError, KeyError, RecursionError):
        raise damaged(key) from None
    except MemarkError as error:
        raise (damaged(key) if error.code == "broken-meta" else error) from None
    return item


def outside(path: str) -> MemarkError:
    return MemarkError(
        "unsafe-remote",
        tr(
            "The remote names {path}, which points outside the library, so nothing was synced.",
            path=repr(path[:200]),
        ),
    )


def _shelf(item: Item, text: Version) -> tuple[Shelf | None, Values]:
    """Trashing applies to the text that the user saw, so a concurrent edit or restore undoes it."""
    heads = item.get("trash", EMPTY).heads
    if heads and all(head.value for head in heads):
        meant = [head for head in heads if text.id.startswith(head.value["text"])]
        if meant:
            return "trash", newest(meant).value
    shelf = item.get("shelf", EMPTY).value or {}
    return shelf.get("name"), shelf


def _is_valid(field: Any) -> bool:
    return all(isinstance(version_id, str) for version_id in field.past) and all(
        type(at) is int and 0 <= at < 1 << 34 and version_id.startswith(fingerprint(value))
        for version_id, at, value in field.heads
    )


def _check_memory(key: str, item: Item) -> None:
    """Any head can become the winner later, so all of them are checked."""
    if not (MEMORY_ID.fullmatch(key) and item["text"].heads):
        raise ValueError(key)
    for name, field in item.items():
        for value in (head.value for head in field.filled):
            if not _fits(name, value):
                raise ValueError(name)


def _fits(name: str, value: Any) -> bool:
    if name == "text":
        return bool(value.strip()) and "\0" not in value and escape_reserved(value) == value
    if name == "home":
        _check_project(value.get("project"))
        return meta.from_json({"home": value})[1] is not None
    if name in ("shelf", "trash"):
        meta.from_json({key: value.get(key) for key in _WITH_SHELF})
        if name == "trash":
            return isinstance(value["text"], str)
        return value["name"] in ("inbox", "archive")
    if name in _LISTS or name.startswith("meta."):
        meta.from_json({name.removeprefix("meta."): value})
    expected = {"folderName": str, "order": int, "occurrence": int}.get(name, object)
    return isinstance(value, expected)


def _check_place(key: str, item: Item) -> None:
    if not name_in(key):
        raise ValueError(key)
    if key.startswith("project:"):
        _check_project(name_in(key))
    for name, field in item.items():
        for value in (head.value for head in field.filled):
            if name == "linkedTo":
                _check_project(value)
            elif (name == "name" and not (isinstance(value, str) and value)) or (
                name == "order" and not abs(value) < 1e15
            ):
                raise ValueError(name)


def _check_project(key: str | None) -> None:
    if key is not None and not meta.PROJECT_KEY.fullmatch(key):
        raise outside(key)
