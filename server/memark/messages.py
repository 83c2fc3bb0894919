"""What Memark says to a person: messages in their language, and the error that carries one."""

import json
import os
from contextvars import ContextVar
from functools import cache

LANGUAGE: ContextVar[str] = ContextVar("language", default="en")
"""Set by a front end for the request that it is serving."""


class MemarkError(Exception):
    """A refusal with a stable code, and a message that names the cause and the way out."""

    def __init__(self, code: str, message: str) -> None:
        super().__init__(message)
        self.code = code
        self.message = message


def tr(template: str, /, **values: object) -> str:
    """Translate an English template, which must be a literal, and fill in its `{names}`."""
    return _catalogue(LANGUAGE.get()).get(template, template).format(**values)


def use_language(setting: str, locale: str | None = None) -> None:
    """Follow the `language` setting; under `auto`, the editor's locale or the environment's."""
    if setting == "auto":
        setting = locale or os.environ.get("LC_ALL") or os.environ.get("LANG") or "en"
    LANGUAGE.set("zh" if setting.lower().startswith("zh") else "en")


@cache
def _catalogue(language: str) -> dict[str, str]:
    translations: dict[str, str] = {}
    if language != "en":
        for entry in os.scandir(os.path.join(os.path.dirname(__file__), "locale", language)):
            with open(entry.path, encoding="utf-8") as file:
                translations.update(json.load(file))
    return translations
