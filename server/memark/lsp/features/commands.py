"""Each operation of the table as the command `memark.<name>`."""

import logging
from typing import Any

from lsprotocol import types
from pygls.exceptions import JsonRpcException

from memark.api.operation import Operation
from memark.api.table import OPERATIONS
from memark.lsp.state import Pool, Session
from memark.messages import MemarkError


def register(session: Session) -> None:
    logging.getLogger("pygls.protocol.json_rpc").addFilter(_is_unexpected)
    for operation in OPERATIONS.values():
        _register(session, operation)


def request_error(error: MemarkError) -> JsonRpcException:
    """A failed request whose `data.code` is Memark's own error code."""
    return JsonRpcException(
        error.message, types.LSPErrorCodes.RequestFailed.value, {"code": error.code}
    )


def _is_unexpected(record: logging.LogRecord) -> bool:
    """A `MemarkError` is a normal reply, but pygls would log it with a traceback like a crash."""
    error = record.exc_info[1] if record.exc_info else None
    return not (isinstance(error, JsonRpcException) and isinstance(error.__cause__, MemarkError))


def _register(session: Session, operation: Operation) -> None:
    @session.command(f"memark.{operation.name}")
    async def run(*arguments: Any) -> dict[str, Any]:
        request = arguments[0] if arguments else None
        request = {} if request == [] else request  # Lua cannot tell an empty object from a list
        try:
            pool: Pool = "background" if operation.slow else "commands"
            return await session.call(operation.name, request, pool)
        except MemarkError as error:
            raise request_error(error) from error
        finally:
            session.poll_now.set()
