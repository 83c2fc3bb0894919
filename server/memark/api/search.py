"""Operations for searching and topics."""

from memark.api.operation import Operation

OPERATIONS: tuple[Operation, ...] = ()
