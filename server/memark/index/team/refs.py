"""Reading a clone's refs. This imports no Git library, unless the refs are kept in a reftable."""

import os
import re

from memark.store.checkouts import remote_urls
from memark.text.git import git_urls

_OBJECT_ID = re.compile(r"[0-9a-f]{40}(?:[0-9a-f]{24})?")
_USUAL_BRANCHES = ("main", "master", "trunk", "develop")
_MAX_SYMBOLIC_LINKS = 5


def resolve(git: str, ref: str) -> str | None:
    """The id of the object that a full ref name points to, or None if there is no such ref."""
    value = _read(git, target(git, ref))
    return value if _OBJECT_ID.fullmatch(value) else None


def target(git: str, ref: str) -> str:
    """The ref that a symbolic ref stands for. Any other ref stands for itself."""
    for _ in range(_MAX_SYMBOLIC_LINKS):
        if not (value := _read(git, ref)).startswith("ref:"):
            break
        ref = value.removeprefix("ref:").strip()
    return ref


def files_of(git: str, ref: str) -> list[str]:
    """The files of which at least one changes when the ref moves."""
    return [os.path.join(git, name) for name in (ref, "packed-refs", "reftable/tables.list")]


def main_remote(git: str) -> str | None:
    """`origin`, or else the first remote."""
    names = list(remote_urls(git))
    return "origin" if "origin" in names else next(iter(names), None)


def remote_head(git: str) -> str:
    return f"refs/remotes/{main_remote(git)}/HEAD"


def default_branch(git: str) -> str | None:
    """The ref of the main remote's default branch. Without its `HEAD`, the usual names are tried."""
    if (remote := main_remote(git)) is None:
        return None
    names = (f"refs/remotes/{remote}/{name}" for name in ("HEAD", *_USUAL_BRANCHES))
    return next((target(git, ref) for ref in names if resolve(git, ref)), None)


def followed(git: str, ref: str | None, is_default: bool) -> str | None:
    """A trusted ref or, once a trusted default branch has been renamed, the remote's new `HEAD`."""
    if ref and is_default and not resolve(git, ref):
        return target(git, remote_head(git))
    return ref


def full_name(git: str, name: str) -> str | None:
    """The ref that the user means by a name. A remote's branch comes before a local one."""
    prefixes = (
        "",
        "refs/remotes/",
        f"refs/remotes/{main_remote(git)}/",
        "refs/heads/",
        "refs/tags/",
    )
    names = (prefix + name for prefix in prefixes)
    return next((target(git, ref) for ref in names if resolve(git, ref)), None)


def short_name(ref: str) -> str:
    return ref.split("/", 2)[-1]


def remote_address(git: str, ref: str | None) -> str | None:
    """The address of the remote that a ref follows, without credentials. None for a local ref."""
    for name, url in remote_urls(git).items():
        if ref and ref.startswith(f"refs/remotes/{name}/"):
            return git_urls.normalise_remote(url)
    return None


def _read(git: str, ref: str) -> str:
    if not ref.startswith("refs/") or ".." in ref or not ref.isprintable():
        return ""
    if os.path.isdir(os.path.join(git, "reftable")):
        from dulwich.refs import Ref
        from dulwich.reftable import ReftableRefsContainer

        try:
            return (ReftableRefsContainer(git).read_ref(Ref(os.fsencode(ref))) or b"").decode()
        except Exception:  # dulwich raises KeyError for a missing ref, and others for damage
            return ""
    loose, packed, _ = files_of(git, ref)
    if value := _bytes(loose).strip():
        return os.fsdecode(value)
    line = rb"^([0-9a-f]+) %s\r?$" % re.escape(os.fsencode(ref))
    found = re.search(line, _bytes(packed), re.M)
    return found[1].decode() if found else ""


def _bytes(path: str) -> bytes:
    try:
        with open(path, "rb") as file:
            return file.read()
    except OSError:
        return b""
