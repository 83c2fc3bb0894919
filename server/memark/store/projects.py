"""Which project a folder belongs to. This runs in the hook, so it reads `.git` and runs no git."""

import binascii
import contextlib
import os
import re
from typing import Any, NamedTuple

from memark.store.json_file import read_json, write_json
from memark.store.layout import PROJECT_FILE, Layout
from memark.text import front_matter

_SAYS_LOCAL = rb"(?im)^[^\w\n]*local[-_ ]?only\W?[ \t]*[:=](?![ \t]*(?:false|no)\b)"


class Project(NamedTuple):
    key: str
    name: str
    root: str | None = None
    """Where it is checked out on this machine, if that is known."""
    local_only: bool = False


def project_at(layout: Layout, folder: str | None) -> Project | None:
    """The project that a folder is in. The home folder and a drive's root are not projects."""
    if not folder or not os.path.isdir(folder):
        return None
    folder = os.path.realpath(folder)
    library = os.path.realpath(layout.root)
    if (folder + os.sep).startswith(library + os.sep):
        parts = os.path.relpath(folder, library).split(os.sep)
        return (
            describe(layout, follow_links(layout, parts[1]))
            if parts[1:] and parts[0] == "workspaces"
            else None
        )
    root, git = _repository(folder)
    if root in (os.path.realpath(os.path.expanduser("~")), os.path.dirname(root)):
        if root == folder:
            return None
        root, git = folder, None  # a dotfiles repository must not claim every subfolder
    main = os.path.dirname(git) if git and os.path.basename(git) == ".git" else root
    remote = _origin(git) if git else None
    name = (remote or main).replace("\\", "/").rpartition("/")[2]
    seen = {"remote": remote, "clone": _fingerprint(git)}
    known = _checkouts(layout)
    candidates = [*_earlier_keys(known, main, seen), *(_dsh_key(path) for path in (main, folder))]
    key = next(
        (candidate for candidate in candidates if _exists(layout, candidate)),
        _key(name, remote or main),
    )
    if known.get(main) != {**seen, "key": key} and os.path.isdir(layout.state):
        with contextlib.suppress(OSError):  # the next call tries again
            write_json(_registry(layout), {**known, main: {**seen, "key": key}})
    return describe(layout, follow_links(layout, key), name)._replace(root=root)


def describe(layout: Layout, key: str, name: str | None = None) -> Project:
    """What the library knows of a project: its `project.md`, and where it was last seen."""
    facts = project_facts(layout, key)
    root = None if name else _last_seen(layout, key)
    shown = facts.get("name") or name or (os.path.basename(root) if root else key)
    # Any value but an explicit false means local only, so that a typo cannot upload a project.
    return Project(key, str(shown), root, facts.get("localOnly", False) is not False)


def repository_root(folder: str) -> str | None:
    root, git = _repository(folder)
    return root if git else None


def project_file(key: str) -> str:
    return f"workspaces/{key}/{PROJECT_FILE}"


def project_facts(layout: Layout, key: str) -> dict[str, object]:
    try:
        with open(layout.absolute(project_file(key)), "rb") as file:
            data = file.read(65536)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except OSError as error:  # it may be what keeps the project from being uploaded
        layout.report_unreadable(project_file(key), error)
        return {"localOnly": True}
    facts = front_matter.read(data)
    # Another spelling, a broken fence or UTF-16 must not upload a project.
    if "localOnly" not in facts and re.search(_SAYS_LOCAL, data.replace(b"\0", b"")):
        facts["localOnly"] = True
    return facts


def follow_links(layout: Layout, key: str) -> str:
    """The key that this one has been linked to, or else itself."""
    passed = {key}
    while isinstance(target := project_facts(layout, key).get("linkedTo"), str):
        if target in passed or not _exists(layout, target):
            break
        passed.add(key := target)
    return key


def normalise_remote(url: str) -> str:
    """`host/path`, the same for ssh and https, without credentials, port or `.git`."""
    match = re.fullmatch(r"[\w+.-]+://(?:[^/]*@)?([^/:]*)(?::\d*)?/(.*)", url) or re.fullmatch(
        r"(?:[^/]*@)?([^/:]{2,}):(.*)", url
    )
    location = (
        f"{match[1]}/{match[2].lstrip('/')}".lower()
        if match and match[1]
        else url.removeprefix("file://")
    )
    return location.rstrip("/").removesuffix(".git").rstrip("/")


def _last_seen(layout: Layout, key: str) -> str | None:
    known = _checkouts(layout)
    roots = (root for root in known if follow_links(layout, known[root]["key"]) == key)
    return next(filter(os.path.isdir, roots), None)


def _key(name: str, identity: str) -> str:
    slug = re.sub(r"[^\w]+", "-", name.lower()).strip("-")[:40] or "project"
    return f"{slug}-{binascii.crc32(os.fsencode(identity)):08x}"


def _dsh_key(path: str) -> str:
    return "--" + re.sub(r'[\\/:*?"<>|]', "-", path) + "--"


def _earlier_keys(known: dict[str, Any], root: str, seen: dict[str, str | None]) -> list[str]:
    """The keys recorded for this clone, for this folder before `git init`, or for this remote."""
    keys = [
        entry["key"]
        for entry in known.values()
        if seen["clone"] and entry["clone"] == seen["clone"]
    ]
    if root in known and (known[root]["clone"] is None or known[root]["remote"] == seen["remote"]):
        keys.append(known[root]["key"])
    return keys + [
        entry["key"]
        for entry in known.values()
        if seen["remote"] and entry["remote"] == seen["remote"]
    ]


def _exists(layout: Layout, key: str) -> bool:
    return (
        key == os.path.basename(key)
        and not key.startswith(".")
        and bool(key)
        and os.path.isdir(os.path.join(layout.root, "workspaces", key))
    )


def _registry(layout: Layout) -> str:
    return os.path.join(layout.state, "checkouts.json")


def _checkouts(layout: Layout) -> dict[str, Any]:
    try:
        stored = read_json(_registry(layout))
    except (ValueError, OSError):
        return {}
    return {
        root: entry
        for root, entry in stored.items()
        if isinstance(entry, dict)
        and entry.keys() >= {"remote", "clone"}
        and isinstance(entry.get("key"), str)
    }


def _repository(folder: str) -> tuple[str, str | None]:
    """The top of the working tree and the Git folder that all its worktrees share."""
    root = folder
    while not os.path.exists(git := os.path.join(root, ".git")):
        if root == os.path.dirname(root):
            return folder, None
        root = os.path.dirname(root)
    if os.path.isfile(git):
        git = os.path.join(root, _text(git).removeprefix("gitdir:").strip())
    return root, os.path.realpath(os.path.join(git, _text(os.path.join(git, "commondir")).strip()))


def _origin(git: str) -> str | None:
    section = re.search(
        r'^\s*\[remote "origin"\]([^\0]*?)(?=^\s*\[|\Z)', _text(os.path.join(git, "config")), re.M
    )
    url = section and re.search(r"^\s*url\s*=\s*(.+)", section[1], re.M | re.I)
    return normalise_remote(url[1].strip().strip('"')) if url else None


def _fingerprint(git: str | None) -> str | None:
    """A clone's identity. It survives a move or a new remote, and differs for a new clone."""
    if git is None:
        return None
    try:
        info = os.stat(os.path.join(git, "description"))
    except OSError:
        return ""
    return f"{info.st_ino}:{info.st_mtime_ns}"


def _text(path: str) -> str:
    try:
        with open(path, encoding="utf-8", errors="replace") as file:
            return file.read(1 << 20)
    except OSError:
        return ""
