"""Reading and changing settings."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import settings
from memark.store.settings import DEFAULTS, LIMITS, Limits, Settings

# Only `sync set` changes these, because it keeps passwords out of the URL and previews the upload.
_SET_BY_SYNC = ("syncBackend", "syncUrl", "syncUser", "syncBranch")


@frozen
class Setting:
    key: str
    value: Any
    default: Any
    source: Literal["variable", "saved", "default"]
    locked: bool
    variable: str | None
    """The environment variable that overrides this setting when it is set."""
    low: float | None
    high: float | None
    choices: list[str]
    description: str


@frozen
class Config:
    values: Settings
    """The effective value of each setting, by key."""
    settings: list[Setting]
    path: str
    """The file that holds the saved values."""


def get_config(library: Library, key: str | None = None) -> Config:
    """Show all settings, or the one named `key`, with their values, ranges and overrides."""
    if key is not None:
        settings.require_known(key)
    return _config(library, [key] if key else list(DEFAULTS))


def set_config(
    library: Library,
    key: str | None = None,
    value: Any = None,
    values: dict[str, Any] | None = None,
) -> Config:
    """Save the setting `key`, or all of `values`.

    Null resets a setting. If one value is invalid, nothing is saved.
    """
    changes = {**(values or {}), **({} if key is None else {key: value})}
    if not changes:
        raise MemarkError("bad-request", tr("Name a setting in key, or several in values."))
    for name in changes.keys() & _SET_BY_SYNC:
        raise MemarkError(
            "bad-setting",
            tr("{key} can only be changed by setting up sync.", key=name),
            command="memark sync set",
        )
    settings.save(library.layout, _with_folder_ids(library, changes))
    return _config(library, list(DEFAULTS))


def require_unlocked(key: str, variable: tuple[str, str] | None) -> None:
    """Refuse to change `key` if `variable`, an environment variable's name and value, overrides it."""
    if variable:
        raise MemarkError(
            "setting-locked",
            tr(
                "{key} is set by the environment variable {name}. Unset the variable first.",
                key=key,
                name=variable[0],
            ),
        )


def _with_folder_ids(library: Library, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """Replace folder names with ids, so that the setting survives a rename."""
    key = "sessionDefaultFolders"
    if changes.get(key) is None:
        return changes
    folders = library.index.folders()
    ids = {folder.name: folder.id for folder in folders} | {
        folder.id: folder.id for folder in folders
    }
    given = settings.validate(key, changes[key])
    for name in given:
        if name not in ids:
            raise MemarkError("unknown-folder", tr("There is no folder {name}.", name=name[:80]))
    return {**changes, key: list(dict.fromkeys(ids[name] for name in given))}


def _config(library: Library, keys: list[str]) -> Config:
    values = library.settings()
    effective = dict(zip(DEFAULTS, values, strict=True))
    saved, descriptions = settings.saved(library.layout), _descriptions()
    listed = []
    for key in keys:
        limits, locking = LIMITS.get(key, Limits()), settings.locking_variable(key)
        listed.append(
            Setting(
                key=key,
                value=effective[key],
                default=DEFAULTS[key],
                source="variable" if locking else "saved" if key in saved else "default",
                locked=bool(locking),
                variable=locking[0] if locking else limits.variable and f"MEMARK_{limits.variable}",
                low=limits.low,
                high=limits.high,
                choices=list(limits.choices),
                description=descriptions.get(key, ""),
            )
        )
    return Config(values, listed, settings.config_file(library.layout))


def _descriptions() -> dict[str, str]:
    return {
        "language": tr("The language of messages. auto follows the editor or the system."),
        "anchors": tr("Give new records ids. When off, logs and notes are plain Markdown."),
        "anchorOnSave": tr("Add missing anchors when an editor saves a library file."),
        "maxChars": tr("The limit, in characters, that the budget of an injection is a share of."),
        "injectRatio": tr(
            "The share of maxChars that an injection can fill, titles included. The rest is not used."
        ),
        "promptChars": tr(
            "The number of characters for memories that match a prompt. 0 sends none."
        ),
        "deltaBodyChars": tr(
            "The number of characters of a changed memory that an update includes."
        ),
        "deltaRuleChars": tr("The number of characters of a changed rule that an update includes."),
        "reminders": tr(
            "Remind an agent to propose a lesson after a correction, at most three times in a session."
        ),
        "recallDry": tr("Compute each injection without sending it."),
        "paused": tr("Send no memory to any session."),
        "sessionDefault": tr("Which memories a new session gets."),
        "sessionDefaultFolders": tr(
            "The folders that a new session gets when sessionDefault is custom."
        ),
        "sessionDays": tr("The number of days that an idle session is remembered."),
        "synonyms": tr("Groups of words that search treats as synonyms."),
        "semantic": tr("Search by meaning too, with a local model."),
        "semanticModel": tr("The model used to search by meaning. Empty means the default model."),
        "recycleDays": tr(
            "The number of days that a memory stays in the trash. 0 keeps it forever."
        ),
        "tombstoneDays": tr("The number of days that a purged id is prevented from coming back."),
        "seeded": tr("Whether the sample memories have been offered."),
        "syncBackend": tr("The kind of remote that the library syncs with."),
        "syncUrl": tr("The URL of the sync remote."),
        "syncUser": tr("The user name for the sync remote."),
        "syncBranch": tr("The Git branch that the library syncs with."),
        "autoPull": tr("Download changes automatically."),
        "autoPush": tr("Upload changes automatically."),
        "guardLibrary": tr(
            "Ask before an agent reviews memories, changes settings or writes into the library."
        ),
    }
