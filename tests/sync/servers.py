"""Real servers on loopback, with keys and certificates made for the test."""

import base64
import getpass
import hashlib
import os
import socket
import ssl
import subprocess
import tempfile
import threading
import time
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from urllib.parse import unquote

import trustme
from cheroot import wsgi
from cheroot.ssl.builtin import BuiltinSSLAdapter
from wsgidav.wsgidav_app import WsgiDAVApp

from tests.support.world import tool

USER, PASSWORD = "tester", "p@ss/wörd#17"


def closed_port():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return listener.getsockname()[1]


def certificate(folder):
    """Returns the files of a new authority, and of a certificate from it for loopback."""
    authority = trustme.CA()
    authority.cert_pem.write_to_path(folder / "ca.pem")
    issued = authority.issue_cert("127.0.0.1")
    issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    return str(folder / "ca.pem"), str(folder / "server.pem")


@contextmanager
def wsgidav(folder, *, pem=None, around=None, digest=False):
    """`around(app, environ, start_response)` can watch requests, or answer in the server's place."""
    app = WsgiDAVApp(
        {
            "provider_mapping": {"/": str(folder)},
            "simple_dc": {"user_mapping": {"*": {USER: {"password": PASSWORD}}}},
            "http_authenticator": {"accept_basic": not digest, "default_to_digest": digest},
            "logging": {"enable": False},
            "verbose": 0,
        }
    )
    served = (lambda *request: around(app, *request)) if around else app
    server = wsgi.Server(("127.0.0.1", 0), served, numthreads=4, shutdown_timeout=1)
    server.expiration_interval = 0.02
    if pem:
        server.ssl_adapter = BuiltinSSLAdapter(pem, pem)
    server.prepare()
    thread = threading.Thread(target=server.serve)
    thread.start()
    try:
        yield f"{'https' if pem else 'http'}://127.0.0.1:{server.bind_addr[1]}/"
    finally:
        server.stop()
        thread.join()


@contextmanager
def apache(_folder):
    """It serves a folder of its own, since its workers give up root and cannot enter pytest's."""
    program, port = tool("apache2"), closed_port()
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        (root / "dav").mkdir()
        hashed = base64.b64encode(hashlib.sha1(PASSWORD.encode()).digest()).decode()
        (root / "users").write_text(f"{USER}:{{SHA}}{hashed}\n")
        modules = "mpm_event authn_core authz_core authn_file authz_user auth_basic dav dav_fs"
        lines = [
            f"LoadModule {module}_module /usr/lib/apache2/modules/mod_{module}.so"
            for module in modules.split()
        ]
        if os.getuid() == 0:
            lines += ["User #65534", "Group #65534"]
            for path in (root, root / "dav"):
                os.chown(path, 65534, 65534)
        (root / "httpd.conf").write_text(
            "\n".join(lines)
            + f"""
            ServerName 127.0.0.1
            Listen 127.0.0.1:{port}
            PidFile {root}/pid
            ErrorLog {root}/errors
            DocumentRoot {root}/dav
            DavLockDB {root}/locks
            <Directory {root}/dav>
              Dav On
              AuthType Basic
              AuthName test
              AuthUserFile {root}/users
              Require valid-user
            </Directory>
            """
        )
        with _running([program, "-d", root, "-f", root / "httpd.conf", "-DFOREGROUND"], port):
            yield f"http://127.0.0.1:{port}/"


@contextmanager
def rclone(folder):
    port = closed_port()
    command = [tool("rclone"), "serve", "webdav", folder, "--addr", f"127.0.0.1:{port}"]
    with _running([*command, "--user", USER, "--pass", PASSWORD], port):
        yield f"http://127.0.0.1:{port}/"


@contextmanager
def sshd(folder):
    """Yields the start of a URL, the file of known hosts, and the one key that may log in."""
    program, port = tool("sshd"), closed_port()
    for name in ("host", "client"):
        keygen = ["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", folder / name]
        subprocess.run(keygen, check=True)
    (folder / "known").write_text(f"[127.0.0.1]:{port} {(folder / 'host.pub').read_text()}")
    (folder / "sshd.conf").write_text(
        f"""ListenAddress 127.0.0.1:{port}
        HostKey {folder}/host
        AuthorizedKeysFile {folder}/client.pub
        PidFile none
        StrictModes no
        PasswordAuthentication no
        KbdInteractiveAuthentication no
        PermitUserRC no
        SetEnv HOME={folder}
        """
    )
    if os.getuid() == 0:
        os.makedirs("/run/sshd", exist_ok=True)  # as root, it does not start without this
    with _running([program, "-D", "-e", "-f", folder / "sshd.conf"], port):
        yield f"ssh://{getpass.getuser()}@127.0.0.1:{port}", folder / "known", folder / "client"


@contextmanager
def git_http(folder, *, pem=None):
    """`git http-backend` for the repositories in a folder, behind a password."""
    expected = "Basic " + base64.b64encode(f"{USER}:{PASSWORD}".encode()).decode()

    def answer(request, body):
        if request.headers.get("Authorization") != expected:
            return 401, {"WWW-Authenticate": 'Basic realm="test"'}, b""
        path, _, query = request.path.partition("?")
        environment = {
            "GIT_PROJECT_ROOT": str(folder),
            "GIT_HTTP_EXPORT_ALL": "1",
            "GIT_PROTOCOL": request.headers.get("Git-Protocol", ""),
            "PATH_INFO": unquote(path),
            "QUERY_STRING": query,
            "REQUEST_METHOD": request.command,
            "CONTENT_TYPE": request.headers.get("Content-Type", ""),
            "REMOTE_USER": USER,
        }
        done = subprocess.run(
            ["git", "http-backend"], input=body, env=os.environ | environment, capture_output=True
        )
        head, _, content = done.stdout.partition(b"\r\n\r\n")
        headers = dict(line.split(": ", 1) for line in head.decode().split("\r\n"))
        return int(headers.pop("Status", "200")[:3]), headers, content

    with answering(answer, pem=pem) as url:
        yield url


@contextmanager
def answering(answer, *, pem=None):
    """A server whose `answer(request, body)` returns a status, headers and a body."""

    class Handler(BaseHTTPRequestHandler):
        def serve(self):
            body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            while self.headers.get("Transfer-Encoding") == "chunked":
                size = int(self.rfile.readline(), 16)
                body += self.rfile.read(size + 2)[:-2]
                if not size:
                    break
            status, headers, content = answer(self, body)
            self.send_response(status)
            for name, value in {**headers, "Content-Length": len(content)}.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(content)

        do_GET = do_POST = do_PROPFIND = do_PUT = do_MKCOL = serve  # noqa: N815

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        if pem:
            context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
            context.load_cert_chain(pem)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        try:
            yield f"{'https' if pem else 'http'}://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()
            thread.join()


@contextmanager
def _running(command, port):
    with tempfile.TemporaryFile() as log:
        process = subprocess.Popen(command, stdout=log, stderr=log, start_new_session=True)
        try:
            deadline = time.monotonic() + 60
            while not _listens(port):
                log.seek(0)
                assert process.poll() is None and time.monotonic() < deadline, log.read()
                time.sleep(0.02)
            yield
        finally:
            process.terminate()
            process.wait()


def _listens(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0
