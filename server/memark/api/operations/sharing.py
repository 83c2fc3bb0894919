"""Operations that write a repository's team memory."""

from memark.api.operation import Operation
from memark.team import export

OPERATIONS = (Operation("team.export", export.export, refresh=False),)
