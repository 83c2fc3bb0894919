"""Programs that run another command on this machine."""

import re
from collections.abc import Sequence
from itertools import pairwise

from memark.text.shell.words import Glob, program_name, read_arguments

_UV = (
    "--with --from --python -p --project --directory --package --extra --group --env-file --index"
    " --with-requirements --with-editable"
)
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C --unset --chdir",
    "timeout": "-s -k --signal --kill-after",
    "gtimeout": "-s -k --signal --kill-after",
    "time": "-f -o --format --output",
    "nice": "-n --adjustment",
    "ionice": "-c -n",
    "stdbuf": "-i -o -e",
    "flock": "-w -E --timeout",
    "exec": "-a",
    "xargs": "-I -n -P -L -d -a -E -s --max-args --max-procs --delimiter",
    "npx": "-p --package -c --call",
    "npm exec": "-p --package -w --workspace",
    "uvx": _UV,
    "uv run": _UV,
    "uv tool run": _UV,
    "pipx run": "--spec --python",
    "conda run": "-n -p --name --prefix",
    "dotenv": "-e -v -c",
    "volta run": "--node --npm --pnpm --yarn --env",
    **dict.fromkeys(
        ("nohup", "setsid", "command", "builtin", "caffeinate", "xvfb-run", "busybox"), ""
    ),
    **dict.fromkeys(("bunx", "pnpx", "corepack", "cross-env", "bundle exec", "direnv exec"), ""),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "pixi run"), ""),
}
"""Each wrapper's own options that take a value."""
_WITH_OPERAND = ("timeout", "gtimeout", "flock", "direnv exec")
"""These take one operand before the command."""
_BEFORE_SUBCOMMAND = ("-C", "--dir", "--cwd", "--prefix", "--filter", "-F", "--directory")
_SHELLS = ("sh", "bash", "zsh", "dash", "ksh", "fish", "pwsh", "powershell")
_AFTER_DASHES = ("mise", "fnm", "op", "doppler", "aws-vault")
"""These run what follows `--`."""
_PACKAGE_MANAGERS = ("pnpm", "yarn")
"""These run a package's program if the first operand is no subcommand of their own."""
_OWN_SUBCOMMANDS = ("exec", "dlx", "install", "rm", "unlink", "patch", "ls", "env")
"""Only those that are wrappers, or have the name of a program, need to be told apart."""
_INTERPRETERS = {
    **dict.fromkeys(_SHELLS, ("-o -O", "-c -s -n -Command")),
    **dict.fromkeys(("node", "tsx", "ts-node"), ("-r --import", "-e -p -c --eval --check")),
    **dict.fromkeys(("source", "."), ("", "")),
}
"""Programs that run a file, with their options that take a value and those that run no file."""
_FIND_ACTIONS = ("-exec", "-execdir", "-ok", "-okdir")


def wrapped(words: Sequence[str], piped: Sequence[str]) -> list[list[str]]:
    """The commands that this one runs. `piped` are the words on its standard input."""
    name, rest = program_name(words[0]), words[1:]
    if name == "find":
        return _run_by_find(words)
    if name.rstrip("0123456789.") in ("python", "py"):
        return _run_by_python(rest)
    if name in _INTERPRETERS:
        with_value, without_file = map(str.split, _INTERPRETERS[name])
        arguments = read_arguments(rest, with_value, stop_at_operand=True)
        return _script(arguments.operands) if arguments.value(*without_file) is None else []
    if name in _AFTER_DASHES and "--" in rest:
        return [list(rest[rest.index("--") + 1 :])]
    if name in _PACKAGE_MANAGERS:
        inner = read_arguments(rest, _BEFORE_SUBCOMMAND, stop_at_operand=True).operands
        if inner and inner[0] not in _OWN_SUBCOMMANDS:
            return [inner]
    while name not in _WRAPPERS:
        rest = read_arguments(rest, _BEFORE_SUBCOMMAND, stop_at_operand=True).operands
        if not rest or not any(known.startswith(f"{name} ") for known in _WRAPPERS):
            return []
        name, rest = f"{name} {rest[0]}", rest[1:]
    arguments = read_arguments(rest, _WRAPPERS[name].split(), stop_at_operand=True)
    inner = arguments.operands[name in _WITH_OPERAND :]
    if inner and name in ("uvx", "uv tool run", "pipx run"):  # uvx 'black[d]==24.1'
        inner[0] = re.split(r"[\[=<>~]", inner[0])[0]
    while inner and inner[0].partition("=")[0].isidentifier() and "=" in inner[0]:
        del inner[0]
    if not inner or (name == "command" and arguments.value("-v", "-V") is not None):
        return []
    if "@" in inner[0][1:]:  # npx prisma@5
        inner[0] = inner[0].rpartition("@")[0]
    if name != "xargs":
        return [inner]
    placeholder = arguments.value("-I")
    return _filled(inner, placeholder, piped) if placeholder and piped else [[*inner, *piped]]


def script_of(words: Sequence[str], stdin: str) -> str | None:
    """The text that the command runs as a shell script, if it is given any."""
    name = program_name(words[0])
    if name == "eval":
        return " ".join(words[1:])
    if name == "watch":
        arguments = read_arguments(words[1:], ("-n", "--interval"), stop_at_operand=True)
        return " ".join(arguments.operands)
    if name == "trap":
        return next(iter(read_arguments(words[1:]).operands), None)
    if name == "npx":
        with_value = _WRAPPERS[name].split()
        return read_arguments(words[1:], with_value, stop_at_operand=True).value("-c", "--call")
    if name == "su":
        return read_arguments(words[1:], ("-c", "--command")).value("-c", "--command")
    if name not in _SHELLS:
        return None
    arguments = read_arguments(words[1:], ("-o", "-O", "-Command"), stop_at_operand=True)
    if "-c" in arguments.options:
        return next(iter(arguments.operands), None)
    reads_stdin = "-s" in arguments.options or arguments.operands in ([], ["-"])
    return arguments.value("-Command") or (stdin if reads_stdin else None)


def found_by(words: Sequence[str]) -> list[str]:
    """Patterns for the files that a `find` command finds. Of its tests, only names are applied."""
    end = next((at for at, word in enumerate(words) if word.startswith(("-", "(", "!"))), None)
    folders = list(words[1:end]) or ["."]
    names = [
        name
        for before, test, name in zip(words, words[1:], words[2:], strict=False)
        if test in ("-name", "-iname") and before not in ("!", "-not")
    ]
    is_flat = ("-maxdepth", "1") in pairwise(words)
    between = "/" if is_flat else "/**/"
    return [Glob(folder + between + name) for folder in folders for name in names or ["*"]]


def _run_by_python(rest: Sequence[str]) -> list[list[str]]:
    words = iter(rest)
    for word in words:
        letters, runs_module, module = word.partition("m")
        if word in ("-X", "-W"):
            next(words, None)
        elif word == "-" or not word.startswith("-"):
            return _script([word, *words])
        elif word.startswith(("-X", "-W", "--")):
            continue
        elif "c" in letters:
            break
        elif runs_module:
            return [[module, *words] if module else list(words)]
    return []


def _script(words: Sequence[str]) -> list[list[str]]:
    """`bash deploy.sh prod` runs `./deploy.sh prod`."""
    if not words or words[0] == "-":
        return []
    return [[words[0] if "/" in words[0] else f"./{words[0]}", *words[1:]]]


def _run_by_find(words: Sequence[str]) -> list[list[str]]:
    commands = []
    for start in (at + 1 for at, word in enumerate(words) if word in _FIND_ACTIONS):
        end = next((at for at in range(start, len(words)) if words[at] in (";", "+")), None)
        commands += _filled(words[start:end], "{}", found_by(words))
    return commands


def _filled(words: Sequence[str], placeholder: str, values: Sequence[str]) -> list[list[str]]:
    return [
        [value if word == placeholder else word.replace(placeholder, value) for word in words]
        for value in values
    ]
