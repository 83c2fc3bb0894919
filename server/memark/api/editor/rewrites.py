"""Migrating and compacting a file that is open. The editor applies the edits to its own text."""

from memark.library.files import compaction, migration
from memark.library.files.served import Source
from memark.library.library import Library
from memark.messages import MemarkError
from memark.store import plans
from memark.text.edits import Edit, apply_edits, removals


class Migration:
    """A plan to give each block of a file an anchor."""

    def __init__(self, library: Library, source: Source) -> None:
        library.require_anchors()
        self._layout, self._source = library.layout, source
        self._plan = migration.plan(library.layout, source)
        self.titles = [insertion.title for insertion in self._plan.operations]
        self.edits = migration.edits(source, self._plan) if self.titles else []

    def back_up(self) -> None:
        """Call this before the editor applies the edits."""
        result = apply_edits(self._source.document.data, self.edits)
        migration.back_up(self._layout, [self._source], {self._source.name: result})

    def finish(self) -> None:
        """Call this once the edits are applied, so that their ids are not used again."""
        plans.discard(self._layout, self._plan.plan_id)


class Compaction:
    """A plan to archive a file's oldest memories until it fits in `size` bytes."""

    def __init__(self, library: Library, source: Source, size: int | None) -> None:
        self._library, self._source = library, source
        self._plan = compaction.plan(library, source, size)
        self.titles = [memory.title for memory in self._plan.archived]
        self.edits = removals(source.document, [memory.id for memory in self._plan.archived])

    @staticmethod
    def needs_size(source: Source) -> bool:
        """Whether this is a library file that has no default size."""
        return source.place is not None and compaction.default_size(source) is None

    def archive(self) -> list[Edit]:
        """Write the memories to the archive, and return the edits that remove them from the file."""
        return compaction.archive_from_editor(self._library, self._source, self._plan)


def outdated(source: Source) -> MemarkError:
    """The error for a plan whose file has changed in the editor."""
    return migration.stale_plan(source.path)
