"""Operations for connecting agents."""

from memark.api.operation import Operation

OPERATIONS: tuple[Operation, ...] = ()
