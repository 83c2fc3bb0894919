"""Which project a folder belongs to, and what the library knows of a project."""

import binascii
import os
import re
from collections.abc import Iterator

from memark.store import local_only
from memark.store.checkouts import Checkout, Registry, checkout_of, repository, superproject
from memark.store.layout import PROJECT_FILE, Layout
from memark.text import front_matter
from memark.text.git import git_urls
from memark.tuples import NamedTuple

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
    registry = Registry(layout)
    if (checkout := _project_checkout(layout, registry, folder)) is None:
        return None
    key = _stored_key(layout, registry, checkout, folder) or _new_key(layout, checkout)
    replaced = registry.keys_by_folder().get(checkout.main, "")
    registry.record(checkout, key, keep_replaced=_exists(layout, replaced))
    return describe(layout, follow_links(layout, key), _name(checkout))._replace(root=checkout.root)


def root_at(layout: Layout, folder: str | None) -> str | None:
    """The root of the checkout that a folder is in."""
    project = project_at(layout, folder)
    return project.root if project else None


def checkout(layout: Layout, folder: str | None, key: str | None) -> Project | None:
    """A project, with the checkout that `folder` is in if that is one of its own.

    Without a key, as for a global memory, it is the folder's project.
    """
    here = project_at(layout, folder)
    return here if key is None or (here and here.key == key) else describe(layout, key)


def probable_origin(layout: Layout, project: Project | None) -> Project | None:
    """The project whose folder may have been renamed to that of `project`, which is still empty.

    Without Git nothing proves it, since a new folder can get a deleted folder's inode. So the user
    is only pointed to `memark projects link`.
    """
    if not (project and project.root) or _exists(layout, project.key):
        return None
    for key in Registry(layout).moved_away(checkout_of(project.root, None)):
        if _exists(layout, key) and not (old := describe(layout, follow_links(layout, key))).root:
            return old
    return None


def describe(layout: Layout, key: str, name: str | None = None) -> Project:
    """What the library knows of a project: its `project.md`, and where it was last seen."""
    facts = project_facts(layout, key)
    root = None if name else _last_seen(layout, key)
    shown = facts.get("name") or name or (os.path.basename(root) if root else key)
    # Any value but an explicit false means local only, so that a typo cannot upload a project.
    return Project(key, str(shown), root, facts.get("localOnly", False) is not False)


def repository_root(folder: str) -> str | None:
    root, git = repository(folder)
    return root if git else None


def project_file(key: str) -> str:
    return f"workspaces/{key}/{PROJECT_FILE}"


def project_facts(layout: Layout, key: str) -> dict[str, object]:
    """The keys of a `project.md`. A project stays local only when the file merely loses the flag."""
    try:
        with open(layout.absolute(project_file(key)), "rb") as file:
            data = file.read(65536)
    except (FileNotFoundError, NotADirectoryError):
        return {"localOnly": True} if local_only.is_marked(layout, key) else {}
    except OSError as error:  # it may be what keeps the project from being uploaded
        layout.report_unreadable(project_file(key), error)
        return {"localOnly": True}
    facts = _facts_in(data)
    if "localOnly" in facts:
        local_only.set_marked(layout, key, facts["localOnly"] is not False)
    elif local_only.is_marked(layout, key) or (not facts and _is_damaged(data)):
        facts["localOnly"] = True
    return facts


def says_local_only(data: bytes) -> bool:
    return _facts_in(data).get("localOnly", False) is not False


def _facts_in(data: bytes) -> dict[str, object]:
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


def _is_damaged(data: bytes) -> bool:
    """Whether a file is empty, or ends within its front matter."""
    text = data.removeprefix(front_matter.BOM).strip(b"\0 \t\r\n")
    return b"---".startswith(text[:3]) and not front_matter.body_start(text)


def _project_checkout(layout: Layout, registry: Registry, folder: str) -> Checkout | None:
    """The checkout whose project a folder belongs to."""
    root, git = repository(folder)
    if _is_too_wide(root):
        if root == folder:
            return None
        git = None  # a dotfiles repository must not claim every subfolder
    if git is None:
        around = (checkout_of(path, None) for path in _with_parents(folder))
        stored = (found for found in around if _stored_key(layout, registry, found, found.root))
        return next(stored, None) or checkout_of(folder, None)
    checkout = checkout_of(root, git)
    while (outer := superproject(checkout.root)) and not _is_too_wide(outer[0]):
        if _stays_separate(layout, registry, checkout):
            break
        checkout = checkout_of(*outer)
    return checkout


def _is_too_wide(folder: str) -> bool:
    """Whether a folder is the home folder or a drive's root."""
    return folder in (os.path.realpath(os.path.expanduser("~")), os.path.dirname(folder))


def _with_parents(folder: str) -> Iterator[str]:
    while not _is_too_wide(folder):
        yield folder
        folder = os.path.dirname(folder)


def _stays_separate(layout: Layout, registry: Registry, submodule: Checkout) -> bool:
    """A submodule keeps a project that it was already used with, or that is local only."""
    key = _stored_key(layout, registry, submodule, submodule.root)
    return key is not None and (
        registry.keys_by_folder().get(submodule.main) == key
        or describe(layout, follow_links(layout, key), key).local_only
    )


def _stored_key(layout: Layout, registry: Registry, checkout: Checkout, folder: str) -> str | None:
    """The key under which the library already has this checkout's project."""
    by_path = [_dsh_key(checkout.main), _dsh_key(folder)]
    by_remote = []
    if checkout.remote:
        by_remote = [_key(_name(checkout), place) for place in git_urls.spellings(checkout.remote)]
    else:
        by_path.append(_key(_name(checkout), checkout.main))
    # A key that came from this path may belong to a clone that has moved away since.
    taken = registry.keys_of_clones()
    free = [key for key in by_path if key not in taken]
    keys = [*registry.earlier_keys(checkout), *free, *by_remote]
    return next((key for key in keys if _exists(layout, key)), None)


def _new_key(layout: Layout, checkout: Checkout) -> str:
    name = _name(checkout)
    if checkout.remote:
        return _key(name, git_urls.canonical(checkout.remote))
    if _exists(layout, key := _key(name, checkout.main)):  # it is another clone's
        return _key(name, f"{checkout.main} {checkout.clone or checkout.inode}")
    return key


def _name(checkout: Checkout) -> str:
    return (checkout.remote or checkout.main).replace("\\", "/").rpartition("/")[2]


def _last_seen(layout: Layout, key: str) -> str | None:
    keys = Registry(layout).keys_by_folder()
    roots = (root for root in keys if follow_links(layout, keys[root]) == key)
    return next(filter(os.path.isdir, roots), None)


def _key(name: str, identity: str) -> str:
    slug = re.sub(r"[^\w]+", "-", name.lower()).strip("-")[:40] or "project"
    return f"{slug}-{binascii.crc32(os.fsencode(identity)):08x}"


def _dsh_key(path: str) -> str:
    return "--" + re.sub(r'[\\/:*?"<>|]', "-", path) + "--"


def _exists(layout: Layout, key: str) -> bool:
    return (
        key == os.path.basename(key)
        and not key.startswith(".")
        and bool(key)
        and os.path.isdir(os.path.join(layout.root, "workspaces", key))
    )
