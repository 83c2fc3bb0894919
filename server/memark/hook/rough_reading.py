"""The words and files that a shell line may name, found without parsing it, for the quick test.

The results include all that `text.shell` finds in the line. Where that is not certain, they are None.
"""

import os

_MAX_WORDS = 300
_MAX_FOLDERS = 20
_MAX_PATH_CHARS = 4096
_SEPARATING = " \t\n;&|()<>`="
_SEPARATORS = str.maketrans(_SEPARATING, " " * len(_SEPARATING), "'\"\\")
_QUOTED = {ord(character): 0xE000 + ord(character) for character in _SEPARATING}
"""Stand-ins for the separators that are a part of a word."""
_UNQUOTED = {stand_in: character for character, stand_in in _QUOTED.items()}
_NAME = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
_ENTERING = ("cd", "pushd", "chdir", "set-location")
_FILLING_IN = frozenset(("xargs", "parallel", "-exec", "-execdir", "-ok", "-okdir", "-delete"))
"""With one of these, a command gets arguments that are not in the line."""
_TO_HOME = ("cd;", "cd&", "cd|", "cd\n")


def words_of(line: str) -> list[str] | None:
    """The words, both as they are written and with the environment's variables filled in."""
    line = line.replace("\\\n", "").replace("\\\r\n", "")
    if _makes_words(line) or (expanded := _expanded(line)) is None:
        return None
    words = _split(line) + (_split(expanded) if expanded != line else [])
    distinct = set(words)
    if len(distinct) > _MAX_WORDS or _FILLING_IN & set(map(os.path.basename, distinct)):
        return None
    return words


def files_of(words: list[str], start: str) -> list[str] | None:
    """Each word as a path, in each folder that a line that starts in `start` may be in."""
    if any(_has_wildcard(os.path.dirname(word)) for word in words):
        return None
    folders = [start]
    words = [word for word in words if word != "--" and len(word) < _MAX_PATH_CHARS]
    for previous, word in dict.fromkeys(zip(["", *words], words, strict=False)):
        is_entered = previous.lower() in _ENTERING
        if is_entered or "-" in (previous[:1], word[:1]):  # also `env -C src` and `env -Csrc`
            found = (path for folder in folders for path in _paths(word, folder, is_entered))
            entered = [path for path in found if is_entered or os.path.isdir(path)]
            if len(folders := list(dict.fromkeys(folders + entered))) > _MAX_FOLDERS:
                return None
    return [path for word in set(words) for folder in folders for path in _paths(word, folder)]


def _makes_words(line: str) -> bool:
    """Whether a substitution, braces, a patch or a bare `cd` gives words or paths of its own."""
    return (
        "`" in line
        or "," in line.partition("{")[2]
        or "\n+++ " in line
        or "*** Begin Patch" in line
        or ("printf" in line and "\\n" in line and "|" in line)
        or any(map(line.replace(" ", "").__contains__, _TO_HOME))
    )


def _expanded(line: str) -> str | None:
    """None if the line has a substitution, or a variable that it may set itself."""
    expanded, *parts = line.split("$")
    if len(parts) > _MAX_WORDS:
        return None
    for part in parts:
        rest = part.lstrip(_NAME)
        name = part.removesuffix(rest)
        may_be_set = name.isidentifier() and line.count(name) > line.count(f"${name}")
        if may_be_set or part.startswith(("{", "(", "'")):
            return None
        value = "." if name == "PWD" else os.environ.get(name) or "_"
        expanded += (" " if part.startswith(".") else value) + rest  # `$.` names no variable
    return expanded


def _split(line: str) -> list[str]:
    """A quoted part comes both whole and split, since it may be a script."""
    spellings = []
    if len(parts := line.split("\\")) > 1:
        escaped = (part[:1].translate(_QUOTED) + part[1:] for part in parts[1:])
        spellings.append(parts[0] + "".join(escaped))
    for quote in ("'", '"', '\\"'):
        # After an apostrophe in a comment or in double quotes, it is the other parts that are quoted.
        may_be_shifted = quote == "'" and ('"' in line or "#" in line or "\\'" in line)
        for first in (1, 2)[: 1 + may_be_shifted] if quote in line else ():
            parts = line.split(quote)
            parts[first::2] = [part.translate(_QUOTED) for part in parts[first::2]]
            spellings.append("".join(parts))
    whole = (word for text in spellings for word in text.translate(_SEPARATORS).split())
    return line.translate(_SEPARATORS).split() + [word.translate(_UNQUOTED) for word in whole]


def _paths(word: str, folder: str, is_path: bool = False) -> list[str]:
    names = {word, word.partition("::")[0]}  # a test's id
    if word[:1] == "-":  # the value in `-sSofile`
        names = {word[at:] for at in range(2, min(len(word), 8)) if word[1:at].isalpha()}
    paths = []
    for name in names:
        path = os.path.join(folder, os.path.expanduser(name))
        if _has_wildcard(name):
            paths += _similar_files(path)
        elif is_path or "/" in name or os.path.lexists(path):
            paths.append(path)
    return paths


def _similar_files(glob: str) -> list[str]:
    """The files that start and end like a pattern."""
    folder, name = os.path.split(glob)
    parts = name.translate(str.maketrans("?[]{}", "*****")).split("*")
    found = os.listdir(folder) if os.path.isdir(folder) else []
    similar = (other for other in found if other.startswith(parts[0]) and other.endswith(parts[-1]))
    return [glob, *(os.path.join(folder, other) for other in similar)]


def _has_wildcard(name: str) -> bool:
    return "*" in name or "?" in name or "[" in name
