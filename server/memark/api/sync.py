"""Operations for sync."""

from memark.api.operation import Operation

OPERATIONS: tuple[Operation, ...] = ()
