"""Operations for health checks."""

from memark.api.operation import Operation

OPERATIONS: tuple[Operation, ...] = ()
