"""Operations for health checks."""

from memark.api.operation import Operation
from memark.diagnostics import autofix, citation_places, per_memory
from memark.diagnostics.stale import review

OPERATIONS = (
    Operation("health", per_memory.health, slow=True),
    Operation("health.dismiss", per_memory.dismiss),
    Operation("stale", review.stale, slow=True),
    Operation("stale.confirm", review.confirm),
    Operation("citations", citation_places.citations, slow=True),
    Operation("check.fix", autofix.fix),
)
