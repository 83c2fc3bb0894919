"""The background jobs of a running server: sync, maintenance, vectors and topics.

The hook has no time for this work, and reads the stored results.
"""

import logging
import threading
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

from memark.api import maintenance
from memark.api.table import run
from memark.library.admin import semantic
from memark.library.library import Library
from memark.messages import MemarkError, use_language
from memark.search import topics
from memark.sync.scheduler import Scheduler

_STOP_SECONDS = 1
"""How long stopping waits for a job's current step. Any step is safe to abandon."""


class _Job(NamedTuple):
    work: Callable[[], None]
    every: float
    """Seconds from the end of one run to the next, unless the library changes sooner."""
    delay: float
    """Seconds to wait after a change, so that a burst of changes causes one run."""
    wake: threading.Event


class BackgroundJobs:
    """Runs each job on its own thread, so that a slow one does not hold up the others.

    `last_request` gives the `time.monotonic` of the client's latest request, since topics are
    only computed while the server is idle. `on_error` is told when a job cannot use the library.
    """

    def __init__(
        self,
        library: Library,
        *,
        last_request: Callable[[], float],
        on_error: Callable[[Exception], None] | None = None,
        locale: str | None = None,
    ) -> None:
        self._library = library
        self._last_request = last_request
        self._on_error = on_error
        self._locale = locale
        self._scheduler = Scheduler(library, locale)
        self._stopping = threading.Event()
        self._threads: list[threading.Thread] = []
        self._jobs = [
            _Job(self._maintain, every=60, delay=2, wake=threading.Event()),
            _Job(self._embed, every=1, delay=1, wake=threading.Event()),
            _Job(self._find_topics, every=60, delay=0, wake=threading.Event()),
        ]
        self._embedded: tuple[str, str] | None = None
        """The model and the index revision for which every memory has a vector."""
        self._failed_model: str | None = None

    def start(self, after: float = 0) -> None:
        """Start syncing now, and the other jobs `after` some seconds."""
        self._scheduler.start()
        for job in self._jobs:
            thread = threading.Thread(target=self._repeat, args=(job, after), daemon=True)
            self._threads.append(thread)
            thread.start()

    def wake(self) -> None:
        """Run the jobs soon, because the library has changed."""
        for job in self._jobs:
            job.wake.set()

    def stop(self) -> None:
        """Stop all jobs. This blocks for up to 20 s, while sync pushes the last changes."""
        self._stopping.set()
        self.wake()
        self._scheduler.stop()
        deadline = time.monotonic() + _STOP_SECONDS
        for thread in self._threads:
            thread.join(max(0, deadline - time.monotonic()))

    def _repeat(self, job: _Job, delay: float) -> None:
        while not self._stopping.wait(delay):
            job.wake.clear()
            try:
                use_language(self._library.settings().language, self._locale)
                job.work()
            except (MemarkError, OSError) as error:
                if self._on_error:
                    self._on_error(error)
            except Exception:
                logging.getLogger(__name__).exception("A background job failed")
            finally:
                self._library.index.close()  # frees this thread's page cache
            if not self._stopping.is_set():
                job.wake.wait(job.every)
            delay = job.delay

    def _maintain(self) -> None:
        maintenance.purge_expired(self._library)
        maintenance.refresh_warnings(self._library)

    def _embed(self) -> None:
        """A model that fails is reported once, and tried again when the settings change."""
        library, settings = self._library, self._library.settings()
        if not settings.semantic:
            self._embedded = self._failed_model = None
            return
        model = settings.semantic_model
        wanted = model, run(library, lambda: library.index.revision(), refresh=False)
        if wanted == self._embedded or model == self._failed_model:
            return
        next_batch = partial(next, semantic.batches(library), False)
        try:
            while not self._stopping.is_set() and run(library, next_batch):
                pass
            self._embedded = wanted
        except MemarkError as error:
            self._failed_model = model
            library.layout.errors.record("semantic", error.message)

    def _find_topics(self) -> None:
        while not self._stopping.is_set():
            if time.monotonic() - self._last_request() < topics.QUIET_SECONDS:
                self._stopping.wait(topics.QUIET_SECONDS)
            elif not run(self._library, lambda: topics.sweep(self._library.index)):
                return
