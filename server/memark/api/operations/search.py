"""Operations for searching and topics."""

from memark.api.operation import Operation
from memark.library.admin import semantic
from memark.library.memories import searching, topics

OPERATIONS = (
    Operation("search", searching.search),
    Operation("topics.list", topics.list_topics, slow=True),
    Operation("topics.resembling", topics.resembling),
    Operation("topics.separate", topics.separate),
    Operation("semantic.status", semantic.status, slow=True),
    Operation("semantic.enable", semantic.enable, slow=True),
    Operation("semantic.disable", semantic.disable, slow=True),
    Operation("semantic.build", semantic.build, slow=True),
)
