"""Settings. An environment variable overrides the saved value, which overrides the default."""

import json
import os
from collections.abc import Mapping
from typing import Any

from memark.messages import MemarkError, tr
from memark.store.environment import variable
from memark.store.json_file import read_json, write_json
from memark.store.layout import Layout
from memark.tuples import NamedTuple


class Settings(NamedTuple):
    """The values in force. A field is saved under its name in camel case."""

    language: str = "auto"
    anchors: bool = True
    anchor_on_save: bool = False
    max_chars: int = 12_000
    inject_ratio: float = 0.8
    prompt_chars: int = 1500
    delta_body_chars: int = 400
    delta_rule_chars: int = 4000
    reminders: bool = True
    recall_dry: bool = False
    paused: bool = False
    session_default: str = "ask"
    session_default_folders: tuple[str, ...] = ()
    session_days: int = 30
    synonyms: tuple[tuple[str, ...], ...] = ()
    semantic: bool = False
    semantic_model: str = ""
    recycle_days: int = 30
    tombstone_days: int = 90
    seeded: bool = False
    sync_backend: str = "off"
    sync_url: str = ""
    sync_user: str = ""
    sync_branch: str = "main"
    auto_pull: bool = True
    auto_push: bool = True
    guard_library: bool = True


class Limits(NamedTuple):
    variable: str | None = None
    low: float | None = None
    high: float | None = None
    choices: tuple[str, ...] = ()


LIMITS = {
    "language": Limits("LANGUAGE", choices=("auto", "en", "zh")),
    "maxChars": Limits("MAX_CHARS", 1000, 200_000),
    "injectRatio": Limits("COMPRESS_RATIO", 0.1, 1),
    "promptChars": Limits("PROMPT_CHARS", 0, 10_000),
    "deltaBodyChars": Limits("DELTA_BODY", 20, 20_000),
    "deltaRuleChars": Limits("ANCHOR_MAX", 100, 20_000),
    "recallDry": Limits("RECALL_DRY"),
    "sessionDefault": Limits(choices=("ask", "none", "all", "custom")),
    "sessionDays": Limits(None, 1, 3650),
    "recycleDays": Limits("RECYCLE_DAYS", 0, 3650),
    "tombstoneDays": Limits("TOMBSTONE_DAYS", 1, 3650),
    "syncBackend": Limits(choices=("off", "git", "webdav")),
}


def camel(name: str) -> str:
    first, *rest = name.split("_")
    return first + "".join(map(str.capitalize, rest))


DEFAULTS = {camel(name): value for name, value in Settings()._asdict().items()}
_OVERRIDDEN = [key for key, limits in LIMITS.items() if limits.variable]


def config_file(layout: Layout) -> str:
    named = variable("CONFIG")
    return os.path.abspath(named[1]) if named else os.path.join(layout.state, "config.json")


def locking_variable(key: str) -> tuple[str, str] | None:
    """The name and value of the environment variable that overrides a setting, if one does."""
    name = LIMITS[key].variable if key in LIMITS else None
    return variable(name) if name else None


def load(layout: Layout) -> Settings:
    """The settings in force. An invalid value is reported and skipped."""
    given = [(key, "config.json", value) for key, value in saved(layout).items()]
    given += [(key, *named) for key in _OVERRIDDEN if (named := locking_variable(key))]
    values = dict(DEFAULTS)
    for key, origin, value in given:
        try:
            if key not in DEFAULTS:
                _refuse_misspelt(key)
            elif value is not None:
                values[key] = validate(key, value)
        except MemarkError as error:
            layout.errors.record_once("settings", f"{origin}: {error.message}")
    return Settings(*values.values())


def saved(layout: Layout) -> dict[str, Any]:
    """The contents of the config file. A damaged file is moved to the backups."""
    try:
        return read_json(config_file(layout))
    except ValueError as error:
        from memark.store.writing import backups

        folder = backups.set_aside(layout, config_file(layout))
        layout.errors.record(
            "settings",
            tr(
                "The settings were damaged ({cause}), and are back at their defaults. The old file is in {path}.",
                cause=error,
                path=folder,
            ),
        )
        return {}


def save(layout: Layout, changes: Mapping[str, object]) -> None:
    """Save all of these settings, or none if one is invalid. The value None resets a setting.

    This takes the write lock, so the caller must not hold it.
    """
    from memark.store.writing.lock import locked

    checked = {}
    for key, value in changes.items():
        require_known(key)
        if locking := locking_variable(key):
            raise MemarkError(
                "setting-locked",
                tr(
                    "{key} is set by the variable {name}. Unset that first.",
                    key=key,
                    name=locking[0],
                ),
            )
        checked[key] = None if value is None else validate(key, value)
    with locked(layout):
        merged = {
            key: value for key, value in {**saved(layout), **checked}.items() if value is not None
        }
        write_json(config_file(layout), merged, durable=True, indent=2)


def require_known(key: str) -> None:
    if key not in DEFAULTS:
        raise MemarkError(
            "unknown-setting",
            tr(
                "There is no setting {key}. The settings are: {keys}.",
                key=key[:80],
                keys=", ".join(DEFAULTS),
            ),
        )


def validate(key: str, value: object) -> Any:
    """Convert a value to its setting's type, also from text that the user typed."""
    default, limits = DEFAULTS[key], LIMITS.get(key, Limits())
    given = value
    if isinstance(value, str) and not isinstance(default, str):
        try:
            if isinstance(default, bool):
                value = json.loads({"on": "true", "off": "false"}.get(value.lower(), value.lower()))
            else:
                value = json.loads(value) if isinstance(default, tuple) else float(value)
        except (ValueError, RecursionError):
            value = None
    if isinstance(default, bool):
        expected, valid = "true, false", value in (0, 1)
    elif isinstance(default, str):
        if key == "language" and isinstance(value, str):
            value = value.replace("_", "-").partition("-")[0].lower()
        expected = ", ".join(limits.choices) or tr("text")
        valid = _is_text_list([value]) and (not limits.choices or value in limits.choices)
    elif isinstance(default, tuple):
        nested = key == "synonyms"
        expected = '[["…", "…"], …]' if nested else '["…", …]'
        if isinstance(value, list | tuple) and all(
            map(_is_text_list, value if nested else [value])
        ):
            return tuple(map(tuple, value)) if nested else tuple(value)
        valid = False
    else:
        expected = f"{limits.low} … {limits.high}"
        valid = (
            isinstance(value, int | float)
            and not isinstance(value, bool)
            and (limits.low or 0) <= value <= (limits.high or 0)
            and type(default)(value) == value
        )
    if not valid:
        raise MemarkError(
            "bad-setting",
            tr(
                "{key} cannot be {value}. It takes: {expected}.",
                key=key,
                value=repr(given)[:60],
                expected=expected,
            ),
        )
    return type(default)(value)


def _is_text_list(value: object) -> bool:
    return isinstance(value, list | tuple) and all(
        isinstance(item, str) and item.encode(errors="replace").decode() == item for item in value
    )


def _refuse_misspelt(key: str) -> None:
    """Refuse a misspelling of a known key. Any other key may belong to a later version."""
    plain = key.lower().replace("_", "").replace("-", "")
    if meant := next((known for known in DEFAULTS if known.lower() == plain), None):
        raise MemarkError(
            "unknown-setting", tr("{key} is ignored. Spell it {meant}.", key=key, meant=meant)
        )
