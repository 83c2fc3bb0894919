"""Syncing in the background of a server."""

from memark.library.library import Library


class Scheduler:
    def __init__(self, library: Library) -> None:
        self._library = library

    def start(self) -> None:
        """Begin, in a thread of its own. While sync is off, nothing is sent."""

    def stop(self) -> None:
        """End, after a last push of what is waiting. This blocks, and never raises."""
