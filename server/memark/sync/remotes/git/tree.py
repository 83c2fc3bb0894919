"""A state as the files of a Git repository, and edits to their Markdown as new versions.

`.memark/state/` is the authority. The Markdown is written from it for users to read and edit.
"""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator, Mapping

from attrs import evolve

from memark.library.lifecycle.old_versions import for_review
from memark.messages import MemarkError, tr
from memark.store.layout import Place, implied_home, path_of, place_of
from memark.sync.merge import fields, state
from memark.sync.merge.fields import folder_key, is_memory, memory_of, name_in
from memark.sync.merge.items import observe, revised
from memark.sync.merge.register import EMPTY
from memark.sync.merge.state import State, decode, encode
from memark.text import dates, front_matter, meta
from memark.text.ids import digest, folder_id
from memark.text.memory import Memory, split
from memark.text.parser import anchor_line, parse
from memark.text.types import Home

STATE_FOLDER = ".memark/state/"

_SMALLEST_PART = 64 * 1024
_LARGEST_PART = 512 * 1024


def shards(items: State) -> dict[str, bytes]:
    """The state in up to 257 files, so that a commit holds little more than what changed."""
    parts: dict[str, State] = defaultdict(dict)
    for key, line in items.items():
        parts[key[-2:] if is_memory(key) else "other"][key] = line
    return {f"{STATE_FOLDER}{name}.tsv": state.dump(part) for name, part in parts.items()}


def markdown(items: State) -> dict[str, bytes]:
    """The files of a library that holds this state."""
    folders = _folders(items)
    blocks: dict[Place, list[tuple[tuple[float, str], str]]] = defaultdict(list)
    for key in filter(is_memory, items):
        item = decode(items[key])
        if memory := memory_of(key, item, items):
            block = f"{anchor_line(key)}\n{memory.content}\n"
            blocks[_place(memory, folders)].append((fields.arrival_order(key, item), block))
    headers = dict(folders.values())
    for stem in headers.keys() - {place.stem for place in blocks if place.kind == "folder"}:
        blocks[Place("folder", None, stem)] = []
    return {
        path_of(place._replace(part=number)): "\n".join(
            [headers[place.stem], *part] if place.kind == "folder" else part
        ).encode()
        for place, ordered in blocks.items()
        for number, part in enumerate(_parts(sorted(ordered)), 1)
    }


def with_edits(
    items: State, edited: Mapping[str, bytes], written: Mapping[str, bytes], at: int, salt: str
) -> State:
    """The state with a user's edits to these files. Every device gets the same result.

    `written` has the files as Memark left them. A block without an anchor gets an id from `salt`, which
    names the last upload. A record that was deleted from a file goes to the trash.
    """
    result, seen = dict(items), set()
    for path, data in sorted(edited.items()):
        place = place_of(path)
        assert place is not None
        home = implied_home(place)
        if home and place.kind == "folder":
            home = home._replace(folder=_edit_folder(result, place, data, written.get(path), at))
        for memory in _memories(path, data, place, home, salt):
            if memory.id in seen:
                raise _conflict(path)
            seen.add(memory.id)
            for version in _reviewed(memory, items, at, salt):
                item = observe(version, decode(items.get(version.id)), items, {}, at, at)
                result[version.id] = encode(item)
    for path in (path for path, data in edited.items() if data.strip()):
        for key in parse(written.get(path, b"")).anchored.keys() - seen:
            gone = memory_of(key, item := decode(items.get(key)), items)
            if gone and gone.shelf != "trash":
                result[key] = encode(observe(_trashed(gone, at), item, items, {}, at, at))
    return result


def _reviewed(memory: Memory, items: State, at: int, salt: str) -> list[Memory]:
    """What to store for a record of an edited file. An old version that is back waits for review."""
    item = decode(items.get(memory.id))
    is_live = not (memory.shelf or memory.meta.shelved or (memory.home and memory.home.journal))
    if not (is_live and item.get("text", EMPTY).has_held(memory.text)):
        return [memory]
    current = memory_of(memory.id, item, items)
    if current and not current.shelf:
        enabled_again = memory.meta.enabled and not current.meta.enabled
        if not (enabled_again or meta.predates(memory.meta, current.meta)):
            return [memory]
    proposal_id = fields.copy_id(memory.id, salt)
    return list(filter(None, for_review(memory, current, at, proposal_id)))


def _place(memory: Memory, folders: Mapping[str, tuple[str, str]]) -> Place:
    home = memory.home or Home()
    if memory.shelf:
        return Place("shelf", None, memory.shelf)
    if home.journal and home.day:
        return Place(home.journal, home.project, home.day)
    if home.folder and home.folder in folders:
        return Place("folder", home.project, folders[home.folder][0])
    return Place("notes", home.project, "MEMORY")


def _folders(items: State) -> dict[str, tuple[str, str]]:
    """The file name and the front matter of each folder that exists."""
    found = {}
    for key in items:
        item = decode(items[key]) if key.startswith("folder:") else {}
        if name := item.get("name", EMPTY).value:
            words = re.findall(r"\w+", unicodedata.normalize("NFKC", name).casefold())
            header = {"id": name_in(key), "name": name, "order": item.get("order", EMPTY).value}
            stem = "-".join(filter(None, ("-".join(words)[:48], digest(key)[:8])))
            found[name_in(key)] = stem, front_matter.update(b"", header).decode()
    return found


def _parts(ordered: list[tuple[tuple[float, str], str]]) -> list[list[str]]:
    """Files end at certain ids, not at certain sizes, so one edit does not shift all that follow."""
    parts: list[list[str]] = [[]]
    size = 0
    for (_, key), block in ordered:
        if size >= _LARGEST_PART or (size >= _SMALLEST_PART and key[-2:] < "04"):
            parts.append([])
            size = 0
        parts[-1].append(block)
        size += len(block)
    return parts


def _edit_folder(result: State, place: Place, data: bytes, written: bytes | None, at: int) -> str:
    header, before = front_matter.read(data), front_matter.read(written or b"")
    folder = str(header.get("id") or before.get("id") or folder_id(place.stem))
    item = decode(result.get(folder_key(folder)))
    changes: dict[str, object] = {}
    if not item.get("name", EMPTY).value or header.get("name") not in (None, before.get("name")):
        changes["name"] = str(header.get("name") or place.stem)
    if type(order := header.get("order")) is int and abs(order) < 1e15:
        changes["order"] = order
    result[folder_key(folder)] = encode(revised(item, {}, changes, at))
    return folder


def _memories(
    path: str, data: bytes, place: Place, home: Home | None, salt: str
) -> Iterator[Memory]:
    document = parse(data, single=place.kind == "reflection")
    if document.problems:
        raise _conflict(f"{path}:{document.problems[0].line}")
    for number, record in enumerate(document.records):
        content = document.content(record)
        line, text = split(content) if record.id else ("", content)
        try:
            flags, stored_home = meta.read_line(line)
        except MemarkError:
            raise _conflict(f"{path}:{record.line_start}") from None
        own_home = (stored_home or home) if place.shelf else home
        if not text or (own_home is None and record.id):
            raise _conflict(f"{path}:{record.line_start}")
        key = record.id or "mem_" + digest(f"{salt} {path} {number} {text}")[:32]
        yield Memory(key, text, flags, own_home or Home(), place.shelf)


def _trashed(memory: Memory, at: int) -> Memory:
    extra = {**memory.meta.extra, **({"shelvedFrom": memory.shelf} if memory.shelf else {})}
    flags = evolve(memory.meta, shelved=dates.timestamp(at), extra=extra)
    return evolve(memory, shelf="trash", meta=flags)


def _conflict(path: str) -> MemarkError:
    return MemarkError(
        "damaged-remote",
        tr(
            "{path} was edited in the repository, and has a broken or repeated anchor or meta line. Fix it there, then sync again.",
            path=path[:200],
        ),
    )
