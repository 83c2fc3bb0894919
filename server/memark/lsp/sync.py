"""The sync feature."""

from memark.lsp.session import Session


def register(session: Session) -> None:
    pass
