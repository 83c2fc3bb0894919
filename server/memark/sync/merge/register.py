"""One field of one item, with its ancestry. Joining never drops a version that nobody replaced."""

import json
from typing import Any, NamedTuple

from memark.text.ids import digest

FINGERPRINT = 16
_LINEAGE = 12


class Version(NamedTuple):
    stamp: str
    """The value's fingerprint, then one of the stamps that it replaced, if it replaced any.

    So devices need no names and no counters, and the same edit made twice is one version.
    """
    at: int
    """Seconds since the epoch. This only picks the winner among versions that replace no other."""
    value: Any


class Register(NamedTuple):
    heads: tuple[Version, ...] = ()
    """The versions that nobody has replaced, in the order of their stamps."""
    past: frozenset[str] = frozenset()

    @property
    def value(self) -> Any:
        """The newest head's. None stands for a field's default."""
        return newest(self.heads).value if self.heads else None

    @property
    def filled(self) -> tuple[Version, ...]:
        """The heads that have a value. Of a text, those that are no purge."""
        return tuple(head for head in self.heads if head.value is not None)

    @property
    def stamps(self) -> frozenset[str]:
        return self.past.union(head.stamp for head in self.heads)

    def write(self, value: Any, at: float = 0) -> "Register":
        """With a version that replaces all the heads, and is newer whatever the clock says."""
        mark = fingerprint(value)
        if not self.heads:
            return self if value is None else Register((Version(mark, _plausible(at), value),))
        if all(head.stamp.startswith(mark) for head in self.heads):
            return self
        lineage = digest(" ".join(head.stamp for head in self.heads))[:_LINEAGE]
        at = max(_plausible(at), newest(self.heads).at + 1)
        return Register((Version(mark + lineage, at, value),), self.stamps)

    def rewrite(self, value: Any, at: float, other: "Register", occasion: str) -> "Register":
        """With a version that is new although `other` has held its value, and replaces those too."""
        mark = fingerprint(value)
        past = self.stamps.union(stamp for stamp in other.stamps if stamp.startswith(mark))
        lineage = digest(" ".join([*sorted(past), occasion]))[:_LINEAGE]
        at = max([_plausible(at), *(head.at + 1 for head in self.heads)])
        return Register((Version(mark + lineage, at, value),), past)

    def revive(self, version: Version) -> "Register":
        """With a replaced version as its only head, under a stamp that shows that it is no edit."""
        stamp = version.stamp
        while stamp in self.stamps:
            stamp = _revival(stamp)
        at = newest(self.heads).at + 1
        return Register((Version(stamp, at, version.value),), self.stamps)

    def without_revivals(self, of: frozenset[str]) -> "Register":
        """Without the heads that only revive one of these versions, if any other head is left."""
        revivals = set(map(_revival, of))
        while more := set(map(_revival, revivals & self.past)) - revivals:
            revivals |= more
        heads = tuple(head for head in self.heads if head.stamp not in revivals)
        return Register(heads, self.stamps - {head.stamp for head in heads}) if heads else self

    def join(self, other: "Register") -> "Register":
        """All that either knows. Order, grouping and repetition make no difference."""
        if self == other:
            return self
        past = self.past | other.past
        by_age = sorted((*self.heads, *other.heads), key=lambda head: head.at)
        heads = {head.stamp: head for head in by_age if head.stamp not in past}
        return Register(tuple(heads[stamp] for stamp in sorted(heads)), past)

    def has_held(self, value: Any, *, unknown_to: "Register | None" = None) -> bool:
        stamps, mark = self.stamps - (unknown_to or EMPTY).stamps, fingerprint(value)
        return any(stamp.startswith(mark) for stamp in stamps)


EMPTY = Register()


def newest(versions: tuple[Version, ...] | list[Version]) -> Version:
    return max(versions, key=lambda version: (version.at, version.stamp))


def fingerprint(value: Any) -> str:
    """For a text, this is the start of the digest that the index and tombstones hold."""
    return digest(value if isinstance(value, str) else "\0" + canonical(value))[:FINGERPRINT]


def _revival(stamp: str) -> str:
    return stamp[:FINGERPRINT] + digest(f"revived {stamp}")[:_LINEAGE]


def _plausible(at: float) -> int:
    """A file's time can be anything, and other devices refuse a version whose time is no date."""
    return min(max(int(at), 0), 1 << 33)


def canonical(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False, separators=(",", ":"), sort_keys=True)
