"""Git commands that discard uncommitted work, and how to ask Git which files they would change.

`git restore .` changes only the files that differ, so a guard on any other file must not stop it.
"""

import os
from collections.abc import Sequence

from memark.text.shell.words import UNKNOWN, Arguments, read_arguments
from memark.tuples import NamedTuple

_BEFORE_SUBCOMMAND = ("-C", "-c", "--git-dir", "--work-tree", "--namespace")
_WITH_VALUE = ("-m", "--message", "-s", "--source", "-b", "-B", "-e", "--exclude")
_CHANGED = ("-c", "diff.relative=false", "diff", "--name-only", "--no-renames", "-z")
_UNTRACKED = ("ls-files", "--others", "--directory", "--full-name", "-z")


class GitCommand(NamedTuple):
    folder: str
    """What `-C` gives, or ""."""
    subcommand: str
    words: Sequence[str]
    """Those after the subcommand."""
    arguments: Arguments

    @property
    def keeps_files(self) -> bool:
        """Whether an option limits the command to the index, or to a trial."""
        has = self.arguments.has
        limits = has("--cached", "--staged", "-S", "-n", "--dry-run", "--check")
        return limits and not has("--worktree", "-W")


class Listing(NamedTuple):
    arguments: tuple[str, ...]
    """With these, Git prints paths from the root of the checkout. A folder's ends with a slash."""
    includes_folders: bool = True


def read_git(rest: Sequence[str]) -> GitCommand:
    """Read the words after `git`."""
    before = read_arguments(rest, _BEFORE_SUBCOMMAND, stop_at_operand=True)
    subcommand, *words = before.operands or [""]
    folder = os.path.join("", *before.all("-C"))
    return GitCommand(folder, subcommand, words, read_arguments(words, _WITH_VALUE))


def discarded_by(git: GitCommand) -> list[Listing]:
    """Moving to another commit does not count, since every file that it changes is committed."""
    has, operands = git.arguments.has, git.arguments.operands
    is_forced = has("-f", "--force", "--discard-changes")
    has_dashes = "--" in git.words
    if git.keeps_files or UNKNOWN in "".join(git.words):
        return []
    match git.subcommand:
        case "restore" if operands:
            source = git.arguments.value("-s", "--source") or "HEAD" * has("-S", "--staged")
            return [] if source[:1] == "-" else [_changed(*filter(None, [source]), "--", *operands)]
        case "checkout" if has_dashes and (paths := git.words[git.words.index("--") + 1 :]):
            return [_changed(*operands[: -len(paths)], "--", *paths)]
        case "checkout" if len(operands) > 1 and not has_dashes:
            return [_changed(*operands)]  # Git tells a commit from a path
        case "checkout" | "switch" if is_forced:
            return [_changed("HEAD", "--")]
        case "checkout" if operands and not has("-b", "-B"):
            return [_changed("--", *operands)]
        case "reset" if has("--hard"):
            return [_changed("HEAD", "--")]
        case "stash" if operands[:1] in ([], ["push"], ["save"]) or git.words[0][:1] == "-":
            paths = [] if operands[:1] == ["save"] else operands[operands[:1] == ["push"] :]
            listings = [_changed("HEAD", "--", *paths)]
            if has("-u", "--include-untracked", "-a", "--all"):
                ignoring = () if has("-a", "--all") else ("--exclude-standard",)
                listings.append(Listing((*_UNTRACKED, *ignoring, "--", *paths)))
            return listings
        case "clean":
            options = [f"--exclude={pattern}" for pattern in git.arguments.all("-e", "--exclude")]
            options += ["--exclude-standard"] * (not has("-x")) + ["--ignored"] * has("-X")
            return [Listing((*_UNTRACKED, *options, "--", *operands), has("-d") or bool(operands))]
    return []


def _changed(*arguments: str) -> Listing:
    return Listing((*_CHANGED, *arguments))
