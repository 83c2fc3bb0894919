"""How much text may be sent: the user's budget in characters, and the host's own cap."""

from memark.hosts import registry
from memark.hosts.base import HostLimits, Unit
from memark.sessions.sent import Limit
from memark.store.settings import Settings
from memark.tuples import NamedTuple


class HostInfo(NamedTuple):
    """A host, as messages about its limit name it."""

    id: str
    name: str
    cap: int | None
    unit: Unit


def host_info(host_id: registry.HostId) -> HostInfo:
    host = registry.get(host_id)
    return HostInfo(host.id, host.name, host.cap, host.cap_unit)


def budget_chars(settings: Settings) -> int:
    """The most characters that one injection may have."""
    return int(round(settings.max_chars * settings.inject_ratio, 6))


class RemainingBudget:
    """What is left of a budget while a text is put together."""

    def __init__(self, chars: int, limits: HostLimits) -> None:
        self.chars = self._all_chars = chars
        self._units = self._all_units = limits.cap or 1 << 40
        self._in_bytes = limits.unit == "utf-8"

    @property
    def left(self) -> float:
        """The share of the budget that is unused."""
        return min(self.chars / self._all_chars, self._units / self._all_units)

    def share(self, text: str) -> float:
        return max(len(text) / self._all_chars, self._size(text) / self._all_units)

    def tighter_limit(self, text: str) -> Limit:
        """Which limit `text` takes the larger share of."""
        by_host = self._size(text) / self._all_units >= len(text) / self._all_chars
        return "host" if by_host else "budget"

    def fits(self, text: str, keep: float = 0.0) -> bool:
        """Whether `text` fits, and leaves the share `keep` of the budget unused."""
        return (
            self.chars - len(text) >= keep * self._all_chars
            and self._units - self._size(text) >= keep * self._all_units
        )

    def take(self, text: str, keep: float = 0.0) -> bool:
        """Subtract `text` from the budget if it fits, and return whether it did."""
        if fits := self.fits(text, keep):
            self.chars -= len(text)
            self._units -= self._size(text)
        return fits

    def _size(self, text: str) -> int:
        if text.isascii():
            return len(text)
        return len(text.encode()) if self._in_bytes else len(text.encode("utf-16-le")) // 2
