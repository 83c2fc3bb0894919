"""Memories that point to a file outside the library. The file is never read, copied or changed."""

import os
import re
from pathlib import PurePath

from attrs import frozen

from memark.index import filters, orders
from memark.index.entry import Entry
from memark.library.library import Library
from memark.library.lookup import meta_of
from memark.messages import MemarkError, tr
from memark.text import dates
from memark.text.ids import new_id
from memark.text.memory import MAX_TITLE_CHARS, Memory, compose
from memark.text.meta import Meta
from memark.text.types import Home

LINK = "link"
"""The `originKey` of a link. Unlike an import, it has no `originDigest`."""


@frozen
class Link:
    id: str
    title: str
    path: str
    project: str | None
    exists: bool


@frozen
class Links:
    links: list[Link]


@frozen
class Unlinked:
    applied: bool
    links: list[Link]


def add_link(
    library: Library, path: str, title: str | None = None, note: str = "", project: bool = False
) -> Link:
    """Add a memory that tells agents where a file or folder is. Linking it again changes nothing."""
    library.require_anchors()
    path = library.resolve(path)
    if not path.isprintable() or not os.path.exists(path):
        raise MemarkError("not-found", tr("There is no file {path}.", path=path))
    here = library.require_project() if project else None
    key, shown = here and here.key, _for_models(path, here and here.root)
    text = compose(
        title or os.path.basename(path)[:MAX_TITLE_CHARS] or path,
        f"{note}\n\n" + tr("Read it when it is needed: {path}", path=_as_code(shown)),
    )
    with library.change(tr("link a file")) as change:
        for link in list_links(library).links:
            if (link.path, link.project) == (path, key):
                return link
        meta = Meta(created=dates.timestamp(change.now), origin=path, origin_key=LINK)
        memory = change.put(Memory(new_id(), "", meta, Home(key)).with_text(text))
    return Link(memory.id, memory.title, path, key, True)


def list_links(library: Library) -> Links:
    """List the files that live memories link to, in any scope, and whether each still exists."""
    entries = library.index.select(filters.having(shelf=None, origin_key=LINK), orders.IN_FILES)
    return Links(list(filter(None, map(_link, entries))))


def remove_link(library: Library, path: str, apply: bool = False) -> Unlinked:
    """Move the global link to a file, and the current project's link to it, to the trash."""
    path, here = library.resolve(path), library.project()
    with library.change(tr("remove a link")) as change:
        links = [
            link
            for link in list_links(library).links
            if link.path == path and link.project in (None, here and here.key)
        ]
        if not links:
            raise MemarkError("not-found", tr("No memory links to {path}.", path=path))
        for link in links if apply else ():
            change.put(change.shelved(change.get(link.id), "trash"))
    return Unlinked(apply, links)


def _for_models(path: str, root: str | None) -> str:
    """Make a path relative to the project's root or the home folder.

    A relative path reveals less to a model, and stays valid on other machines.
    """
    for base, prefix in ((root, "./"), (os.path.expanduser("~"), "~/")):
        for spelling in (base, os.path.realpath(base)) if base else ():
            if PurePath(path).is_relative_to(spelling):
                return prefix + PurePath(path).relative_to(spelling).as_posix()
    return path


def _as_code(text: str) -> str:
    fence = "`" * (max(map(len, re.findall("`+", text)), default=0) + 1)
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def _link(entry: Entry) -> Link | None:
    meta = meta_of(entry)
    if not meta.origin or meta.origin_digest:
        return None
    return Link(entry.id, entry.title, meta.origin, entry.project, os.path.exists(meta.origin))
