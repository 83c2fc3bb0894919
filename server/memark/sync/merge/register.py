"""One field of one item, with its ancestry. Joining never drops a version that nobody replaced."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

from memark.text.ids import digest

FINGERPRINT = 16
_LINEAGE = 12


class Version(NamedTuple):
    id: str
    """The value's fingerprint, then a digest of the ids that this version replaced, if any.

    Devices therefore need no names or counters, and the same edit made twice is one version.
    """
    at: int
    """Seconds since the epoch. This only picks the winner among concurrent versions."""
    value: Any


class Register(NamedTuple):
    heads: tuple[Version, ...] = ()
    """The versions that nobody has replaced, in the order of their ids."""
    past: frozenset[str] = frozenset()

    @property
    def value(self) -> Any:
        """The newest head's value. None stands for a field's default."""
        return newest(self.heads).value if self.heads else None

    @property
    def filled(self) -> tuple[Version, ...]:
        """The heads that have a value. For a text, these are the heads that are not purges."""
        return tuple(head for head in self.heads if head.value is not None)

    @property
    def ids(self) -> frozenset[str]:
        return self.past.union(head.id for head in self.heads)

    def write(self, value: Any, at: float = 0) -> "Register":
        """Add a version that replaces all the heads, and is newer whatever the clock says."""
        prefix = fingerprint(value)
        if not self.heads:
            return self if value is None else Register((Version(prefix, _clamped(at), value),))
        if all(head.id.startswith(prefix) for head in self.heads):
            return self
        lineage = digest(" ".join(head.id for head in self.heads))[:_LINEAGE]
        at = max(_clamped(at), newest(self.heads).at + 1)
        return Register((Version(prefix + lineage, at, value),), self.ids)

    def rewrite(self, value: Any, at: float, other: "Register", salt: str) -> "Register":
        """Add a new version even if the value is not new. It also replaces `other`'s equal ones."""
        prefix = fingerprint(value)
        past = self.ids.union(
            version_id for version_id in other.ids if version_id.startswith(prefix)
        )
        lineage = digest(" ".join([*sorted(past), salt]))[:_LINEAGE]
        at = max([_clamped(at), *(head.at + 1 for head in self.heads)])
        return Register((Version(prefix + lineage, at, value),), past)

    def revive(self, version: Version) -> "Register":
        """Make a replaced version the only head, under an id that shows that it is not an edit."""
        at = newest(self.heads).at + 1
        return Register((Version(_unused(version.id, self.ids), at, version.value),), self.ids)

    def without_revivals(self, of: frozenset[str]) -> "Register":
        """Drop the heads that only revive one of these versions, if any other head is left."""
        revivals = set(map(_revival, of))
        while more := set(map(_revival, revivals & self.past)) - revivals:
            revivals |= more
        heads = tuple(head for head in self.heads if head.id not in revivals)
        return self.keeping(heads) if heads else self

    def keeping(self, heads: Sequence[Version]) -> "Register":
        """Count all the other heads as replaced, without adding a version."""
        return Register(tuple(heads), self.ids - {head.id for head in heads})

    def join(self, other: "Register") -> "Register":
        """Combine two copies. The join is commutative, associative and idempotent.

        The exception to associativity is two copies that have each dropped the other's heads, which
        `keeping` makes possible. All of those heads are then revived.
        """
        if self == other:
            return self
        past = self.past | other.past
        by_age = sorted((*self.heads, *other.heads), key=lambda head: head.at)
        heads = {head.id: head for head in by_age if head.id not in past}
        if not heads:
            revived = (head._replace(id=_unused(head.id, past)) for head in by_age)
            heads = {head.id: head for head in revived}
        return Register(tuple(heads[version_id] for version_id in sorted(heads)), past)

    def has_held(self, value: Any, *, unknown_to: "Register | None" = None) -> bool:
        version_ids, prefix = self.ids - (unknown_to or EMPTY).ids, fingerprint(value)
        return any(version_id.startswith(prefix) for version_id in version_ids)


EMPTY = Register()


def newest(versions: Sequence[Version]) -> Version:
    return max(versions, key=lambda version: (version.at, version.id))


def fingerprint(value: Any) -> str:
    """For a text, this is the start of the digest that the index and tombstones hold."""
    return digest(value if isinstance(value, str) else "\0" + canonical(value))[:FINGERPRINT]


def _unused(version_id: str, taken: frozenset[str]) -> str:
    while version_id in taken:
        version_id = _revival(version_id)
    return version_id


def _revival(version_id: str) -> str:
    return version_id[:FINGERPRINT] + digest(f"revived {version_id}")[:_LINEAGE]


def _clamped(at: float) -> int:
    """A file's time can be anything, and other devices refuse a version whose time is not a date."""
    return min(max(int(at), 0), 1 << 33)


def canonical(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
