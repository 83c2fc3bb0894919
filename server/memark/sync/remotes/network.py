"""The proxy and the certificates for an HTTP remote."""

import os
import ssl
import urllib.request
from collections.abc import Container
from urllib.parse import urlsplit

import truststore

from memark.messages import MemarkError, tr

_DEFAULT_PROXY_PORT = 1080
"""What curl, and so Git, assumes for a proxy that is given with neither a scheme nor a port."""


def proxy_for(url: str, schemes: Container[str], configured: str | None = None) -> str | None:
    """The URL of the proxy to reach `url` through, if any. Its scheme is one of `schemes`.

    A `configured` proxy overrides the environment's, and an empty one means no proxy.
    """
    target, proxies = urlsplit(url), urllib.request.getproxies()
    proxy = proxies.get(target.scheme, proxies.get("all")) if configured is None else configured
    if not proxy or urllib.request.proxy_bypass(target.netloc.rpartition("@")[2]):
        return None
    try:
        parts = urlsplit(proxy if "://" in proxy else f"http://{proxy}")
        if parts.port is None and "://" not in proxy:
            parts = parts._replace(netloc=f"{parts.netloc}:{_DEFAULT_PROXY_PORT}")
    except ValueError:
        raise _unusable_proxy() from None
    if parts.scheme == "socks":  # GNOME's proxy settings export this spelling
        parts = parts._replace(scheme="socks5h")
    if parts.scheme not in schemes or not parts.hostname:
        raise _unusable_proxy()
    return parts.geturl()


def tls_context(
    url: str, ca_file: str | None = None, ca_folder: str | None = None
) -> ssl.SSLContext:
    """A context that trusts the given authorities, or else the operating system's."""
    if urlsplit(url).scheme != "https":  # loading certificates would be most of a short sync
        return ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    if not (ca_file or ca_folder or {"SSL_CERT_FILE", "SSL_CERT_DIR"} & os.environ.keys()):
        return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    try:
        return ssl.create_default_context(cafile=ca_file, capath=ca_folder)
    except OSError as error:
        raise MemarkError(
            "remote-unreachable",
            tr(
                "The certificates in {path} cannot be read: {cause}.",
                path=ca_file or ca_folder,
                cause=error.strerror,
            ),
        ) from None


def _unusable_proxy() -> MemarkError:
    """The message leaves out the proxy's address, which can hold a password."""
    return MemarkError(
        "remote-unreachable",
        tr(
            "The proxy's address cannot be used. Write it as http://host:port or socks5://host:port, in the proxy environment variable or in Git's http.proxy."
        ),
    )
