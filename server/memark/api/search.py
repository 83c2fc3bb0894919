"""Operations for searching and topics."""

from memark.api.operation import Operation
from memark.library import searching, topics

OPERATIONS = (
    Operation("search", searching.search),
    Operation("topics.list", topics.list_topics, slow=True),
    Operation("topics.resembling", topics.resembling),
    Operation("topics.separate", topics.separate),
)
