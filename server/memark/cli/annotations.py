"""The problems of `check` as GitHub Actions' workflow commands, which annotate a pull request."""

import os

from memark.cli.console import Json

_LEVELS = {"error": "error", "warning": "warning"}
_IN_MESSAGE = {"%": "%25", "\r": "%0D", "\n": "%0A"}
_IN_PROPERTY = _IN_MESSAGE | {":": "%3A", ",": "%2C"}


def annotation(path: str, problem: Json) -> str:
    """One line, in which no file name or message can end the command or start another."""
    root = os.path.join(os.path.realpath(os.environ.get("GITHUB_WORKSPACE") or "."), "")
    name = path.removeprefix(root).replace(os.sep, "/").translate(str.maketrans(_IN_PROPERTY))
    message = problem["message"].translate(str.maketrans(_IN_MESSAGE))
    level = _LEVELS.get(problem["severity"], "notice")
    return f"::{level} file={name},line={problem['line']},title={problem['code']}::{message}"
