"""Operations on the record: each memory's versions, and what sessions were sent."""

from memark.api.operation import Operation
from memark.library.memories import history

OPERATIONS = (
    Operation("history", history.list_versions),
    Operation("history.restore", history.restore_version),
)
