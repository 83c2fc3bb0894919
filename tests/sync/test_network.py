"""Proxies, certificates, ssh commands and timeouts, as the user's other tools take them."""

import socket
import threading

import pytest
import truststore
import urllib3

from memark.sync.remotes import network
from memark.sync.remotes.git import http
from tests.sync import servers
from tests.sync.proxies import proxy
from tests.sync.servers import PASSWORD, USER

LOGIN = {"user": USER, "password": PASSWORD}


def uploads(device):
    device.add("One")
    return device.sync()["uploaded"]


@pytest.fixture
def tls(tmp_path):
    return servers.certificate(tmp_path)


@pytest.mark.parametrize(
    ("setting", "prefix", "protocol"),
    [
        ("http.proxy", "", "http"),
        ("http.proxy", "socks5://", "socks5"),
        ("http.URL.proxy", "socks5h://", "socks5"),
        ("HTTPS_PROXY", "http://", "http"),
        ("https_proxy", "", "http"),
        ("all_proxy", "socks5://", "socks5"),
        ("ALL_PROXY", "socks://", "socks5"),
    ],
)
def test_git_goes_through_the_proxy(
    world, machine, tmp_path, bare, tls, monkeypatch, setting, prefix, protocol
):
    monkeypatch.setenv("GIT_SSL_CAINFO", tls[0])
    with servers.git_http(tmp_path, pem=tls[1]) as root, proxy() as (address, used):
        if "." in setting:
            monkeypatch.setenv("https_proxy", f"127.0.0.1:{servers.closed_port()}")
            world.git("config", "--global", setting.replace("URL", root), prefix + address)
        else:
            monkeypatch.setenv(setting, prefix + address)
        assert uploads(machine("a").use("git", f"{root}remote.git", **LOGIN))
    assert set(used) == {protocol}


@pytest.mark.parametrize("way", ["empty setting", "no_proxy", "NO_PROXY"])
def test_git_can_be_kept_from_the_proxy(world, machine, tmp_path, bare, monkeypatch, way):
    monkeypatch.setenv("http_proxy", f"http://127.0.0.1:{servers.closed_port()}")
    if way == "empty setting":
        world.git("config", "--global", "http.proxy", "")
    else:
        monkeypatch.setenv(way, "127.0.0.1")
    with servers.git_http(tmp_path) as root:
        assert uploads(machine("a").use("git", f"{root}remote.git", **LOGIN))


@pytest.mark.parametrize(
    ("variable", "prefix", "protocol"),
    [("all_proxy", "socks5://", "socks5"), ("all_proxy", "socks://", "socks5"), ("HTTPS_PROXY", "", "http")],
)  # fmt: skip
def test_webdav_goes_through_the_proxy(
    machine, tmp_path, tls, monkeypatch, variable, prefix, protocol
):
    monkeypatch.setenv("SSL_CERT_FILE", tls[0])
    (tmp_path / "dav").mkdir()
    with servers.wsgidav(tmp_path / "dav", pem=tls[1]) as url, proxy() as (address, used):
        monkeypatch.setenv(variable, prefix + address)
        assert uploads(machine("a").use("webdav", url, **LOGIN))
    assert set(used) == {protocol}


@pytest.mark.parametrize("backend", ["git", "webdav"])
@pytest.mark.parametrize("address", ["ftp://me:hunter2@127.0.0.1:1", "me:hunter2@127.0.0.1:port"])
def test_an_unusable_proxy_is_named_as_the_cause(machine, monkeypatch, backend, address):
    monkeypatch.setenv("all_proxy", address)
    error = machine("a").use(backend, f"http://127.0.0.1:{servers.closed_port()}/x").sync_error()
    assert "proxy's address" in error.message and "hunter2" not in error.message


def test_certificates_are_the_systems_unless_others_are_named(machine, monkeypatch):
    for name in ("SSL_CERT_FILE", "SSL_CERT_DIR"):
        monkeypatch.delenv(name, raising=False)
    url = f"https://127.0.0.1:{servers.closed_port()}/x.git"
    assert isinstance(network.tls_context(url), truststore.SSLContext)
    monkeypatch.setenv("GIT_SSL_CAINFO", "absent.pem")
    assert "absent.pem" in machine("a").use("git", url).sync_error().message


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"HTTP/1.1 200 OK\r\nContent-Type: application/x-git-upload-pack-advertisement\r\n"
        b"Content-Length: 999\r\n\r\n00",
    ],
)
def test_a_git_server_that_stops_answering_times_out(machine, monkeypatch, start):
    monkeypatch.setattr(http, "TIMEOUT", urllib3.Timeout(0.2))
    with socket.create_server(("127.0.0.1", 0)) as listener:

        def stall():
            with listener.accept()[0] as connection:
                connection.sendall(start)
                while connection.recv(65536):
                    pass

        threading.Thread(target=stall, daemon=True).start()
        a = machine("a").use("git", f"http://127.0.0.1:{listener.getsockname()[1]}/x.git")
        error = a.sync_error()
    assert error.code == "remote-unreachable" and "timed out" in error.message


@pytest.fixture
def fake_ssh(world):
    """Makes a client that notes its arguments, and runs the remote command on this machine."""

    def make(name, check=""):
        (program := world.home / name).parent.mkdir(exist_ok=True)
        script = f'{check}\necho "$KEY $*" >> ~/calls\nfor last; do :; done\nexec sh -c "$last"'
        program.write_text(f"#!/bin/sh\n{script}\n")
        program.chmod(0o755)
        return program

    return make


def test_the_ssh_command_is_shell_text(world, machine, bare, fake_ssh, monkeypatch):
    fake_ssh("wrapper", '[ "$3" = -G ] && exit 0')
    monkeypatch.setenv("GIT_SSH", "false")
    world.git("config", "--global", "core.sshCommand", 'KEY=work ~/wrapper -i "$HOME/my key"')
    assert uploads(machine("a").use("git", f"ssh://me@127.0.0.1:2222{bare}"))
    call = (world.home / "calls").read_text().splitlines()[0]
    assert call.startswith(f"work -i {world.home}/my key ") and "BatchMode=yes" in call
    assert "-p 2222 me@127.0.0.1 git-upload-pack" in call


@pytest.mark.parametrize(
    ("name", "port", "expected"),
    [
        ("my tools/plink.exe", ":2222", "-batch -P 2222 127.0.0.1 git-upload-pack"),
        ("my tools/tunnel", "", "127.0.0.1 git-upload-pack"),
    ],
)
def test_git_ssh_names_a_program_which_gets_only_options_that_it_knows(
    world, machine, bare, fake_ssh, monkeypatch, name, port, expected
):
    monkeypatch.setenv("GIT_SSH", str(fake_ssh(name, '[ "$1" = -G ] && exit 1')))
    assert uploads(machine("a").use("git", f"ssh://127.0.0.1{port}{bare}"))
    assert (world.home / "calls").read_text().strip().startswith(expected)
