"""The files that a host loads in every session. In doubt one is left out: a memory that is sent
twice beats one that is never sent."""

import os
import re
from collections.abc import Iterator

from memark.hosts.base import read_start

_MOST_HOPS = 4
_MOST_FILES = 100
_NO_AUTO_MEMORY = "CLAUDE_CODE_DISABLE_AUTO_MEMORY"
_NO_PROSE = r"""(?msx)
    ^[ \t]*(```|~~~).*?(?:^[ \t]*\1|\Z)  # a fence
    | ^(?:[ ]{4}|\t)[^\n]*               # indented code
    | (?<!`)(`++)[^\n]*?\2               # a code span
    | <!--.*?(?:-->|\Z)"""
_INCLUDE = r"(?<!\S)@(\S+\.md)(?!\S)"


def own_files(host: str, cwd: str | None, root: str | None) -> tuple[str, ...]:
    """Of a host that works in `cwd`, below `root` or else the nearest `.git`. Links count twice."""
    folders = _folders(cwd, root) if cwd else []
    found: list[str] = []
    if host == "claude-code":
        found = _of_claude_code(folders)
    elif host == "codex":
        for folder in (_home("CODEX_HOME", ".codex"), *folders):
            found += _existing([folder], "AGENTS.override.md", "AGENTS.md")[:1]
    elif host == "gemini":
        home = os.path.join(_home("GEMINI_CLI_HOME", ""), ".gemini")
        found = [
            *_with_includes(_existing(folders, "GEMINI.md"), within=cwd),
            *_with_includes(_existing([home], "GEMINI.md"), within=home),
        ]
    elif host == "cursor" and cwd:
        rules = _rules(os.path.join(cwd, ".cursor"), ".mdc")
        found = _existing([cwd], "AGENTS.md", ".cursorrules")
        found += [path for path, header in rules if header.get("alwaysApply") is True]
    elif host == "vscode":
        found = _existing(folders[:1], "AGENTS.md", ".github/copilot-instructions.md")
    return tuple(dict.fromkeys([*found, *map(os.path.realpath, found)]))


def _of_claude_code(folders: list[str]) -> list[str]:
    """What its settings have a say on is left out, whatever they say."""
    home = _home("CLAUDE_CONFIG_DIR", ".claude")
    own = [home, *(os.path.join(each, ".claude") for each in folders)]
    files = _existing(own, "settings.json", "settings.local.json")
    settings = b"".join(read_start(path, 1 << 20) for path in files)
    found = []
    if b"claudeMdExcludes" not in settings:
        project = _existing(folders, "CLAUDE.md", "CLAUDE.local.md", ".claude/CLAUDE.md")
        # A project's file includes from outside the working folder only if the person agrees.
        found += _with_includes(project, within=folders[0] if folders else None)
        found += _with_includes(_existing([home], "CLAUDE.md"), within=None)
        rules = (rule for folder in own for rule in _rules(folder, ".md"))
        found += [path for path, header in rules if "paths" not in header]
    is_steered = _NO_AUTO_MEMORY in os.environ or _NO_AUTO_MEMORY.encode() in settings
    if folders and not is_steered and b"autoMemory" not in settings:
        slug = "".join(each if each.isascii() and each.isalnum() else "-" for each in folders[-1])
        for path in _existing([home], f"projects/{slug}/memory/MEMORY.md"):
            if (
                len(data := read_start(path)) <= 25_000 and data.count(b"\n") < 200
            ):  # it loads no more
                found.append(path)
    return found


def _with_includes(files: list[str], within: str | None) -> list[str]:
    """With those that they name as `@path.md`, and so on."""
    found, level = list(files), files
    for _ in range(_MOST_HOPS):
        named = dict.fromkeys(path for file in level for path in _includes(file))
        level = [path for path in named if path not in found and _is_within(path, within)]
        level = list(filter(os.path.isfile, level))[: max(0, _MOST_FILES - len(found))]
        found += level
    return found


def _includes(file: str) -> list[str]:
    text = read_start(file).decode("utf-8-sig", "replace")
    if "@" not in text or "\0" in text:
        return []
    folder = os.path.dirname(os.path.realpath(file))
    names = re.findall(_INCLUDE, re.sub(_NO_PROSE, "`", text))
    return [os.path.normpath(os.path.join(folder, os.path.expanduser(name))) for name in names]


def _rules(folder: str, ending: str) -> Iterator[tuple[str, dict[str, object]]]:
    """The files below `folder`/rules, each with its front matter."""
    walk = os.walk(os.path.join(folder, "rules"))
    paths = (os.path.join(at, name) for at, _, names in walk for name in names)
    for path in sorted(each for each in paths if each.endswith(ending))[:_MOST_FILES]:
        from memark.text import front_matter

        if os.path.isfile(path):
            yield path, front_matter.read(read_start(path))


def _existing(folders: list[str], *names: str) -> list[str]:
    paths = (os.path.join(folder, *name.split("/")) for folder in folders for name in names)
    return list(filter(os.path.isfile, paths))


def _is_within(path: str, folder: str | None) -> bool:
    return not folder or os.path.realpath(path).startswith(os.path.realpath(folder) + os.sep)


def _folders(cwd: str, root: str | None) -> list[str]:
    """From the working folder up to the top of its repository, if it is in one."""
    folders = [os.path.abspath(cwd)]
    while folders[-1] != root and not os.path.exists(os.path.join(folders[-1], ".git")):
        if (parent := os.path.dirname(folders[-1])) == folders[-1]:
            return folders[:1]
        folders.append(parent)
    return folders


def _home(variable: str, name: str) -> str:
    return os.environ.get(variable) or os.path.join(os.path.expanduser("~"), name)
