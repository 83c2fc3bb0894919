"""Messages in the user's language, and the error that carries one."""

import json
import os
from contextvars import ContextVar
from functools import cache

LANGUAGE: ContextVar[str] = ContextVar("language", default="en")
"""Set by a front end for the request that it is serving."""


class MemarkError(Exception):
    """An error with a stable code, and a message that names the cause and what to do next.

    Editors and the panel show `message`, so it must not name a command-line command. One that
    helps goes in `command`, which only a terminal shows.
    """

    def __init__(self, code: str, message: str, *, command: str | None = None) -> None:
        super().__init__(message)
        self.code = code
        self.message = message
        self.command = command


def with_command(message: str, command: str | None) -> str:
    """A message as a terminal shows it, followed by the command that helps."""
    return f"{message} {tr('Run: {command}', command=command)}" if command else message


def tr(template: str, /, **values: object) -> str:
    """Translate an English template, which must be a literal, and fill in its `{names}`."""
    return _catalogue(LANGUAGE.get()).get(template, template).format(**values)


def trn(singular: str, plural: str, count: int, /, **values: object) -> str:
    """Like `tr`, for a sentence about `{count}` things.

    Chinese has no plural forms, so the catalogue has one translation, under the English plural.
    """
    english = singular if count == 1 else plural
    return _catalogue(LANGUAGE.get()).get(plural, english).format(count=count, **values)


def use_language(setting: str, locale: str | None = None) -> None:
    """Follow the `language` setting; under `auto`, the editor's locale or the environment's."""
    if setting == "auto":
        setting = locale or os.environ.get("LC_ALL") or os.environ.get("LANG") or "en"
    LANGUAGE.set("zh" if setting.lower().startswith("zh") else "en")


@cache
def _catalogue(language: str) -> dict[str, str]:
    if language == "en":
        return {}
    path = os.path.join(os.path.dirname(__file__), "locale", f"{language}.json")
    with open(path, encoding="utf-8") as file:
        translations: dict[str, str] = json.load(file)
    return translations
