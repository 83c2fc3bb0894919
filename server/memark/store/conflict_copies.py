"""Recognising the copy that a file-sync service makes when two devices have changed one file.

Most services mark a copy with words that no user would choose. iCloud, Google Drive and OneDrive
only add a number or a device's name, and file managers add "copy". "Sprint 2.md" may be a folder of
its own, so such a file in `folders/` is a copy only if it shares content with "Sprint.md".
"""

import re

from memark.store.layout import Layout, Place, is_project_file, place_of

_CONFLICT = "conflict|konflikt|conflit|конфликт|冲突|衝突|競合|충돌"
_WORDS = r"(?:[^()]|\(\d+\))*"
"""What stands in the brackets. A device's name or the date can have a number in brackets too."""
_CERTAIN = (
    # Dropbox, Nextcloud, Seafile and Obsidian, in any language
    rf" ?[(\[（](?={_WORDS}(?:\d{{4}}|copy|(?:case|sync) conflict|副本)|conflict\]){_WORDS}(?:{_CONFLICT}){_WORDS}[)\]）]",
    r"\.sync-conflict-.*",  # Syncthing
    r"_conflict-\d{8}-\d{6}",  # ownCloud
    r"_[^_]+_\w{3}-\d+-\d+-\d{4}_\w*conflict(?:_\d+)?",  # Synology Drive
    r"\.conflict\d*",  # Resilio Sync and rclone
    r" [(\[]conflicted(?: \d+)?[)\]]",  # pCloud
    r"-冲突-.*\d{4}.*",  # Jianguoyun
    r"(?-i:_(?:BACKUP|BASE|LOCAL|REMOTE)_\d+)",  # git mergetool
)
_COPY = "(?:another )?copy|kopi[ae]|c[oó]pi[ae]|копия|副本|拷贝|のコピー|コピー|복사본"
_NUMBER_OR_DEVICE = (
    rf" \d{{1,2}}| ?\(\d{{1,2}}\)| (?:- )?(?:{_COPY})| \((?:{_COPY})\)"
    r"|(?-i:-(?:DESKTOP|LAPTOP)-\w+(?:-\d+)?|-[^/]*?(?:MacBook|iMac).*|-[A-Z\d-]*PC\d*)"
)
_ANY_DEVICE = r"(?-i:-[A-Z].*)"


def originals_by_name(path: str) -> list[str]:
    """The library files that this one may be a copy of, judging by its name alone."""
    return _without(path, *_CERTAIN)[:1] or _uncertain_originals(path)


def original_of(layout: Layout, path: str, data: bytes) -> str | None:
    """The library file that this one is a copy of, or None if it is not a copy."""
    if certain := _without(path, *_CERTAIN):
        return certain[0]
    for original in _uncertain_originals(path):
        # Outside `folders/`, a file with such a name would hold no memories of its own.
        if place_of(path) is None or _shares_content(layout, original, data):
            return original
    return None


def place_of_copy(path: str) -> Place | None:
    """The place of the file that this one may be a copy of. A project's own file has none."""
    original = next(iter(originals_by_name(path)), "")
    if is_project_file(original):
        return Place("copy", original.split("/")[1], "project")
    return place_of(original)


def _uncertain_originals(path: str) -> list[str]:
    """There can be several: "Team-Notes-Laptop.md" may come from "Team.md" or "Team-Notes.md"."""
    return _without(path, _NUMBER_OR_DEVICE, *([_ANY_DEVICE] if place_of(path) else []))


def _without(path: str, *suffixes: str) -> list[str]:
    """The paths without one of these suffixes that name a memory file or a project's."""
    folder, slash, name = path.rpartition("/")
    if name[:-3].isalnum():  # the hook sees each project.md, and compiles no pattern for it
        return []
    pattern = rf"(?is)(?<=.)(?=(?:{'|'.join(suffixes)})(?: \d+| ?\(\d+\))?\.md$)"
    stems = (name[: suffix.start()] for suffix in re.finditer(pattern, name))
    paths = (f"{folder}{slash}{stem}{name[-3:]}" for stem in stems)
    return [original for original in paths if place_of(original) or is_project_file(original)]


def _shares_content(layout: Layout, original: str, data: bytes) -> bool:
    from memark.store import files
    from memark.text import front_matter
    from memark.text.parser import parse

    try:
        their_data = files.read(layout.absolute(original))
    except OSError:
        return False
    if not their_data:
        return False
    ours, theirs = parse(data), parse(their_data)
    folder_ids = [front_matter.read(document.data).get("id") for document in (ours, theirs)]
    if all(folder_ids):
        return folder_ids[0] == folder_ids[1]
    blocks = set(map(ours.content, ours.legacy))
    shared_blocks = blocks & set(map(theirs.content, theirs.legacy))
    shares_most = bool(blocks) and 2 * len(shared_blocks) >= len(blocks)
    return shares_most or not ours.anchored.keys().isdisjoint(theirs.anchored)
