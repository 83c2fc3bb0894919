import gzip
import os
import re
import socket

import pytest

from memark.messages import MemarkError
from memark.sync.merge import state
from memark.sync.remotes.address import Address
from memark.sync.remotes.webdav import client
from memark.sync.remotes.webdav.remote import Uploads
from tests.sync import servers
from tests.sync.machine import converge
from tests.sync.servers import PASSWORD, USER

LOGIN = {"user": USER, "password": PASSWORD}


@pytest.fixture(autouse=True)
def short_pauses(monkeypatch):
    monkeypatch.setattr(client, "PAUSES", (0, 0, 0))


class Dav:
    """wsgidav, with a note of each request, and something to run before the next of a kind."""

    def __init__(self, folder):
        self.folder, self.requests, self.before = folder, [], {}

    def around(self, app, environ, start_response):
        self.requests.append(method := environ["REQUEST_METHOD"])
        if status := self.before.pop(method, lambda: None)():
            environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
            start_response(status, [("Content-Length", "0")])
            return [b""]
        return app(environ, start_response)

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir()}


@pytest.fixture
def dav(tmp_path):
    (tmp_path / "dav").mkdir()
    dav = Dav(tmp_path / "dav")
    with servers.wsgidav(dav.folder, around=dav.around) as dav.url:
        yield dav


@pytest.fixture
def a(machine, dav):
    return machine("a").use("webdav", dav.url, **LOGIN)


@pytest.fixture
def b(machine, dav):
    return machine("b").use("webdav", dav.url, **LOGIN)


@pytest.mark.slow
@pytest.mark.parametrize("server", [servers.wsgidav, servers.apache, servers.rclone])
def test_two_devices_meet_in_a_new_folder_with_a_chinese_name(machine, tmp_path, server):
    (tmp_path / "dav").mkdir()
    with server(tmp_path / "dav") as root:
        url = f"{root}我的 坚果云/记忆"
        a, b = (machine(name).use("webdav", url, **LOGIN) for name in "ab")
        doomed = a.add("Doomed")
        a.add("From a", folder="工作"), b.add("From b")
        converge(a, b)
        a.do("trash", doomed), a.do("purge", doomed)
        converge(b, a)
        assert a.titles() == b.titles() == ["From a", "From b"]
        folder = client.WebDav(Address("webdav", url, USER), PASSWORD)
        assert len([file for file in folder.listing() if file.name.startswith("memark-")]) == 1
        folder.close()
        assert (
            a.use("webdav", url, user=USER, password="wrong").sync_error().code == "remote-denied"
        )


@pytest.mark.slow
def test_https_needs_a_certificate_that_the_system_trusts(machine, tmp_path, monkeypatch):
    authority, pem = servers.certificate(tmp_path)
    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav", pem=pem) as url:
        a = machine("a").use("webdav", url, **LOGIN)
        a.add("One")
        assert "CERTIFICATE" in a.sync_error().message
        monkeypatch.setenv("SSL_CERT_FILE", authority)
        assert a.sync()["uploaded"]


def test_a_server_that_wants_digest_authentication(machine, tmp_path):
    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav", digest=True) as url:
        a = machine("a").use("webdav", url, **LOGIN)
        a.add("One")
        assert a.sync()["uploaded"]


@pytest.mark.parametrize("separate", [False, True])
def test_digest_is_found_behind_other_challenges(machine, tmp_path, separate):
    def around(app, environ, start_response):
        def respond(status, headers, *_):
            offered = [value for name, value in headers if name == "WWW-Authenticate"]
            if offered:
                offered = ["Negotiate", 'Bearer realm="a, Digest b"', *offered]
                headers = [pair for pair in headers if pair[0] != "WWW-Authenticate"]
                values = offered if separate else [", ".join(offered)]
                headers += [("WWW-Authenticate", value) for value in values]
            return start_response(status, headers)

        return app(environ, respond)

    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav", digest=True, around=around) as url:
        a = machine("a").use("webdav", url, **LOGIN)
        a.add("One")
        assert a.sync()["uploaded"]


def error_body(exception, message):
    return f"""<d:error xmlns:d="DAV:" xmlns:s="urn:server">
    <s:exception>{exception}</s:exception><s:message>{message}</s:message></d:error>""".encode()


def test_a_server_with_the_naming_rules_of_nextcloud(machine, tmp_path):
    def around(app, environ, start_response):
        for path in (environ["PATH_INFO"], environ.get("HTTP_DESTINATION", "")):
            if re.search(r"\.(part|filepart)$|/\.htaccess$|\\", path):
                environ["wsgi.input"].read(int(environ.get("CONTENT_LENGTH") or 0))
                start_response("400 Bad Request", [])
                return [error_body("InvalidPath", "Forbidden file type")]
        return app(environ, start_response)

    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav", around=around) as url:
        a, b = (machine(name).use("webdav", url, **LOGIN) for name in "ab")
        a.add("One")
        converge(a, b)
    assert b.titles() == ["One"]


def test_an_unfinished_upload_of_the_first_release_is_tidied_up(dav, a):
    (part := dav.folder / f"memark-{'0' * 32}.part").write_bytes(b"half")
    os.utime(part, (1e9, 1e9))
    a.add("One")
    assert a.sync()["uploaded"] and not part.exists()


@pytest.mark.parametrize(
    ("status", "location"),
    [(301, "/new/?token=hunter2"), (308, "/new/"), (302, "/new/dav/")],
)
def test_a_redirect_names_the_new_address(machine, status, location):
    with servers.answering(lambda *_: (status, {"Location": location}, b"")) as root:
        error = machine("a").use("webdav", f"{root}dav").sync_error()
    assert error.code == "remote-moved"
    assert f"{root}new/" in error.message and "hunter2" not in error.message


@pytest.mark.parametrize(
    ("status", "exception", "code"),
    [(503, "BlockedTemporarily", "rate-limited"), (403, "Forbidden", "remote-refused")],
)
def test_a_block_is_not_retried_and_the_servers_message_is_shown(machine, status, exception, code):
    requests, body = [], error_body(exception, "Too many requests")
    with servers.answering(lambda *_: requests.append(1) or (status, {}, body)) as url:
        error = machine("a").use("webdav", url).sync_error()
    assert (error.code, len(requests)) == (code, 1)
    assert "Too many requests" in error.message


@pytest.mark.slow
def test_requests_are_few(dav, a, b):
    key = a.add("One")
    converge(a, b)

    def requests(machine):
        dav.requests.clear()
        machine.sync()
        return dav.requests

    assert requests(a) == ["PROPFIND"]
    a.edit(key, body="Edited.")
    assert requests(a) == ["PROPFIND", "PUT", "MOVE", "DELETE"]
    assert requests(b) == ["PROPFIND", "GET"]


@pytest.mark.slow
def test_racing_uploads_overwrite_nothing(dav, a, b):
    a.add("First")
    converge(a, b)
    a.add("From a"), b.add("From b")
    dav.before["PUT"] = lambda: b.sync() and None
    a.sync()
    assert len(dav.files()) == 2
    converge(a, b)
    assert a.titles() == b.titles() == ["First", "From a", "From b"]
    a.add("Last")
    a.sync()
    assert len(dav.files()) == 1


@pytest.mark.slow
def test_a_change_made_during_a_sync_is_sent_by_a_rerun(dav, a, b):
    a.add("Before")
    dav.before["PUT"] = lambda: a.add("During") and None  # so the write lock is free, too
    a.sync(), b.sync()
    assert b.titles() == ["Before", "During"]


@pytest.mark.slow
def test_a_half_uploaded_file_is_never_read_and_is_tidied_up_in_time(dav, a, b):
    a.add("Cut short")
    dav.before["MOVE"] = lambda: "403 Forbidden"
    assert a.sync_error().code == "remote-refused"
    (part,) = dav.folder.iterdir()
    part.write_bytes(part.read_bytes()[:40])
    (dav.folder / "holiday.jpg").write_bytes(b"not ours")
    b.add("From b")
    b.sync()
    assert b.titles() == ["From b"] and part.exists()
    os.utime(part, (1e9, 1e9))
    converge(a, b)
    assert b.titles() == ["Cut short", "From b"]
    assert not part.exists() and dav.files()["holiday.jpg"] == b"not ours"


def test_an_emptied_remote_is_filled_again(dav, a):
    a.add("One")
    a.sync()
    next(dav.folder.iterdir()).unlink()
    assert a.sync()["uploaded"] and a.titles() == ["One"]


@pytest.mark.parametrize(
    ("spoil", "code"),
    [
        (lambda data: b"", "damaged-remote"),
        (lambda data: data[: len(data) // 2], "damaged-remote"),
        (lambda data: b"{not json", "damaged-remote"),
        (
            lambda data: gzip.compress(gzip.decompress(data).replace(b"One", b"Other")),
            "damaged-remote",
        ),
        (lambda data: gzip.compress(b'{"format": "memark-sync", "version": 2}\n'), "newer-remote"),
        (lambda data: b"<html>Sign in</html>", "not-a-remote"),
    ],
)
def test_a_spoiled_remote_stops_the_sync_and_is_left_alone(dav, a, b, spoil, code):
    a.add("One")
    a.sync()
    (file,) = dav.folder.iterdir()
    file.write_bytes(spoil(file.read_bytes()))
    before = dav.files()
    b.add("Two")
    assert b.sync_error().code == code
    assert dav.files() == before


@pytest.mark.parametrize("status", [200, 207, 302])
def test_a_login_page_is_not_an_empty_remote(machine, status):
    methods = []

    def answer(request, _body):
        methods.append(request.command)
        return status, {"Location": "/login"}, b"<html><body>Sign in</body></html>"

    with servers.answering(answer) as url:
        a = machine("a").use("webdav", url, **LOGIN)
        a.add("One")
        assert a.sync_error().code == "not-a-remote"
    assert methods == ["PROPFIND"]


def test_a_dead_server_is_named_and_the_last_success_stays(machine, tmp_path):
    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav") as url:
        a = machine("a").use("webdav", url, **LOGIN)
        a.sync()
    succeeded = a.op("sync.status")["lastSyncAt"]
    assert url in a.sync_error().message
    status = a.op("sync.status")
    assert (status["status"], status["lastErrorCode"]) == ("error", "remote-unreachable")
    assert status["lastSyncAt"] == succeeded is not None
    assert a.library.layout.errors.recent()[0].where == "sync"


@pytest.mark.parametrize(
    ("status", "headers", "pauses", "code"),
    [
        (503, {}, [1, 2], "remote-refused"),
        (429, {"Retry-After": "7"}, [7, 7], "remote-refused"),
        (429, {"Retry-After": "1800"}, [], "rate-limited"),
        (503, {"Retry-After": "Fri, 01 Jan 2100 00:00:00 GMT"}, [], "rate-limited"),
    ],
)
def test_retries_are_bounded_and_wait_as_asked(monkeypatch, status, headers, pauses, code):
    monkeypatch.setattr(client, "PAUSES", (1, 2))
    slept = []
    with servers.answering(lambda *_: (status, headers, b"")) as url:
        folder = client.WebDav(Address("webdav", url), None, slept.append)
        with pytest.raises(MemarkError) as caught:
            Uploads(folder).fetch(None)
        folder.close()
    assert (slept, caught.value.code) == (pauses, code)


def test_a_listing_that_breaks_off_is_asked_for_again(dav, a, b):
    a.add("One")
    a.sync()
    dav.before["PROPFIND"] = lambda: "207 Multi-Status"
    assert b.sync()["received"] == 1


def test_a_passing_failure_is_retried(dav, a):
    a.add("One")
    dav.before |= dict.fromkeys(("PROPFIND", "PUT", "MOVE"), lambda: "503 Busy")
    assert a.sync()["uploaded"]
    (data,) = dav.files().values()
    assert len(state.load(gzip.decompress(data), "")[0]) == 1


def test_a_server_that_never_answers_times_out(machine, monkeypatch):
    monkeypatch.setattr(client, "TIMEOUT", 0.1)
    with socket.create_server(("127.0.0.1", 0)) as silent:
        a = machine("a").use("webdav", f"http://127.0.0.1:{silent.getsockname()[1]}/")
        assert "timed out" in a.sync_error().message
