"""What Git knows about the paths that a project once had."""

import glob
import os
from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from memark.injection.stale_paths import StalePath
from memark.store import checkouts, team_folder
from memark.store.git import git_text
from memark.text.triggers.matching import folded, keywords, match_path
from memark.text.types import When

_MAX_COMMITS = 5000


class Repository:
    """A working tree at one moment. Git is asked only when a mentioned path is missing.

    Most missing paths are branch names, examples, or relative to some other folder. So a path is
    stale only if Git's history has it and Git does not ignore it.
    """

    def __init__(self, root: str) -> None:
        self.root = root
        self._results: dict[tuple[str, str | None], StalePath | None] = {}

    def stale(self, path: str, folder: str | None = None) -> StalePath | None:
        """A path may be relative to the root or to `folder`, where the file that names it is."""
        if (path, folder) not in self._results:
            self._results[path, folder] = self._check(path, folder)
        return self._results[path, folder]

    def may_match(self, pattern: str) -> bool:
        """False only if Git lists the files, ignored ones included, and no file matches the pattern."""
        words, paths = keywords(When(paths=(pattern,)))["paths"], self._all_paths
        return not paths or any(
            # Git does not list what is inside an ignored folder or a submodule.
            (is_closed and pattern.lstrip("/").startswith(path))
            or (any(word in text for word in words) and match_path([pattern], path))
            for path, text, is_closed in paths
        )

    @cached_property
    def team_ids(self) -> dict[str, list[tuple[str, int]]]:
        """The file and the line of each use of an id in the team folder."""
        uses: dict[str, list[tuple[str, int]]] = {}
        for path, (memory, record) in team_folder.memories(self.root):
            uses.setdefault(memory.id, []).append((path, record.anchor_line))
        return uses

    @cached_property
    def _all_paths(self) -> list[tuple[str, str, bool]]:
        """Each path, its folded form, and whether it is a folder whose contents are not listed."""
        listing = ("ls-files", "-z", "--others", "--exclude-standard")
        names = git_text(self.root, *listing, "--cached") + git_text(
            self.root, *listing, "--ignored", "--directory"
        )
        submodules = git_text(
            self.root, "config", "-z", "-f", ".gitmodules", "--get-regexp", r"\.path$"
        )
        paths = [
            *names.split("\0"),
            *(line.partition("\n")[2] + "/" for line in submodules.split("\0") if line),
        ]
        return [(path, folded(path), path.endswith("/")) for path in paths if path]

    def _check(self, path: str, folder: str | None) -> StalePath | None:
        bases = [self.root, *([folder] if folder else [])]
        if any(os.path.lexists(os.path.join(base, path)) for base in bases):
            return None
        for base in bases:
            name = os.path.relpath(os.path.join(base, path), self.root).replace(os.sep, "/")
            if (
                name in self._former_paths
                and f"/{path.rstrip('/')}/" not in self._current_paths
                and not self.is_ignored(name)
            ):
                successor = self._new_name(name)
                if successor:
                    successor = os.path.relpath(os.path.join(self.root, successor), base).replace(
                        os.sep, "/"
                    )
                return StalePath(path, successor and successor + "/" * path.endswith("/"))
        return None

    def _new_name(self, name: str) -> str | None:
        """The new name of a file, or the folder that most of a folder's files were moved to."""
        if name in self._gone:
            return self._follow(name)
        votes: Counter[str | None] = Counter()
        for old in self._gone:
            if old.startswith(name + "/"):
                new, rest = self._follow(old) or "", old[len(name) :]
                votes[new.removesuffix(rest) if new.endswith(rest) else None] += 1
        return votes.most_common(1)[0][0]

    def _follow(self, name: str | None) -> str | None:
        passed = set()
        while name and name not in passed and not os.path.lexists(os.path.join(self.root, name)):
            passed.add(name)
            name = self._gone.get(name)
        return None if name in passed else name

    def is_ignored(self, name: str) -> bool:
        return bool(git_text(self.root, "check-ignore", "--", name, name + "/"))

    @cached_property
    def _gone(self) -> dict[str, str | None]:
        """Map each deleted or renamed file to its next name. Uncommitted changes count too."""
        head = git_text(self.root, "rev-parse", "--verify", "--quiet", "HEAD").strip()
        if not head:
            return {}
        return _committed(self.root, head) | dict(
            _deletions_and_renames(git_text(self.root, "diff-index", *_CHANGES, "HEAD"))
        )

    @cached_property
    def _former_paths(self) -> set[str]:
        split = (name.split("/") for name in self._gone)
        return {"/".join(parts[:end]) for parts in split for end in range(1, len(parts) + 1)}

    @cached_property
    def _current_paths(self) -> str:
        """All current files in one string, so that a substring search finds a path in any folder."""
        names = git_text(self.root, "ls-files", "-z").split("\0")
        return "\n".join(
            f"/{name}/"
            for name in names
            if name not in self._gone or os.path.lexists(os.path.join(self.root, name))
        )


class Repositories(dict[str, Repository]):
    """Repositories by their root, opened on first use so that the files of one run share them."""

    def __missing__(self, root: str) -> Repository:
        self[root] = Repository(root)
        return self[root]


def worktrees(root: str) -> list[str]:
    """The roots of all working trees of the clone at `root`, that one first."""
    roots, git = [root], checkouts.repository(root)[1]
    for link in (
        glob.glob(os.path.join(glob.escape(git), "worktrees", "*", "gitdir")) if git else ()
    ):
        with suppress(OSError), open(link, "rb") as file:
            target = os.path.join(os.path.dirname(link), os.fsdecode(file.read().strip()))
            roots.append(os.path.dirname(os.path.realpath(target)))
    if git:
        roots.append(checkouts.checkout_of(root, git).main)
    return list(filter(os.path.isdir, dict.fromkeys(roots)))


def files_named(root: str, names: Iterable[str]) -> list[str]:
    """The paths of the files with one of these names, in any folder that Git does not ignore."""
    listing = ("ls-files", "-z", "--others", "--exclude-standard")
    patterns = ("--", *(f":(glob)**/{name}" for name in names))
    listed = git_text(root, *listing, "--cached", *patterns)
    listed += git_text(root, *listing, "--ignored", "--directory", *patterns)
    found = (name for name in listed.split("\0") if name and not name.endswith("/"))
    return [os.path.join(root, name) for name in sorted(found)]


_CHANGES = ("--find-renames", "--diff-filter=DR", "--name-status", "-z")


@lru_cache(maxsize=16)
def _committed(root: str, head: str) -> dict[str, str | None]:
    log = git_text(
        root,
        "log",
        *_CHANGES,
        "--format=",
        "--no-show-signature",
        f"--max-count={_MAX_COMMITS}",
        head,
    )
    return dict(reversed(list(_deletions_and_renames(log))))


def _deletions_and_renames(output: str) -> Iterator[tuple[str, str | None]]:
    fields = iter(output.split("\0"))
    for status in fields:
        if status.strip():
            yield next(fields, ""), next(fields, None) if status.strip().startswith("R") else None
