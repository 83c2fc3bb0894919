import json
import stat
import subprocess
import sys
from urllib.parse import quote

import keyring
import pytest
from keyring.backends import fail

from memark.sync.remotes import credentials
from memark.sync.remotes.address import configured, parse
from tests.sync import servers
from tests.sync.servers import PASSWORD, USER

URL = "https://dav.example.invalid/memark/"


@pytest.fixture(autouse=True)
def no_keyring():
    keyring.set_keyring(fail.Keyring())
    yield
    keyring.set_keyring(fail.Keyring())


class Ring(keyring.backend.KeyringBackend):
    priority = 0

    def __init__(self):
        self.passwords = {}

    def set_password(self, service, username, password):
        self.passwords[service, username] = password

    def get_password(self, service, username):
        return self.passwords.get((service, username))

    def delete_password(self, service, username):
        del self.passwords[service, username]


def password(world):
    return credentials.password_for(world.library.layout, configured(world.library.settings()))


def holders(world, text):
    files = (path for path in world.home.rglob("*") if path.is_file())
    return [path for path in files if text.encode() in path.read_bytes()]


@pytest.mark.slow
def test_the_command_line_previews_then_syncs(world, bare, b):
    world.op("add", title="Mine", project=True)
    assert "Sync is off. Run: memark sync set" in world.run("sync", "now", expect=1).stderr
    assert "1 memory of the project shop" in world.run("sync", "set", "git", bare).stdout
    assert world.op("sync.status")["status"] == "off"
    assert world.json("sync", "set", "git", "../remote.git", "--yes")["url"] == str(bare)
    world.write("MEMORY.md", "## No anchor\n")
    result = world.json("sync", "now")
    assert (result["status"], result["conflicts"]) == ("ok", 0)
    assert "1 block without an anchor" in world.run("sync", "status").stdout
    b.sync()
    assert b.titles() == ["Mine"]


@pytest.mark.slow
def test_a_password_in_the_address_is_kept_apart_and_never_shown(world):
    url = f"http://{USER}:{quote(PASSWORD, safe='')}@127.0.0.1:{servers.closed_port()}/dav"
    runs = [
        world.run("sync", "set", "webdav", url, "--yes", "--json"),
        world.run("sync", "now", expect=1),
        world.run("sync", "status", "--json"),
    ]
    assert not any("rd#17" in (said := run.stdout + run.stderr) or "%2317" in said for run in runs)
    assert json.loads(runs[2].stdout)["passwordSet"]
    assert password(world) == PASSWORD
    (file,) = holders(world, "rd#17")
    assert stat.S_IMODE(file.stat().st_mode) == 0o600
    assert holders(world, "%2317") == []


def test_the_keyring_is_preferred_and_a_variable_comes_first(world, monkeypatch):
    keyring.set_keyring(ring := Ring())
    world.op("sync.set", backend="webdav", url=URL, user="me", password="first-one", apply=True)
    assert (password(world), holders(world, "first-one")) == ("first-one", [])
    monkeypatch.setenv("MEMARK_SYNC_PASSWORD", "second-one")
    assert (password(world), world.op("sync.status")["passwordSource"]) == (
        "second-one",
        "variable",
    )
    world.op("sync.set", backend="off", apply=True)
    assert ring.passwords == {}


def test_an_empty_password_keeps_the_stored_one_only_for_the_same_server(world):
    world.op("sync.set", backend="webdav", url=URL, user="me", password="kept", apply=True)
    assert world.op("sync.set", backend="webdav", url=URL + "x", user="me", apply=True)[
        "passwordSet"
    ]
    other = URL.replace("dav.", "other.")
    assert not world.op("sync.set", backend="webdav", url=other, user="me", apply=True)[
        "passwordSet"
    ]
    assert password(world) is None


@pytest.mark.parametrize("with_keyring", [False, True])
@pytest.mark.parametrize(
    "typo", [{"user": "mee"}, {"user": "mee", "password": "x"}, {"url": URL.replace("dav", "dva")}]
)
def test_a_mistyped_user_or_server_does_not_delete_the_password(world, typo, with_keyring):
    if with_keyring:
        keyring.set_keyring(Ring())
    right = {"backend": "webdav", "url": URL, "user": "me", "apply": True}
    world.op("sync.set", **right, password="kept")
    world.op("sync.set", **right | typo)
    assert password(world) == typo.get("password")
    world.op("sync.set", **right)
    assert password(world) == "kept"


def test_earlier_passwords_are_deleted_once_a_sync_succeeds(world, bare):
    world.op("sync.set", backend="webdav", url=URL, user="me", password="outdated", apply=True)
    world.op("sync.set", backend="git", url=str(bare), apply=True)
    world.op("sync")
    assert holders(world, "outdated") == []


@pytest.mark.slow
def test_changing_a_switch_keeps_the_user_the_branch_and_the_password(world, monkeypatch):
    login = {"user": "me", "password": "kept", "branch": "notes"}
    world.op("sync.set", backend="git", url=URL, **login, apply=True)
    monkeypatch.setenv("MEMARK_SYNC_PASSWORD", "for-now")
    world.run("sync", "set", "git", URL, "--no-auto-push", "--yes")
    monkeypatch.delenv("MEMARK_SYNC_PASSWORD")
    status = world.op("sync.status")
    assert (status["user"], status["branch"], status["autoPush"]) == ("me", "notes", False)
    assert password(world) == "kept"
    assert world.op("sync.set", backend="git", url=URL, user="")["user"] == ""


@pytest.mark.parametrize(
    ("backend", "url"),
    [
        ("webdav", "dav.example.invalid/me"),
        ("webdav", "ftp://example.invalid/"),
        ("webdav", "https://me:hunter2#x@example.invalid/"),
        ("webdav", "https://me:hunter2/x@example.invalid/"),
        ("git", "--upload-pack=hunter2"),
        ("git", "ext::hunter2"),
        ("git", "ssh://-hunter2/x"),
        ("git", "ssh://me:hunter2@example.invalid/x"),
        ("git", "me:hunter2@example.invalid:x.git"),
        ("git", "https://example.invalid/a\nhost=hunter2"),
    ],
)
def test_an_unusable_address_is_refused_without_being_repeated(world, backend, url):
    error = world.refusal("sync.set", backend=backend, url=url, apply=True)
    assert error.code == "bad-url" and "hunter2" not in error.message


@pytest.mark.parametrize(
    ("backend", "url"),
    [
        ("git", "git@example.invalid:me/memory.git"),
        ("git", "ssh://git@example.invalid:2222/memory"),
        ("webdav", "https://example.invalid/remote.php/dav/files/me@example.invalid/记忆"),
    ],
)
def test_usual_addresses_are_taken_as_they_are(backend, url):
    assert parse(backend, url, "", "main") == ((backend, url, "", "main"), None)


def test_plain_http_draws_a_warning(world):
    assert world.op("sync.set", backend="webdav", url="http://nas.invalid/dav")["unencrypted"]
    assert not world.op("sync.set", backend="webdav", url=URL)["unencrypted"]


@pytest.mark.slow
def test_reading_the_status_is_light_and_transports_load_only_when_used():
    script = """import sys, memark.sync.status
assert not {"attrs", "attr", "hashlib"} & sys.modules.keys()
import memark.api.operations.sync
assert not {"dulwich", "httpx", "keyring"} & sys.modules.keys()"""
    subprocess.run([sys.executable, "-c", script], check=True)
