"""A copy of a library file that a sync service made because two devices had changed the file."""

from collections.abc import Iterator

from memark.diagnostics.model import Diagnostic, File, Memories, Related, Rule
from memark.index.entry import Entry
from memark.messages import tr
from memark.store import files
from memark.store.conflict_copies import originals_by_name
from memark.text.parser import parse


def check(file: File) -> Iterator[Diagnostic]:
    if original := file.source.copy_of:
        message = tr(
            "This file is a conflict copy of {path}, so it is kept from models and sync is stopped. Resolve it, or rename it if it is not a copy.",
            path=original,
        )
        related = Related(file.library.layout.absolute(original), 1, tr("The original is here."))
        first_line = file.document.data.partition(b"\n")[0].rstrip()
        yield Diagnostic(RULE.code, "error", message, 0, len(first_line), related=related)


def check_memories(memories: Memories) -> Iterator[tuple[Entry, Diagnostic]]:
    """The memories that a copy has another version of."""
    for copy in memories.library.index.files(kind="copy"):
        path, originals = memories.library.layout.absolute(copy.path), originals_by_name(copy.path)
        entries = [entry for entry in memories.entries if entry.path in originals]
        document = parse((entries and copy.digest and files.read(path)) or b"")
        records = document.anchored
        for entry in entries:
            record = records.get(entry.id)
            if record and document.content(record) != entry.content:
                message = tr(
                    "The conflict copy {path} has another version of this memory.", path=copy.path
                )
                related = Related(path, record.anchor_line, message)
                yield entry, Diagnostic(RULE.code, "error", message, related=related)


RULE = Rule("conflict-copy", check, check_memories=check_memories)
