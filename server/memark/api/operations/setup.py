"""Operations that span the whole product: getting started, and its state."""

from memark.api import setup, status
from memark.api.operation import Operation

OPERATIONS = (
    Operation("setup", setup.setup, slow=True),
    Operation("status", status.status, slow=True),
)
