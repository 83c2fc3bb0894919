"""Operations on whole files."""

from memark.api.operation import Operation
from memark.diagnostics import runner
from memark.library.files import compaction, migration, replacement, resolution, sidecars
from memark.library.lifecycle import undo

OPERATIONS = (
    Operation("check", runner.check),
    Operation("migrate", migration.migrate),
    Operation("migrate.rollback", migration.rollback),
    Operation("compact", compaction.compact),
    Operation("replace", replacement.replace),
    Operation("resolve", resolution.resolve),
    Operation("undo", undo.undo),
    Operation("sidecars.rebuild", sidecars.rebuild_sidecars),
)
