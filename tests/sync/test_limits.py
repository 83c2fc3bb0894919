"""Remotes that are damaged at random, or far too large."""

import gzip
import io
import subprocess
import tracemalloc
import zlib
from contextlib import closing

import pytest
from dulwich.repo import Repo

from memark.messages import MemarkError
from memark.sync import protocol
from memark.sync.merge import fields, state
from memark.sync.merge.register import EMPTY
from memark.sync.remotes.address import Address
from memark.sync.remotes.git import packs
from memark.sync.remotes.git import remote as git
from memark.sync.remotes.webdav import client
from tests.support.world import mem
from tests.sync import fuzz, servers

MEGABYTE = 1 << 20


def error_within(megabytes, read):
    tracemalloc.start()
    try:
        with pytest.raises(MemarkError) as caught:
            read()
        assert tracemalloc.get_traced_memory()[1] < megabytes * MEGABYTE
    finally:
        tracemalloc.stop()
    return caught.value.code


@pytest.mark.slow
def test_a_damaged_remote_is_refused_or_read_correctly(world, tmp_path):
    (root := tmp_path / "fuzz").mkdir()
    assert {fuzz.trial(seed, root) for seed in range(60)} >= {"synced", "damaged-remote"}


@pytest.mark.slow
def test_a_file_that_unpacks_to_gigabytes_is_refused_without_being_kept():
    remote = fuzz.remote_with(gzip.compress(bytes(MEGABYTE)) * 4000)
    assert error_within(64, lambda: remote.fetch(None)) == "remote-too-large"


@pytest.mark.parametrize("packed", [False, True])
def test_a_huge_listing_is_refused(packed):
    body = b'<multistatus xmlns="DAV:">' + b"<response/>" * (2 * MEGABYTE)
    answer = (207, {"Content-Encoding": "gzip"}, gzip.compress(body)) if packed else (207, {}, body)
    with (
        servers.answering(lambda *_: answer) as url,
        closing(client.WebDav(Address("webdav", url), None)) as folder,
    ):
        assert error_within(100, folder.listing) == "remote-too-large"


@pytest.mark.parametrize(
    "line",
    [
        "[" * MEGABYTE,
        state.encode({"text": EMPTY.write("One"), "tags/HALF": EMPTY.write(True)}),
    ],
    ids=["nested", "surrogate"],
)
def test_an_item_that_could_not_be_saved_is_refused(line):
    line = line.replace("HALF", "\\ud800")
    assert error_within(16, lambda: fields.checked(mem(1), line)) == "damaged-remote"


@pytest.mark.parametrize("depth", [30, 200, *range(900, 1000, 20)])
def test_a_deeply_nested_value_never_ends_in_a_traceback(machine, depth):
    nested = "[" * depth + "]" * depth
    version_id = state.digest("\0" + nested)[:16]
    line = state.encode({"text": EMPTY.write("One")})[:-1]
    line += f',"meta.x":[[["{version_id}",0,{nested}]],[]]}}'
    a = machine("a")
    try:
        fuzz.sync(a, fuzz.remote_with(state.dump({mem(1): line})))
    except MemarkError as error:
        assert (error.code, a.files()) == ("damaged-remote", {})
    else:
        assert a.titles() == ["One"]


def test_an_item_of_a_later_release_may_mean_anything_by_order(machine):
    whole = {**fuzz.released(), "kind:new": state.encode({"order": EMPTY.write("first")})}
    assert fuzz.sync(machine("a"), fuzz.remote_with(state.dump(whole))).received


def test_a_tree_that_repeats_itself_is_refused(world, a, bare, monkeypatch):
    monkeypatch.setattr(git, "MAX_ENTRIES", 2000)

    def tree(entries):
        command = ["git", "-C", bare, "mktree"]
        return subprocess.check_output(command, input=entries, text=True).strip()

    top = tree("")
    for _ in range(12):
        top = tree("".join(f"040000 tree {top}\t{name}\n" for name in range(10)))
    identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"]
    command = ["git", "-C", bare, *identity, "commit-tree", "-m", "Many", top]
    commit = subprocess.check_output(command, text=True).strip()
    world.git("update-ref", "refs/heads/main", commit, cwd=bare)
    assert a.sync_error().code == "remote-too-large"


@pytest.mark.slow
def test_a_huge_object_is_refused_before_it_is_unpacked(
    world, machine, tmp_path, bare, monkeypatch
):
    monkeypatch.setattr(packs, "MAX_OBJECT_BYTES", MEGABYTE)
    world.git("init", "--initial-branch=main")
    (world.project / "README").write_bytes(bytes(40 * MEGABYTE))
    world.git("add", "README")
    world.git("commit", "--message=Large")
    world.git("push", bare, "main")
    with servers.git_http(tmp_path) as root:
        a = machine("a").use(
            "git", f"{root}remote.git", user=servers.USER, password=servers.PASSWORD
        )
        assert error_within(20, a.sync) == "remote-too-large"


@pytest.mark.parametrize("flags", [[], ["--delta-base-offset"]])
def test_a_delta_counts_by_what_it_makes(world, monkeypatch, flags):
    world.git("init")
    lines = "".join(f"{number}\n" for number in range(9000))
    for text in (lines, lines + "!"):
        (world.project / "file").write_text(text)
        world.git("add", "file")
        world.git("commit", "--message=More")
    command = ["git", "pack-objects", "--quiet", "--stdout", "--revs", *flags]
    whole = subprocess.check_output(command, input=b"HEAD\n")
    thin = subprocess.check_output([*command, "--thin"], input=b"HEAD\n^HEAD~\n")
    assert len(thin) < 1000
    for pack in (whole, thin):
        for limit, fits in ((len(lines) + 1, True), (len(lines), False)):
            monkeypatch.setattr(packs, "MAX_OBJECT_BYTES", limit)
            assert packs.fits(io.BytesIO(pack)) == fits
    with Repo.init_bare(world.home) as repo:
        for cut in (5, 10, 50):
            with pytest.raises(zlib.error):
                packs.add_to(repo, io.BytesIO(whole[:cut]), "remote")


def test_a_library_that_could_not_be_read_back_is_not_uploaded(a, b, monkeypatch):
    a.add("One")
    with monkeypatch.context() as patch:
        patch.setattr(protocol, "MAX_BYTES", 100)
        assert a.sync_error().code == "remote-too-large"
    assert not b.sync()["received"]
