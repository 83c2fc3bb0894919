"""Git over HTTP: connections that follow the user's Git settings, and the credential helper."""

import os
import ssl
import subprocess
from typing import Any
from urllib.parse import unquote, urlparse

import urllib3
from dulwich.client import check_for_proxy_bypass, default_urllib3_manager
from dulwich.config import Config
from dulwich.credentials import match_urls

from memark.store import programs
from memark.sync.remotes import network
from memark.sync.remotes.address import Address
from memark.sync.remotes.git.ssh import NO_PROMPTS

TIMEOUT = urllib3.Timeout(connect=10, read=30)
HELPER_SECONDS = 15

_PROXY_SCHEMES = ("http", "https", "socks4", "socks4a", "socks5", "socks5h")
# The scheduler tries a failed sync again. Retrying here would only hold the sync lock for longer.
_REDIRECTS_ONLY = urllib3.Retry(5, connect=0, read=0, other=0, respect_retry_after_header=False)


def pool_manager(url: str, config: Config) -> urllib3.PoolManager:
    """dulwich reads the `http.*` settings, but its own manager has no timeout and misreads proxies."""
    proxy = None
    if not check_for_proxy_bypass(url):  # unlike the standard library, it knows address ranges
        proxy = network.proxy_for(url, _PROXY_SCHEMES, _configured_proxy(url, config))

    def build(*_: str, headers: dict[str, str], ca_certs: str | None, **settings: Any) -> Any:
        verify = settings["cert_reqs"] != "CERT_NONE" and "GIT_SSL_NO_VERIFY" not in os.environ
        ca_file = os.environ.get("GIT_SSL_CAINFO") or (ca_certs and os.path.expanduser(ca_certs))
        context = network.tls_context(url, ca_file or None, os.environ.get("GIT_SSL_CAPATH"))
        if not verify:
            context.check_hostname, context.verify_mode = False, ssl.CERT_NONE
        return _manager(
            proxy,
            headers=headers,
            ssl_context=context,
            timeout=settings.get("timeout", TIMEOUT),
            retries=_REDIRECTS_ONLY,
        )

    factory: Any = build
    manager: Any = default_urllib3_manager(config, factory, factory, base_url=url)
    assert isinstance(manager, urllib3.PoolManager)
    return manager


def ask_credential_helper(address: Address) -> tuple[str, str] | None:
    """A user name and password from Git, if it is installed. dulwich ignores `credential.helper`."""
    parts = urlparse(address.url)
    query = {"protocol": parts.scheme, "host": parts.netloc, "path": parts.path.lstrip("/")}
    query |= {"username": address.user} if address.user.isprintable() else {}
    without_prompts = ["-c", "core.askPass=", "-c", "credential.interactive=false"]
    try:
        done = subprocess.run(
            programs.resolve(["git", *without_prompts, "credential", "fill"]),
            input="".join(f"{key}={value}\n" for key, value in query.items() if value),
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            env=os.environ | NO_PROMPTS,
            cwd=os.path.expanduser("~"),  # a project's own config could name another helper
            timeout=HELPER_SECONDS,
            start_new_session=True,
        )
    except (OSError, subprocess.TimeoutExpired):
        return None
    answer = dict(line.partition("=")[::2] for line in done.stdout.split("\n"))
    return (answer.get("username", ""), answer["password"]) if "password" in answer else None


def _manager(proxy: str | None, **options: Any) -> urllib3.PoolManager:
    if proxy is None:
        return urllib3.PoolManager(**options)
    parts = urlparse(proxy)
    user, password = unquote(parts.username or ""), unquote(parts.password or "")
    if parts.scheme.startswith("socks"):
        from urllib3.contrib.socks import SOCKSProxyManager

        return SOCKSProxyManager(proxy, user or None, password or None, **options)
    login = urllib3.make_headers(proxy_basic_auth=f"{user}:{password}") if user else None
    return urllib3.ProxyManager(proxy, proxy_headers=login, **options)


def _configured_proxy(url: str, config: Config) -> str | None:
    """`http.<url>.proxy` for the longest URL that matches, or else `http.proxy`."""
    sections = [
        section
        for section in config.sections()
        if section[0].lower() == b"http"
        and all(match_urls(urlparse(url), urlparse(os.fsdecode(prefix))) for prefix in section[1:])
    ]
    for section in sorted(sections, key=lambda section: -len(b"".join(section))):
        try:
            return os.fsdecode(config.get(section, b"proxy"))
        except KeyError:
            continue
    return None
