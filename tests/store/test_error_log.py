from concurrent.futures import ThreadPoolExecutor

import pytest

from memark.store.error_log import KEEP, ErrorLog


@pytest.mark.slow
def test_trimming_a_full_log_drops_no_entry_that_is_added_meanwhile(tmp_path):
    path = str(tmp_path / "errors.jsonl")
    for _ in range(KEEP):
        ErrorLog(path).record("sync", "old")
    messages = [f"new {number:02}" for number in range(KEEP)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(lambda message: ErrorLog(path).record("index", message), messages))
    assert sorted(entry.message for entry in ErrorLog(path).recent()) == messages


def test_recording_does_not_bring_back_a_folder_that_is_gone(tmp_path):
    log = ErrorLog(str(tmp_path / "gone" / "errors.jsonl"))
    log.record("sync", "failed")
    assert [entry.message for entry in log.take_unseen()] == ["failed"]
    assert not (tmp_path / "gone").exists()
