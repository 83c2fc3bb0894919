"""Operations on memories, folders, tags, shelves and projects."""

from memark.api.operation import Operation
from memark.api.table import run
from memark.library.admin import backups
from memark.library.library import Library
from memark.library.lifecycle import inbox, missing_files, moves, retention
from memark.library.memories import editing, folders, listing, overview, projects, tags
from memark.store.writing.backups import KEEP

UNDO_DEPTH = KEEP["undo"]
"""How many operations in a row can be undone."""


def conflicted_files(library: Library) -> list[str]:
    """The paths of library files with a conflict, whose memories may be missing from results."""
    names = run(library, library.index.conflicted_files, refresh=False)
    return [library.layout.absolute(name) for name in names]


OPERATIONS = (
    Operation("add", editing.add),
    Operation("show", editing.show),
    Operation("list", listing.list_memories),
    Operation("overview", overview.overview),
    Operation("edit", editing.edit),
    Operation("duplicate", editing.duplicate),
    Operation("batch", editing.batch),
    Operation("move", editing.move),
    Operation("strength.infer", editing.infer_strength),
    Operation("review", inbox.review),
    Operation("accept", moves.accept),
    Operation("reject", moves.reject),
    Operation("archive", moves.archive),
    Operation("merge", moves.merge),
    Operation("trash", moves.trash),
    Operation("restore", moves.restore),
    Operation("purge", moves.purge),
    Operation("proposals.diff", inbox.diff),
    Operation("folders.list", overview.list_folders),
    Operation("folders.create", folders.create),
    Operation("folders.rename", folders.rename),
    Operation("folders.reorder", folders.reorder),
    Operation("folders.move", folders.shift),
    Operation("folders.delete", folders.delete),
    Operation("tags.list", overview.list_tags),
    Operation("tags.add", tags.add),
    Operation("tags.rename", tags.rename),
    Operation("tags.delete", tags.delete),
    Operation("projects.list", overview.list_projects),
    Operation("projects.set", projects.update),
    Operation("projects.link", projects.link),
    Operation("projects.unlink", projects.unlink),
    Operation("missing.list", missing_files.list_missing),
    Operation("missing.restore", missing_files.restore),
    Operation("missing.trash", missing_files.trash),
    Operation("trash.status", retention.status),
    Operation("trash.prune", retention.prune_trash),
    Operation("trash.retention", retention.set_retention),
    Operation("tombstones.prune", retention.prune_tombstones),
    Operation("backups.list", backups.list_backups),
    Operation("backups.recover", backups.recover),
    Operation("backups.prune", backups.prune),
    Operation("backups.clear", backups.clear),
)
