"""Operations for journals, import, export and settings."""

from memark.api.operation import Operation

OPERATIONS: tuple[Operation, ...] = ()
