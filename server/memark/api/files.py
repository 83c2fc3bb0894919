"""Operations on whole files."""

from memark.api.operation import Operation
from memark.library import checkup, compaction, migration, replacement, sidecars, undo

OPERATIONS = (
    Operation("check", checkup.check),
    Operation("migrate", migration.migrate),
    Operation("migrate.rollback", migration.rollback),
    Operation("compact", compaction.compact),
    Operation("replace", replacement.replace),
    Operation("undo", undo.undo),
    Operation("sidecars.rebuild", sidecars.rebuild_sidecars),
)
