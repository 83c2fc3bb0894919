"""What in a record must not reach a model as it is. The index stores this with the record."""

from memark.text.meta import Meta


def assess(text: str, meta: Meta) -> str:
    return ""
