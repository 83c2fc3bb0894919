"""The form of a memory that a model may see. The work was done when it was indexed."""

import json

from memark.index.entry import Entry


def for_model(entry: Entry) -> Entry:
    """With secrets masked and hidden text removed, in its title, text and tags."""
    if not entry.risks:
        return entry
    safe = json.loads(entry.risks)
    tags_json = json.dumps(safe["tags"], ensure_ascii=False)
    return entry._replace(
        text=safe["text"], title=safe["title"], body_at=safe["bodyAt"], tags_json=tags_json
    )


def has_secret(entry: Entry) -> bool:
    """Whether it holds one that nobody has called a false alarm."""
    return bool(entry.risks and json.loads(entry.risks)["secret"])


def has_hidden_text(entry: Entry) -> bool:
    return bool(entry.risks and json.loads(entry.risks)["hidden"])
