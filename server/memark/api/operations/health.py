"""Operations for health checks."""

from memark.api.operation import Operation
from memark.diagnostics import per_memory

OPERATIONS = (
    Operation("health", per_memory.health, slow=True),
    Operation("health.dismiss", per_memory.dismiss),
)
