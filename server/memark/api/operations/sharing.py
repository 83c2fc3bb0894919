"""Operations that write a repository's team memory."""

from memark.api.operation import Operation
from memark.team import export, sharing

OPERATIONS = (
    Operation("share", sharing.share),
    Operation("share.takeBack", sharing.take_back),
    Operation("team.export", export.export, refresh=False),
)
