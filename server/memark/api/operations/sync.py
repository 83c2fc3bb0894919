"""Operations for sync."""

from memark.api.operation import Operation
from memark.sync import run, setup

OPERATIONS = (
    Operation("sync", run.sync, slow=True),
    Operation("sync.set", setup.set_up, slow=True),
    Operation("sync.status", setup.show_status),
)
