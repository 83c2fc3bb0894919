import queue
import shutil
from contextlib import contextmanager

from memark.api.background import BackgroundJobs


@contextmanager
def running(library, **options):
    jobs = BackgroundJobs(library, last_request=lambda: 0, **options)
    jobs.start()
    try:
        yield jobs
    finally:
        jobs.stop()


def test_a_library_that_is_gone_is_reported_and_not_created_again(world):
    world.op("add", title="One")
    shutil.rmtree(world.root)
    errors = queue.Queue()
    with running(world.library, on_error=errors.put):
        assert errors.get(timeout=60).code == "library-missing"
    assert not world.root.exists()
