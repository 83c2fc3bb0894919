"""Operations on a clone's team memory: its state, trust, and its unmerged changes."""

from memark.api.operation import Operation
from memark.team import status, trust, unmerged

OPERATIONS = (
    Operation("team.status", status.status),
    Operation("team.trust", trust.trust),
    Operation("team.revoke", trust.revoke),
    Operation("team.accept", unmerged.accept),
)
