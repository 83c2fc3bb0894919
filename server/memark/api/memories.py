"""Operations on memories."""

from memark.api.operation import Operation
from memark.library import listing, memories

OPERATIONS = (
    Operation("add", memories.add),
    Operation("show", memories.show),
    Operation("list", listing.list_memories),
)
