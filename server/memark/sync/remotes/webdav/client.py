"""A WebDAV folder, in few requests: one to see that nothing is new, and four to upload."""

import io
import re
import time
from collections.abc import Callable
from email.utils import parsedate_to_datetime
from typing import Any
from urllib.parse import unquote
from urllib.request import parse_http_list
from xml.etree import ElementTree

import httpx

from memark.messages import MemarkError, tr
from memark.sync.merge import state
from memark.sync.remotes import errors, network
from memark.sync.remotes.address import Address
from memark.sync.remotes.webdav.remote import Listed

PAUSES = (0.25, 1.0, 3.0)
LONGEST_PAUSE = 30.0
MAX_LISTING_BYTES = 4 << 20
TIMEOUT = httpx.Timeout(30.0, connect=10.0)
BLOCKED_SECONDS = 1800.0
"""Jianguoyun counts requests over half an hour, and does not say when its block ends."""

_PROXY_SCHEMES = ("http", "https", "socks5", "socks5h")
_BUSY = (408, 423, 429, 500, 502, 503, 504)
_PROPERTIES = b"""<?xml version="1.0" encoding="utf-8"?>
<propfind xmlns="DAV:"><prop><getcontentlength/><getlastmodified/></prop></propfind>"""


class WebDav:
    def __init__(
        self, address: Address, password: str | None, sleep: Callable[[float], None] = time.sleep
    ) -> None:
        self._address, self._sleep = address, sleep
        try:
            self._url = httpx.URL(address.url.rstrip("/") + "/")
        except (httpx.InvalidURL, UnicodeError) as error:
            raise errors.unreachable(address, error) from None
        self._login = (address.user, password or "") if address.user or password else None
        self._client = httpx.Client(
            auth=self._login,
            timeout=TIMEOUT,
            verify=network.tls_context(address.url),
            proxy=network.proxy_for(address.url, _PROXY_SCHEMES),
            trust_env=False,  # httpx fails on a proxy variable that it does not even need
            event_hooks={"response": [_keep_digest_challenge]},
        )
        self._exists = True

    def close(self) -> None:
        self._client.close()

    def listing(self) -> list[Listed]:
        for pause in PAUSES:
            if (listed := self._try_listing()) is not None:
                return listed
            self._sleep(pause)
        raise errors.web_page(self._address)

    def get(self, name: str) -> bytes | None:
        """Some servers redirect a download to another host. httpx sends that host no password."""
        reply = self._request("GET", self._url.join(name), follow_redirects=True)
        if reply.status_code == 404:
            return None
        self._expect(reply, 200)
        if reply.content.lstrip()[:1] == b"<":
            raise errors.web_page(self._address)
        return reply.content

    def put(self, name: str, data: bytes) -> None:
        if not self._exists:
            self._make(self._url)
            self._exists = True
        headers = {"Content-Type": "application/octet-stream"}
        reply = self._request("PUT", self._url.join(name), content=data, headers=headers)
        self._expect(reply, 200, 201, 204)

    def move(self, name: str, to: str) -> None:
        headers = {"Destination": str(self._url.join(to)), "Overwrite": "T"}
        reply = self._request("MOVE", self._url.join(name), headers=headers)
        # A first try may have worked although its answer was lost.
        if reply.status_code not in (201, 204) and all(to != file.name for file in self.listing()):
            self._expect(reply, 201, 204)

    def delete(self, name: str) -> None:
        self._expect(self._request("DELETE", self._url.join(name)), 200, 204, 404)

    def _try_listing(self) -> list[Listed] | None:
        """None for a listing that breaks off, as rclone's does when a file is deleted meanwhile."""
        headers = {"Depth": "1", "Content-Type": "application/xml; charset=utf-8"}
        reply = self._request("PROPFIND", self._url, headers=headers, content=_PROPERTIES)
        self._exists = reply.status_code not in (404, 409)  # some say 409 when a parent is missing
        if not self._exists:
            return []
        if reply.status_code in (200, 400, 405, 501):
            raise errors.web_page(self._address)
        self._expect(reply, 207)
        try:
            root = ElementTree.fromstring(reply.content)
        except (ElementTree.ParseError, LookupError, ValueError):  # or an unknown encoding
            return None
        if root.tag != "{DAV:}multistatus":
            raise errors.web_page(self._address)
        now = _seconds(reply.headers.get("Date"))
        return [_listed(response, now) for response in root.iterfind("{DAV:}response")]

    def _make(self, url: httpx.URL) -> None:
        reply = self._request("MKCOL", url)
        if reply.status_code in (404, 409) and url.path.strip("/").count("/"):
            self._make(url.join("../"))
            reply = self._request("MKCOL", url)
        self._expect(reply, 201, 405)

    def _request(self, method: str, url: httpx.URL, **options: Any) -> httpx.Response:
        """Send a request, and again after a passing failure. Each is safe to repeat.

        A retrying transport, such as httpx-retries, would not do: it never sees a reply's body, so
        it would miss a download that breaks off and would keep trying during a block.
        """
        for pause in (*PAUSES, None):
            try:
                reply = self._send(method, url, **options)
                if self._wants_digest(reply):
                    reply = self._send(method, url, **options)
            except httpx.RequestError as error:
                untrusted = "certificate" in str(error).lower()
                if pause is None or untrusted or isinstance(error, httpx.TimeoutException):
                    raise errors.unreachable(self._address, error) from None
                self._sleep(pause)
                continue
            if (details := _error_details(reply)).get("exception") == "BlockedTemporarily":
                wait = max(_retry_after(reply), 0) or BLOCKED_SECONDS
                raise RateLimitedError(self._address, wait, details.get("message", ""))
            if pause is None or reply.status_code not in _BUSY:
                break
            if (asked := _retry_after(reply)) > LONGEST_PAUSE:
                raise RateLimitedError(self._address, asked, details.get("message", ""))
            self._sleep(max(pause, asked))
        return reply

    def _send(self, method: str, url: httpx.URL, **options: Any) -> httpx.Response:
        """Send one request, and read its reply up to a limit."""
        limit = state.MAX_BYTES if method == "GET" else MAX_LISTING_BYTES
        with self._client.stream(method, url, **options) as reply:
            body = io.BytesIO()
            for chunk in reply.iter_bytes():
                body.write(chunk)
                if body.tell() > limit:
                    raise state.too_large(self._address.url)
        headers = [pair for pair in reply.headers.raw if pair[0].lower() != b"content-encoding"]
        return httpx.Response(
            reply.status_code, headers=headers, content=body.getvalue(), request=reply.request
        )

    def _wants_digest(self, reply: httpx.Response) -> bool:
        challenge = reply.headers.get("WWW-Authenticate", "").lower()
        if reply.status_code != 401 or not self._login or not challenge.startswith("digest"):
            return False
        self._client.auth, self._login = httpx.DigestAuth(*self._login), None
        return True

    def _expect(self, reply: httpx.Response, *codes: int) -> None:
        if reply.status_code in codes:
            return
        if reply.status_code == 401:
            raise errors.denied(self._address)
        if reply.is_redirect:
            raise self._redirected(reply)
        phrase = httpx.codes.get_reason_phrase(reply.status_code)
        cause = f"{reply.request.method} {reply.status_code} {phrase}"
        raise errors.refused(self._address, f"{cause}. {_error_details(reply).get('message', '')}")

    def _redirected(self, reply: httpx.Response) -> MemarkError:
        """Memark follows no redirect by itself, so memories go only where the user sent them."""
        if not reply.has_redirect_location:
            return errors.web_page(self._address)
        asked = reply.request.url
        target = asked.join(reply.headers["Location"]).copy_with(query=None, fragment=None)
        if reply.status_code not in (301, 308) and not target.path.endswith(asked.path):
            return errors.web_page(self._address)
        return errors.moved(self._address, str(target if asked == self._url else target.join(".")))


class RateLimitedError(MemarkError):
    def __init__(self, address: Address, seconds: float, server_message: str) -> None:
        message = tr(
            "{url} asks for a pause of {seconds} seconds. Try again then.",
            url=address.url,
            seconds=round(seconds),
        )
        if server_message:
            message += " " + tr("The server said: {message}.", message=errors.brief(server_message))
        super().__init__("rate-limited", message)
        self.retry_after = seconds


def _keep_digest_challenge(reply: httpx.Response) -> None:
    """httpx finds a Digest challenge only at the start of a header, so put it there."""
    challenges: list[str] = []
    for part in parse_http_list(reply.headers.get("WWW-Authenticate", "")):
        if challenges and re.match(r"[\w-]+\s*=", part):  # a parameter, and not a scheme's name
            challenges[-1] += f", {part}"
        else:
            challenges.append(part)
    for challenge in challenges:
        # httpx lacks the algorithm SHA-512-256, which servers offer along with others.
        if challenge.lower().startswith("digest ") and "512-256" not in challenge:
            reply.headers["WWW-Authenticate"] = challenge
            return


def _error_details(reply: httpx.Response) -> dict[str, str]:
    """The `exception` and `message` that Nextcloud, ownCloud and Jianguoyun send with an error."""
    try:
        root = ElementTree.fromstring(reply.content if reply.is_error else b"")
    except (ElementTree.ParseError, LookupError, ValueError):
        return {}
    return {child.tag.rpartition("}")[2]: (child.text or "").strip() for child in root}


def _listed(response: ElementTree.Element, now: float | None) -> Listed:
    name = unquote(response.findtext("{DAV:}href", "").strip().rpartition("/")[2])
    size = response.findtext(".//{DAV:}getcontentlength", "").strip()
    modified = _seconds(response.findtext(".//{DAV:}getlastmodified"))
    return Listed(
        name,
        int(size[:18]) if size.isdecimal() else None,
        now - modified if now and modified else 0,
    )


def _retry_after(reply: httpx.Response) -> float:
    asked = reply.headers.get("Retry-After", "").strip()
    if asked.isdecimal():
        return float(asked[:9])
    return (_seconds(asked) or 0) - (_seconds(reply.headers.get("Date")) or time.time())


def _seconds(date: str | None) -> float | None:
    try:
        return parsedate_to_datetime(date or "").timestamp()
    except (ValueError, OverflowError):
        return None
