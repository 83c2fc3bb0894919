"""The form of a memory that a model may see. The indexer has already worked it out."""

import json

from memark.index.connection import Index
from memark.index.entry import Entry


def for_model(entry: Entry) -> Entry:
    """The entry with secrets masked and invisible characters removed in its text, tags and triggers."""
    if not entry.risks:
        return entry
    safe = json.loads(entry.risks)
    tags_json = json.dumps(safe["tags"], ensure_ascii=False)
    return entry._replace(
        text=safe["text"],
        title=safe["title"],
        body_at=safe["bodyAt"],
        tags_json=tags_json,
        when_json=json.dumps(safe["when"]) if "when" in safe else entry.when_json,
    )


def has_secret(entry: Entry) -> bool:
    """Whether the entry holds a secret that the user has not dismissed as a false alarm."""
    return bool(entry.risks and json.loads(entry.risks)["secret"])


def has_hidden_text(entry: Entry) -> bool:
    """Whether the entry holds the invisible characters that `hidden-text` reports."""
    return bool(entry.risks and json.loads(entry.risks)["hidden"])


def secret_folder_ids(index: Index) -> set[str]:
    """The folders whose names hold a secret."""
    return {folder.id for folder in index.folders() if _is_secret_name(folder.name)}


def is_in_secret_folder(entry: Entry, secret_folders: set[str]) -> bool:
    """A shelved memory stores its folder's name, which it keeps after the folder is gone."""
    return entry.folder in secret_folders or _is_secret_name(entry.folder_name)


def _is_secret_name(name: str | None) -> bool:
    from memark.text.safety.secrets import is_secret_name  # the hook seldom needs this module

    return bool(name and is_secret_name(name))
