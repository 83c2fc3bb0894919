"""The files that memories cite, which act as path triggers."""

import json

from memark.index.filters import Filter
from memark.index.records import Records
from memark.tuples import NamedTuple


class Citing(NamedTuple):
    key: int
    id: str
    paths: list[str]


def citing(index: Records, where: Filter, text: str | None = None) -> list[Citing]:
    """The records with citations. With `text`, only those that cite a path that it contains."""
    cites = Filter(
        """key IN (SELECT key FROM records WHERE cites IS NOT NULL AND (? IS NULL
        OR EXISTS (SELECT 1 FROM json_each(cites) WHERE instr(?, json_extract(value, '$[0]')))))""",
        (text, text),
    )
    rows = index.rows("key, id, cites", where & cites)
    return [Citing(key, id, [cite[0] for cite in json.loads(stored)]) for key, id, stored in rows]
