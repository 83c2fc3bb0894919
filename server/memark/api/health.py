"""Operations for health checks."""

from memark.api.operation import Operation
from memark.library import health

OPERATIONS = (
    Operation("health", health.health, slow=True),
    Operation("health.dismiss", health.dismiss),
)
