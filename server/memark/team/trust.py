"""Trusting a clone's team memory, and taking that back."""

import os
from contextlib import suppress

from attrs import frozen

from memark.index.team import clones, current, objects, refs, update
from memark.index.team.clones import Clone, Trust
from memark.library import team_edits
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import team_folder
from memark.text.ids import digest
from memark.text.team import team_files
from memark.text.types import Citation, Guard, When


@frozen
class Offered:
    """A memory that counts once the clone is trusted."""

    id: str
    title: str
    body: str
    when: When
    guard: Guard | None
    path: str
    author: str | None
    cites: list[Citation]
    expires: str | None


@frozen
class Trusted:
    applied: bool
    changed: bool
    """False if the clone is already trusted in this way."""
    root: str
    ref: str | None
    """The trusted ref. It is null in a repository with no remote, where each change needs accepting."""
    remote: str | None
    count: int
    memories: list[Offered]
    broken: list[str]
    """The files that are left out, in whole or in part."""
    version: str
    """Pass a preview's version back with `apply`, so that only what was shown is trusted."""


def trust(
    library: Library, ref: str | None = None, version: str | None = None, apply: bool = False
) -> Trusted:
    """Let the memories in this clone's `.memark/` count, as they are merged into a ref.

    `ref` is the remote's default branch unless it is given. The trust holds for this clone on this
    machine only.
    """
    clone, layout = require_clone(library), library.layout
    old = clones.trust_of(layout, clone.id)
    new = _wanted_trust(clone, ref, old)
    contents: dict[str, bytes | None] = {}
    authors: dict[str, str | None] = {}
    if tip := new.ref and refs.resolve(clone.git, new.ref):
        for path, file in objects.read(clone.git, tip, {}).changed.items():
            contents[path], authors[path] = file.data, file.author
    else:
        paths = team_folder.listing(clone.root).files
        contents = {path: team_folder.read(clone.root, path) for path in paths}
    shown = digest(repr((new, sorted(contents.items()))))[:16]
    if version not in (None, shown):
        raise MemarkError(
            "stale", tr("The team's memories have changed since they were shown. Look again.")
        )
    changed = new != old
    if new.ref is None:  # with no ref, trusting again accepts the working tree as it is now
        counted = team_edits.counted_contents(library.index, clone)
        changed |= contents != counted
    if apply and changed:
        with library.change(tr("trust team memory"), undoable=False) as change:
            if new[:2] != (old or new)[:2] or new.ref is None:
                _delete_state(library, clone, "accepted")
                update.forget(library.index, clone.id)
            clones.save(layout, clone.id, "trust", new._asdict())
            if new.ref is None:
                change.replace_file(*team_edits.acceptance(library.index, clone, contents))
        current.take_news(library.index)
    files = {path: team_files.read(path, data or b"") for path, data in sorted(contents.items())}
    offered = [
        Offered(
            memory.id,
            memory.title,
            memory.body,
            memory.meta.when,
            memory.meta.guard,
            path,
            authors.get(path),
            list(memory.meta.cites),
            memory.meta.expires,
        )
        for path, file in files.items()
        for memory, _ in file.memories
    ]
    broken = [path for path, file in files.items() if file.problems or contents[path] is None]
    name = new.ref and refs.short_name(new.ref)
    return Trusted(
        apply, changed, clone.root, name, new.remote, len(offered), offered, broken, shown
    )


@frozen
class Revoked:
    applied: bool
    changed: bool
    """False if the clone was not trusted."""
    root: str


def revoke(library: Library, apply: bool = False) -> Revoked:
    """Stop trusting this clone, so that its team memories and their guards no longer count."""
    clone = library.index.team or require_clone(library)
    changed = clones.trust_of(library.layout, clone.id) is not None
    if apply and changed:
        with library.change(tr("trust team memory"), undoable=False):
            clones.save(library.layout, clone.id, "told", {})
            _delete_state(library, clone, "trust")
            _delete_state(library, clone, "accepted")
            update.forget(library.index, clone.id)
    return Revoked(apply, changed, clone.root)


def require_clone(library: Library) -> Clone:
    if clone := clones.clone_at(library.layout, library.cwd):
        return clone
    raise MemarkError(
        "no-repository",
        tr(
            "Team memory needs a Git repository. The home folder and the library do not count as one."
        ),
    )


def _wanted_trust(clone: Clone, name: str | None, old: Trust | None) -> Trust:
    is_default = name is None
    if name is not None:
        if (ref := refs.full_name(clone.git, name)) is None:
            raise MemarkError("not-found", tr("The ref {ref} does not exist.", ref=name[:200]))
    elif old and old.ref and not old.is_default and refs.resolve(clone.git, old.ref):
        ref, is_default = old.ref, False
    elif (ref := refs.default_branch(clone.git)) is None and refs.main_remote(clone.git):
        raise MemarkError(
            "not-found",
            tr("The remote's default branch is not known. Fetch it, or name the branch to trust."),
            command="memark team trust --ref BRANCH",
        )
    return Trust(ref, refs.remote_address(clone.git, ref), is_default)


def _delete_state(library: Library, clone: Clone, name: str) -> None:
    with suppress(FileNotFoundError):
        os.remove(clones.state_file(library.layout, clone.id, name))
