"""A proxy on loopback that speaks HTTP and SOCKS5, and connects only to loopback."""

import select
import socket
import socketserver
import threading
from contextlib import contextmanager, suppress
from urllib.parse import urlsplit


@contextmanager
def proxy():
    """Yields `host:port`, and a list that gets the protocol of each connection."""
    used = []

    class Handler(socketserver.BaseRequestHandler):
        def handle(self):
            client = self.request
            first = client.recv(65536)
            used.append("socks5" if first[0] == 5 else "http")
            port, reply, forward = (_socks if first[0] == 5 else _http)(client, first)
            with socket.create_connection(("127.0.0.1", port)) as server, suppress(OSError):
                client.sendall(reply)
                server.sendall(forward)
                _relay(client, server)

    with socketserver.ThreadingTCPServer(("127.0.0.1", 0), Handler) as server:
        server.daemon_threads = True
        thread = threading.Thread(target=server.serve_forever, args=[0.02])
        thread.start()
        try:
            yield f"127.0.0.1:{server.server_address[1]}", used
        finally:
            server.shutdown()
            thread.join()


def _socks(client, _greeting):
    client.sendall(b"\5\0")
    return int.from_bytes(client.recv(300)[-2:]), b"\5\0\0\1" + bytes(6), b""


def _http(_client, request):
    method, target, rest = request.split(b" ", 2)
    if method == b"CONNECT":
        return int(target.rpartition(b":")[2]), b"HTTP/1.1 200 OK\r\n\r\n", b""
    url = urlsplit(target)
    path = url._replace(scheme=b"", netloc=b"").geturl()
    return url.port, b"", b" ".join([method, path, rest])


def _relay(one, other):
    while True:
        for source in select.select([one, other], [], [])[0]:
            if not (data := source.recv(65536)):
                return
            (other if source is one else one).sendall(data)
