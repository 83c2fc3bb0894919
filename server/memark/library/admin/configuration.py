"""Settings as a person reads and changes them."""

from collections.abc import Mapping
from typing import Any, Literal

from attrs import frozen

from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.store import settings
from memark.store.settings import DEFAULTS, LIMITS, Limits, Settings

# `sync set` keeps passwords out of the address, and says what will be uploaded before it is.
_SET_BY_SYNC = ("syncBackend", "syncUrl", "syncUser", "syncBranch")


@frozen
class Setting:
    key: str
    value: Any
    default: Any
    source: Literal["variable", "saved", "default"]
    locked: bool
    variable: str | None
    """The environment variable that locks it, or that would."""
    low: float | None
    high: float | None
    choices: list[str]
    description: str


@frozen
class Config:
    values: Settings
    """What is in force, by key."""
    settings: list[Setting]
    path: str
    """The file that holds the saved values."""


def get_config(library: Library, key: str | None = None) -> Config:
    """All settings, or the one that `key` names: each one's value, range, and what locks it."""
    if key is not None:
        settings.require_known(key)
    return _config(library, [key] if key else list(DEFAULTS))


def set_config(
    library: Library,
    key: str | None = None,
    value: Any = None,
    values: dict[str, Any] | None = None,
) -> Config:
    """Save the setting `key`, or all of `values`, or nothing if one is refused. Null resets one."""
    changes = {**(values or {}), **({} if key is None else {key: value})}
    if not changes:
        raise MemarkError("bad-request", tr("Name a setting in key, or several in values."))
    for name in changes.keys() & _SET_BY_SYNC:
        raise MemarkError("bad-setting", tr("{key} is changed with: memark sync set", key=name))
    settings.save(library.layout, _with_folder_ids(library, changes))
    return _config(library, list(DEFAULTS))


def require_unlocked(key: str, variable: tuple[str, str] | None) -> None:
    """`variable` is the name and value of the one that overrides `key`, if one does."""
    if variable:
        raise MemarkError(
            "setting-locked",
            tr("{key} is set by the variable {name}. Unset that first.", key=key, name=variable[0]),
        )


def _with_folder_ids(library: Library, changes: Mapping[str, Any]) -> Mapping[str, Any]:
    """Folders may be given by name. Their ids are saved, so that a rename does not matter."""
    key = "sessionDefaultFolders"
    if changes.get(key) is None:
        return changes
    folders = library.index.folders()
    ids = {each.name: each.id for each in folders} | {each.id: each.id for each in folders}
    given = settings.validate(key, changes[key])
    for name in given:
        if name not in ids:
            raise MemarkError("unknown-folder", tr("There is no folder {name}.", name=name[:80]))
    return {**changes, key: list(dict.fromkeys(ids[name] for name in given))}


def _config(library: Library, keys: list[str]) -> Config:
    values = library.settings()
    in_force = dict(zip(DEFAULTS, values, strict=True))
    saved, descriptions = settings.saved(library.layout), _descriptions()
    listed = []
    for key in keys:
        limits, locking = LIMITS.get(key, Limits()), settings.locking_variable(key)
        listed.append(
            Setting(
                key=key,
                value=in_force[key],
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
        "maxChars": tr("The most characters that an injection can have."),
        "injectRatio": tr("The share of maxChars that is filled. The rest is sent as titles."),
        "promptChars": tr("Characters of memories that match a prompt. 0 sends none."),
        "deltaBodyChars": tr("Characters of a changed memory that an update sends."),
        "deltaRuleChars": tr("Characters of a changed rule that an update sends."),
        "recallDry": tr("Work out each injection, and send nothing."),
        "paused": tr("Send no memory to any session."),
        "sessionDefault": tr("What a new session gets."),
        "sessionDefaultFolders": tr("The folders that a new session gets under custom."),
        "sessionDays": tr("Days for which an idle session is remembered."),
        "synonyms": tr("Groups of words that search takes to mean the same."),
        "semantic": tr("Search by meaning too, with a local model."),
        "semanticModel": tr("The model for that. Empty means the default one."),
        "recycleDays": tr("Days that a memory stays in the trash. 0 keeps it for good."),
        "tombstoneDays": tr("Days for which a purged id is kept from coming back."),
        "seeded": tr("The sample memories have been offered."),
        "syncBackend": tr("What the library syncs through."),
        "syncUrl": tr("The address that it syncs with."),
        "syncUser": tr("The user name for that address."),
        "syncBranch": tr("The Git branch that it syncs with."),
        "autoPull": tr("Fetch changes without being asked."),
        "autoPush": tr("Upload changes without being asked."),
    }
