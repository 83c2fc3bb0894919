"""The files that a simple command names, and what it does to them."""

import os
from collections.abc import Iterable, Iterator, Sequence
from typing import Literal

from memark.text.git import patches
from memark.text.shell.git_commands import read_git
from memark.text.shell.searches import SEARCH_OPTIONS, found_by
from memark.text.shell.words import (
    MAX_PATH_CHARS,
    UNKNOWN,
    Arguments,
    Command,
    in_folder,
    program_name,
    read_arguments,
)
from memark.tuples import NamedTuple

Use = Literal["mention", "read", "write", "overwrite", "copy", "recurse", "remove"]
"""A `mention` is a plain word, such as `test` in `npm test`, that counts only if it is a file.
An `overwrite` is a write if the path exists. Otherwise the word means something else, such as a branch.
A `copy` is a write that also replaces the files in a folder that its source has too.
`recurse` is a write to a folder and to all that is in it."""


class NamedFile(NamedTuple):
    path: str
    """It can be a `Glob`."""
    use: Use
    sources: Sequence[str] = ()
    """If the path is a folder, what is written is a file in it with the name of each of these."""


_Files = Iterator[NamedFile]

_REMOVING = ("rm", "rmdir", "unlink", "shred", "trash", "rimraf", "del", "remove-item")
_WRITING = {
    "tee": "",
    "sponge": "",
    "touch": "-d -r -t",
    "truncate": "-s -r --size",
    "mkdir": "-m",
    "dos2unix": "",
}
"""Programs that write all their operands, with their options that take a value."""
_WRITING_CMDLETS = ("set-content", "add-content", "out-file", "new-item", "clear-content")
_COPYING = {
    "cp": "-t -S --target-directory",
    "mv": "-t -S --target-directory",
    "ln": "-t -S --target-directory",
    "install": "-t -m -o -g --target-directory",
    "rsync": "-e --exclude --include",
    "scp": "-P -i -o -F",
    "copy-item": "",
    "move-item": "",
}
_EDITING = {
    "sed": "-e -f --expression --file",
    "gsed": "-e -f --expression --file",
    "perl": "-e -E -I -M",
    "ruby": "-e -I -r",
    "yq": "",
}
"""Programs that take a script and files, and change the files under `-i`."""
_OUTPUT_OPTIONS = {
    "curl": "-o --output --output-dir",
    "wget": "-O --output-document -P --directory-prefix",
    "sort": "-o --output",
    "unzip": "-d",
    "memark": "-o --output",
}
_REWRITING_OPTIONS = ("--write", "--fix", "--in-place", "--inplace")
_FORMATTERS = {"prettier": "-w", "gofmt": "-w", "goimports": "-w", "shfmt": "-w", "clang-format": "-i"}  # fmt: skip
_ALWAYS_FORMATTING = ("black", "isort", "rustfmt")
_SEARCHING = ("grep", "egrep", "fgrep", "rg", "ag", "awk", "gawk", "jq")
"""Their first operand is a pattern or a script."""
_LISTING = ("ls", "tree", "du", "cat", "head", "tail", "less", "wc", "diff", "stat", "pytest")
_PRINTING = ("echo", "printf", "cd", "pushd", "which", "type", "write-output", "write-host")
_TEXT_OPTIONS = ("-m", "--message", "--title", "--body", "--grep", "--exclude", "--ignore")


def files_of(command: Command) -> list[NamedFile]:
    """Each path is absolute. One that starts with an unknown part is left out."""
    named = [NamedFile(path, "read") for path in command.inputs]
    named += _all("write", command.outputs)
    if command.words and not command.is_wrapper:
        named += _named_by(command.words, command.stdin)
    return [
        file._replace(path=in_folder(command.folder or "", file.path))
        for file in named
        if file.path[:1] not in ("", UNKNOWN)
        and file.path != "-"
        and len(file.path) < MAX_PATH_CHARS
        and (command.folder or os.path.isabs(file.path))
    ]


def _named_by(words: Sequence[str], stdin: str) -> _Files:
    name, rest = program_name(words[0]), words[1:]
    if "/" in words[0]:
        yield NamedFile(words[0], "read")
    if name in _PRINTING:
        return
    if name in _REMOVING:
        yield from _all("remove", read_arguments(rest).operands)
    elif name in _WRITING:
        yield from _all("write", read_arguments(rest, _WRITING[name].split()).operands)
    elif name in _WRITING_CMDLETS:
        arguments = read_arguments(rest, ("-Value", "-Encoding", "-ItemType"))
        yield from _all("write", arguments.operands[:1])
    elif name in ("chmod", "chown", "chgrp"):
        arguments = read_arguments(rest)
        operands, recurses = arguments.operands, arguments.has("-R", "--recursive")
        yield from _all("recurse" if recurses else "write", operands[1:] or operands)
    elif name in _COPYING:
        yield from _copied(name, read_arguments(rest, _COPYING[name].split()))
    elif name in _EDITING:
        yield from _edited(name, rest)
    elif name in _SEARCHING:
        arguments = read_arguments(rest, SEARCH_OPTIONS)
        operands = [word for word in arguments.operands if word != "inplace"]
        use: Use = "write" if "inplace" in rest and "-i" in rest and "awk" in name else "read"
        yield from _all(use, operands[arguments.value("-e", "-f", "--regexp") is None :])
    elif name == "dd":
        yield from _all("read", [word[3:] for word in rest if word.startswith("if=")])
        yield from _all("write", [word[3:] for word in rest if word.startswith("of=")])
    elif name == "tar":
        yield from _named_by_tar(rest)
    elif name == "find":
        found = found_by(words)
        yield from _all("remove", found) if "-delete" in rest else _all("read", found)
    elif name == "git":
        yield from _named_by_git(rest, stdin)
    elif name in ("apply_patch", "applypatch"):
        yield from _patched("\n".join([*rest, stdin]))
    elif name == "patch":
        yield from _named_by_patch(rest, stdin)
    else:
        yield from _named_by_other(name, rest)


def _named_by_other(name: str, rest: Sequence[str]) -> _Files:
    outputs = _OUTPUT_OPTIONS.get(name, "").split()
    arguments = read_arguments(rest, [*outputs, *_TEXT_OPTIONS, "--config"])
    is_formatter = name in _ALWAYS_FORMATTING or (name == "ruff" and "format" in rest[:1])
    rewrites = arguments.value(*_REWRITING_OPTIONS, _FORMATTERS.get(name, "")) is not None or (
        is_formatter and arguments.value("--check", "--diff", "--check-only") is None
    )
    yield from _all("write", [arguments.value(*outputs) or ""])
    values = [value for key, value in arguments.options if key not in _TEXT_OPTIONS]
    for at, word in enumerate((*arguments.operands, *values)):
        path = word.partition("::")[0] if "::" in word else word  # a test's id
        if "://" in path or "\n" in path:
            continue
        if rewrites and at < len(arguments.operands) and word not in ("format", "check", "lint"):
            yield NamedFile(path, "write")
        else:
            is_path = name in _LISTING or (" " not in path and ("/" in path or "." in path))
            yield NamedFile(path, "read" if is_path else "mention")


def _named_by_patch(rest: Sequence[str], stdin: str) -> _Files:
    arguments = read_arguments(rest, ("-i", "-p", "-d", "--directory"))
    if not arguments.has("--dry-run"):
        files = [*_patched(stdin), *_all("write", arguments.operands[:1])]
        yield from _from_folder(arguments.value("-d", "--directory") or "", files)


def _named_by_tar(rest: Sequence[str]) -> _Files:
    words = [f"-{rest[0]}", *rest[1:]] if rest and rest[0].isalpha() else rest  # tar xzf
    arguments = read_arguments(words, ("-f", "-C", "--file", "--directory"))
    if arguments.value("-x", "--extract") is not None:
        yield from _all("write", [arguments.value("-C", "--directory") or ""])
    yield from _named_by_other("tar", rest)


def _copied(name: str, arguments: Arguments) -> _Files:
    sources, target = arguments.operands, arguments.value("-t", "--target-directory")
    if target is None and len(sources) > 1:
        *sources, target = sources
    yield from _all("remove" if name in ("mv", "move-item") else "read", sources)
    if not target or (name in ("rsync", "scp") and ":" in target[2:]):
        return
    if name != "rsync":
        yield NamedFile(target, "copy" if name in ("cp", "scp", "copy-item") else "write", sources)
    elif not arguments.has("-n", "--dry-run"):
        # With a slash at its end, a source stands for what is in the folder.
        sources = [f"{source}." if source.endswith("/") else source for source in sources]
        use: Use = "remove" if arguments.has("--delete") else "copy"
        yield NamedFile(target, "write" if arguments.has("--exclude") else use, sources)


def _edited(name: str, rest: Sequence[str]) -> _Files:
    # The suffix in `-i.bak` is no run of options, and macOS's `-i ''` has an empty one.
    words = [word.partition(".")[0] if word[:1] == "-" else word for word in rest if word]
    with_value = _EDITING[name].split()
    arguments = read_arguments(words, with_value, stop_at_operand=name in ("perl", "ruby"))
    in_place = arguments.value("-i", "--in-place", "--inplace") is not None
    has_script = arguments.value("-e", "-E" if name == "perl" else "-f", "--expression") is not None
    runs_file = name in ("perl", "ruby") and not in_place
    files = arguments.operands[not (has_script or runs_file) :]
    yield from _all("write" if in_place else "read", files)


def _named_by_git(rest: Sequence[str], stdin: str) -> _Files:
    folder, subcommand, words, arguments = git = read_git(rest)
    keeps_files = git.keeps_files
    if subcommand == "rm" and not keeps_files:
        files = _all("remove", arguments.operands)
    elif subcommand == "mv" and not keeps_files:
        files = _copied("mv", arguments)
    elif subcommand == "restore" and not keeps_files:
        files = _all("write", arguments.operands)
    elif subcommand == "checkout" and "--" in words:
        files = _all("write", words[words.index("--") + 1 :])
    elif subcommand == "checkout":
        files = _all("overwrite", arguments.operands)
    elif subcommand == "clean" and not keeps_files:
        files = _all("write", arguments.operands)  # not a removal: a folder's tracked files stay
    elif subcommand == "apply" and not keeps_files:
        files = _patched(stdin)
    else:
        files = _named_by_other("git", words)
    return _from_folder(folder, files)


def _from_folder(folder: str, files: Iterable[NamedFile]) -> _Files:
    """The files of a program that changes to a folder first."""
    for file in files:
        if not folder:
            yield file
        elif UNKNOWN not in (folder[0], file.path[:1] or UNKNOWN):
            yield file._replace(path=in_folder(folder, file.path))


def _patched(patch: str) -> _Files:
    written, removed = patches.changed_files(patch)
    yield from _all("write", written)
    yield from _all("remove", removed)


def _all(use: Use, paths: Sequence[str]) -> _Files:
    return (NamedFile(path, use) for path in paths)
