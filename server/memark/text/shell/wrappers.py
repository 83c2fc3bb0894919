"""Programs that run another command on this machine."""

import re
from collections.abc import Sequence
from itertools import dropwhile, takewhile

from memark.text.shell.git_commands import read_git
from memark.text.shell.searches import found_by
from memark.text.shell.words import UNKNOWN, program_name, read_arguments
from memark.tuples import NamedTuple

_UV = (
    "--with --from --python -p --project --directory --package --extra --group --env-file --index"
    " --with-requirements --with-editable"
)
_WRAPPERS = {
    "sudo": "-u -g -h -p -C -D -R -T -U --user --group --chdir",
    "doas": "-u -C",
    "env": "-u -C -S --unset --chdir --split-string",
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
    "npm exec": "-p --package -w --workspace -c --call",
    "uvx": _UV,
    "uv run": _UV,
    "uv tool run": _UV,
    "pipx run": "--spec --python",
    "conda run": "-n -p --name --prefix --cwd",
    "strace": "-o -e -p -s",
    "dotenv": "-e -v -c",
    "volta run": "--node --npm --pnpm --yarn --env",
    **dict.fromkeys(
        ("nohup", "setsid", "command", "builtin", "caffeinate", "xvfb-run", "busybox"), ""
    ),
    **dict.fromkeys(("taskset", "chronic", "unbuffer", "entr", "git bisect run"), ""),
    **dict.fromkeys(("bunx", "pnpx", "corepack", "cross-env", "bundle exec", "direnv exec"), ""),
    **dict.fromkeys(("pnpm exec", "pnpm dlx", "yarn exec", "yarn dlx", "bun x"), ""),
    **dict.fromkeys(("poetry run", "pipenv run", "pdm run", "hatch run", "pixi run"), ""),
}
"""Each wrapper's own options that take a value."""
_WITH_OPERAND = ("timeout", "gtimeout", "flock", "taskset", "direnv exec")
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
_FOLDER_OPTIONS = {
    "env": "-C --chdir",
    "sudo": "-D --chdir",
    "pnpm": "-C --dir",
    "poetry": "-C --directory",
    "mise": "-C --cd",
    "git": "-C",
    **dict.fromkeys(("uv", "uvx"), "--directory"),
    **dict.fromkeys(("yarn", "bun", "conda"), "--cwd"),
}
"""With one of these, a wrapper runs its command in another folder."""
_SCRIPT_OPTIONS = {
    **dict.fromkeys(("su", "runuser", "script"), "-c --command"),
    "nix-shell": "--run --command",
    "nodemon": "-x --exec",
}
"""The value of one of these is run by a shell."""
_SCRIPT_OPERANDS = {
    "concurrently": "-n -c -p --names --prefix",
    "hyperfine": "-w -r -n --warmup --runs",
}
"""Programs that run each operand as a script, with their options that take a value."""
_MAX_VALUES = 100
"""How many values are put in the place of `{}`."""


class Wrapped(NamedTuple):
    commands: Sequence[Sequence[str]] = ()
    script: str | None = None
    """Text that is run by a shell."""
    folder: str | None = None
    """Where they run, if the wrapper changes the folder."""


def wrapped(words: Sequence[str], piped: Sequence[str]) -> Wrapped:
    """What a command runs. `piped` are the words on its standard input."""
    name = program_name(words[0])
    words = _split_by_env(words) if name == "env" else words
    commands = _commands_of(words, piped)
    own_words = words[1 : len(words) - len(commands[0])] if commands else ()
    options = _FOLDER_OPTIONS.get(name, "").split()
    folder = read_arguments(own_words, options).value(*options)
    if name == "git" and (script := _run_by_git(words[1:])):
        return Wrapped((), script, UNKNOWN)  # at the root of the checkout, or in a submodule
    return Wrapped(commands, _script_of(words, piped), folder)


def _split_by_env(words: Sequence[str]) -> Sequence[str]:
    """`env -S 'a b' c` is `env a b c`."""
    arguments = read_arguments(words[1:], _WRAPPERS["env"].split(), stop_at_operand=True)
    if (text := arguments.value("-S", "--split-string")) is None:
        return words
    split = [re.sub("['\"]", "", word) for word in re.findall(r"""(?:'[^']*'|"[^"]*"|\S)+""", text)]
    folders = [f"--chdir={folder}" for folder in arguments.all("-C", "--chdir")]
    return ["env", *folders, *split, *arguments.operands]


def _commands_of(words: Sequence[str], piped: Sequence[str]) -> list[list[str]]:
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
    if name == "nix":
        start = next((at for at, word in enumerate(rest, 1) if word in ("-c", "--command")), None)
        return [list(rest[start:])] if start else []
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
    inner = list(dropwhile(_is_assignment, inner))
    if not inner or (name == "command" and arguments.value("-v", "-V") is not None):
        return []
    if "@" in inner[0][1:]:  # npx prisma@5
        inner[0] = inner[0].rpartition("@")[0]
    if name != "xargs":
        return [inner]
    placeholder = arguments.value("-I")
    return _filled(inner, placeholder, piped) if placeholder and piped else [[*inner, *piped]]


def _is_assignment(word: str) -> bool:
    return "=" in word and word.partition("=")[0].isidentifier()


def _script_of(words: Sequence[str], piped: Sequence[str]) -> str | None:
    name, rest = program_name(words[0]), words[1:]
    if name in _SCRIPT_OPTIONS:
        options = _SCRIPT_OPTIONS[name].split()
        return read_arguments(rest, options).value(*options)
    if name in _SCRIPT_OPERANDS:
        return _each(read_arguments(rest, _SCRIPT_OPERANDS[name].split()).operands)
    if name in _SHELLS:
        return _run_by_shell(rest, " ".join(piped))
    match [name, *rest]:
        case ["eval", *script] | ["cmd", "/c" | "/C", *script]:
            return " ".join(script)
        case ["watch", *_]:
            return " ".join(
                read_arguments(rest, ("-n", "--interval"), stop_at_operand=True).operands
            )
        case ["trap", *_]:
            return next(iter(read_arguments(rest).operands), None)
        case ["npx", *given] | ["npm", "exec", *given]:
            with_value = _WRAPPERS["npm exec"].split()
            return read_arguments(given, with_value, stop_at_operand=True).value("-c", "--call")
        case ["flock", *_]:
            given = read_arguments(rest, _WRAPPERS[name].split(), stop_at_operand=True).operands
            return " ".join(given[2:3]) if given[1:2] in (["-c"], ["--command"]) else None
        case ["parallel", *_]:
            return _run_by_parallel(rest, piped)
    return None


def _each(scripts: Sequence[str]) -> str:
    """One script that runs each of these in a shell of its own."""
    return "".join(f"( {script}\n)\n" for script in scripts)


def _run_by_shell(rest: Sequence[str], stdin: str) -> str | None:
    arguments = read_arguments(rest, ("-o", "-O", "-Command"), stop_at_operand=True)
    if arguments.has("-c"):
        return next(iter(arguments.operands), None)
    reads_stdin = arguments.has("-s") or arguments.operands in ([], ["-"])
    return arguments.value("-Command") or (stdin if reads_stdin else None)


def _run_by_git(rest: Sequence[str]) -> str | None:
    git = read_git(rest)
    if git.subcommand == "rebase":
        return _each(read_arguments(git.words, ("-x", "--exec")).all("-x", "--exec"))
    if git.subcommand == "submodule" and "foreach" in git.words:
        given = git.words[git.words.index("foreach") + 1 :]
        return " ".join(read_arguments(given, stop_at_operand=True).operands)
    return None


def _run_by_parallel(rest: Sequence[str], piped: Sequence[str]) -> str:
    given = read_arguments(rest, ("-j", "-n", "--jobs"), stop_at_operand=True).operands
    end = given.index(":::") if ":::" in given else len(given)
    template, values = " ".join(given[:end]), given[end + 1 :] or piped or [UNKNOWN]
    template += " {}" * ("{}" not in template)
    return _each([template.replace("{}", value) for value in values[:_MAX_VALUES]])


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
    commands: list[list[str]] = []
    rest, found = iter(words), found_by(words)
    for word in rest:
        if word in _FIND_ACTIONS and len(commands) < _MAX_VALUES:
            action = list(takewhile(lambda word: word not in (";", "+"), rest))
            commands += _filled(action, "{}", found)
    return commands


def _filled(words: Sequence[str], placeholder: str, values: Sequence[str]) -> list[list[str]]:
    return [
        [value if word == placeholder else word.replace(placeholder, value) for word in words]
        for value in values[:_MAX_VALUES]
    ]
