"""How much of the injection budget each memory in a file takes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from memark.index.filters import having
from memark.injection import snapshot
from memark.injection.budget import budget_chars
from memark.library.files.served import Source
from memark.library.library import Library
from memark.library.views import folder_names
from memark.text.memory import outline, split
from memark.text.parser import Record


class Cost(NamedTuple):
    record: Record
    chars: int
    share: float
    """The fraction of the budget."""


def costs(library: Library, source: Source, records: Iterable[Record]) -> Iterator[Cost]:
    """The cost of each record that is saved and enabled, using its text as it is being typed."""
    if source.place is None or source.place.kind not in ("notes", "folder"):
        return
    settings, names = library.settings(), folder_names(library.index)
    entries = library.index.select(having(path=source.name, enabled=True))
    saved = {entry.anchor or entry.digest: entry for entry in entries}
    for record in records:
        if entry := saved.get(record.id or record.digest):
            if entry.digest != record.digest:
                text = split(source.document.content(record))[1]
                title, _, body_at = outline(text)
                entry = entry._replace(text=text, title=title, body_at=body_at, risks="")
            chars = snapshot.cost(entry, settings, names.get(entry.folder or ""))
            yield Cost(record, chars, chars / budget_chars(settings))
