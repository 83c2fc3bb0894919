"""Where a library syncs to."""

import os
import re
from typing import Literal, NamedTuple
from urllib.parse import unquote, urlsplit

from memark.messages import MemarkError, tr
from memark.store.settings import Settings

Backend = Literal["off", "git", "webdav"]

_SCP = re.compile(r"(?:[^/@:]+@)?(?P<host>\[[^\]/]+\]|[^/\\:@]{2,}):(?!//).+")
_LOGIN = re.compile(r"[^/@:]+:[^/@]*@[^/@:]+:")
_BRANCH = re.compile(r"(?!.*(?:\.\.|\.lock\b))\w[\w.+-]*(?:/\w[\w.+-]*)*(?<!\.)")


class Address(NamedTuple):
    backend: Backend
    url: str
    """The URL never holds a password."""
    user: str = ""
    branch: str = "main"

    @property
    def is_http(self) -> bool:
        return self.url.lower().startswith(("http://", "https://"))

    @property
    def unencrypted(self) -> bool:
        """Whether others on the network could read what is sent."""
        return self.url.lower().startswith("http://") and urlsplit(self.url).hostname not in (
            "localhost",
            "127.0.0.1",
            "::1",
        )


def configured(settings: Settings) -> Address:
    """The address in the settings. They may have been edited by hand, so it is checked again."""
    if settings.sync_backend == "off":
        return Address("off", "")
    backend: Backend = "git" if settings.sync_backend == "git" else "webdav"
    return parse(backend, settings.sync_url, settings.sync_user, settings.sync_branch)[0]


def parse(
    backend: Backend, url: str, user: str, branch: str, cwd: str | None = None
) -> tuple[Address, str | None]:
    """The address that the user typed, and separately any password that it contained."""
    url, password = url.strip(), None
    if not url or len(url) > 2000 or url.startswith("-") or not url.isprintable():
        raise _unusable(backend)
    if not _BRANCH.fullmatch(branch):
        raise MemarkError("bad-branch", tr("{name} cannot name a Git branch.", name=branch[:80]))
    if "://" in url:
        url, user, password = _parse_url(backend, url, user)
    elif backend == "webdav":
        raise _unusable(backend)
    elif scp := _SCP.fullmatch(url):
        if (
            scp["host"].startswith("-")
            or "::" in url.replace(scp["host"], "", 1)
            or _LOGIN.match(url)
        ):
            raise _unusable(backend)
    else:
        url = os.path.abspath(os.path.join(cwd or "", os.path.expanduser(url)))
    return Address(backend, url, user, branch), password


def _parse_url(backend: Backend, url: str, user: str) -> tuple[str, str, str | None]:
    try:
        parts = urlsplit(url)
        _ = parts.port
    except ValueError:
        raise _unusable(backend) from None
    if backend == "git" and parts.scheme == "file":
        return url, user, None
    schemes = ("http", "https", "ssh") if backend == "git" else ("http", "https")
    host = parts.hostname or "-"
    # A password with an unescaped # or ? would end up in those parts, and then in messages.
    if parts.scheme not in schemes or host.startswith("-") or parts.query or parts.fragment:
        raise _unusable(backend)
    if parts.scheme == "ssh":
        if parts.password is not None or (parts.username or "").startswith("-"):
            raise _unusable(backend)
        return url, user, None
    bare = parts._replace(netloc=parts.netloc.rpartition("@")[2]).geturl()
    named, password = unquote(parts.username or ""), unquote(parts.password or "")
    if backend == "git" and not password and len(named) >= 32:  # a token in the user's place
        named, password = "git", named
    return bare, user or named, password or None


def _unusable(backend: Backend) -> MemarkError:
    """The message leaves out the address, which could hold a password."""
    if backend == "webdav":
        message = tr("Give the WebDAV folder's address, as in https://example.com/dav/memark/.")
    else:
        message = tr(
            "Give the repository's address, as in https://example.com/me/memory.git or git@example.com:me/memory.git, or its path."
        )
    return MemarkError("bad-url", message)
