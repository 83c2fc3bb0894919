"""Fetching from and pushing to a Git remote, with the user's own credentials and no prompt."""

import contextlib
import os
import re
import tempfile
import time
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import unquote

import urllib3
from dulwich.client import (
    GitClient,
    HTTPProxyUnauthorized,
    HTTPUnauthorized,
    LocalGitClient,
    SSHGitClient,
    get_transport_and_path,
)
from dulwich.config import StackedConfig, apply_instead_of
from dulwich.errors import GitProtocolError, HangupException, NotGitRepository
from dulwich.file import FileLocked
from dulwich.objects import ZERO_SHA, ObjectID
from dulwich.refs import HEADREF, Ref
from dulwich.repo import Repo

from memark.messages import MemarkError, tr
from memark.sync.remotes import errors
from memark.sync.remotes.address import Address
from memark.sync.remotes.git import http, packs
from memark.sync.remotes.git.ssh import Ssh, setting

T = TypeVar("T")

STALE_LOCK_SECONDS = 5.0
"""Updating a ref takes milliseconds, so a lock that lasts this long has lost its process."""

_BRANCHES = b"refs/heads/"
_LOCKED_PUSHES = 4
_NETWORK_ERRORS = (
    GitProtocolError,
    HTTPProxyUnauthorized,
    OSError,
    NotImplementedError,  # dulwich lacks the proxy's authentication method
    urllib3.exceptions.HTTPError,
)


class _LostRaceError(Exception):
    pass


class Transport:
    def __init__(self, address: Address, password: str | None) -> None:
        self._address = address
        self._ref = Ref(_BRANCHES + address.branch.encode())
        self._config = StackedConfig.default()
        self._login = (address.user or "git", password) if password else None
        self._ssh = Ssh(self._config)
        self._locked_pushes = 0

    def close(self) -> None:
        self._ssh.close()

    def identity(self) -> bytes:
        """The user's name and address for commits, because some hosts refuse any other."""
        name = setting(self._config, "user", "name") or "Memark"
        email = setting(self._config, "user", "email") or "memark@localhost"
        clean = str.maketrans("", "", "<>\n\0")
        return f"{name.translate(clean)} <{email.translate(clean)}>".encode()

    def fetch(self, repo: Repo) -> tuple[ObjectID | None, list[str]]:
        """Bring the branch's commits into `repo`. Returns its tip, and the names of all branches."""

        def wants(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
            tip = refs.get(self._ref)
            return [tip] if tip and tip not in repo.object_store else []

        def receive(client: GitClient, path: str) -> Mapping[Ref, ObjectID | None]:
            if isinstance(client, LocalGitClient):  # it sends no pack that could be measured
                return client.fetch(path, repo, wants).refs
            with tempfile.TemporaryFile(dir=repo.path) as pack:
                result = client.fetch_pack(path, wants, repo.get_graph_walker(), pack.write)
                self._require_sha1(result.object_format)
                if pack.tell():
                    packs.add_to(repo, pack, self._address.url)
            return result.refs

        refs = self._call(receive)
        names = [ref[len(_BRANCHES) :] for ref in refs if ref.startswith(_BRANCHES)]
        return refs.get(self._ref), sorted(name.decode(errors="replace") for name in names)

    def push(self, repo: Repo, parent: ObjectID | None, commit: ObjectID) -> bool:
        """Move the branch from `parent` to `commit`. False if another device has moved it first."""

        def update(refs: dict[Ref, ObjectID]) -> dict[Ref, ObjectID]:
            if refs.get(self._ref, ZERO_SHA) != (parent or ZERO_SHA):
                raise _LostRaceError  # dulwich would force the push
            return {self._ref: commit}

        server_said = bytearray()

        def send(client: GitClient, path: str) -> str | None:
            pack: Any = repo.generate_pack_data

            def without_progress(*arguments: Any, **options: Any) -> Any:
                return pack(*arguments, **options | {"progress": None})

            result = client.send_pack(path.encode(), update, without_progress, server_said.extend)
            if isinstance(client, LocalGitClient) and parent is None:
                self._point_head(path)
            return (result.ref_status or {}).get(self._ref)

        try:
            status = self._call(send)
        except _LostRaceError:
            return False
        except FileLocked as error:  # in a repository at a local path
            _remove_when_stale(os.fsdecode(error.lockfilename))
            return False
        # A lost race and a hook's refusal both come back as a status, and neither raises.
        if status and self.fetch(repo)[0] == parent:
            reason = f"{status}. {server_said.decode(errors='replace')}"
            self._locked_pushes += 1  # another push may be about to move the branch
            if not re.search(r"\block\b", reason) or self._locked_pushes >= _LOCKED_PUSHES:
                raise errors.refused(self._address, reason)
        return not status

    def _call(self, action: Callable[[GitClient, str], T]) -> T:
        address = self._address
        try:
            try:
                return self._try(action)
            except HTTPUnauthorized:
                if self._login or not (login := http.ask_credential_helper(address)):
                    raise
                self._login = login
                return self._try(action)
        except HTTPUnauthorized:
            raise errors.denied(address) from None
        except NotGitRepository:
            raise MemarkError(
                "not-a-remote",
                tr(
                    "There is no Git repository at {url}. Create an empty one there, or check the address.",
                    url=address.url,
                ),
            ) from None
        except HangupException as error:
            raise self._hung_up(error) from None
        except _NETWORK_ERRORS as error:
            if "http resp 403" in str(error):
                raise errors.denied(address) from None
            if str(error).startswith("Redirected from"):
                raise errors.web_page(address) from None
            raise errors.unreachable(address, error) from None

    def _try(self, action: Callable[[GitClient, str], T]) -> T:
        client, path = self._client()
        try:
            return action(client, path)
        finally:
            # dulwich mistakes any web page for a "dumb" Git server, which accepts no push anyway.
            if getattr(client, "dumb", False):
                raise errors.web_page(self._address) from None

    def _client(self) -> tuple[GitClient, str]:
        # urllib3 sends Latin-1, where Git and its servers mean UTF-8.
        login = self._login and [part.encode().decode("latin-1") for part in self._login]
        user, password = login or (None, None)
        target = self._address._replace(url=apply_instead_of(self._config, self._address.url))
        client, path = get_transport_and_path(
            self._address.url,
            config=self._config,
            username=user if target.is_http else None,
            password=password if target.is_http else None,
            quiet=True,
            pool_manager=http.pool_manager(target.url, self._config) if target.is_http else None,
        )
        if "://" in target.url and not target.is_http:
            path = unquote(path)  # as Git does, and dulwich does not
        if isinstance(client, SSHGitClient):
            client.ssh_vendor = self._ssh
        elif isinstance(client, LocalGitClient):
            self._require_usable(path)
        return client, path

    def _require_sha1(self, object_format: str | None) -> None:
        if object_format not in (None, "sha1"):
            raise MemarkError(
                "foreign-remote",
                tr(
                    "{url} is a SHA-256 repository, which Memark cannot sync with. Use a repository made with: git init --bare --object-format=sha1",
                    url=self._address.url,
                ),
            )

    def _require_usable(self, path: str) -> None:
        with Repo(path) as target:
            self._require_sha1(target.object_format.name)
            if not target.bare and target.refs.follow(HEADREF)[0][-1] == self._ref:
                raise MemarkError(
                    "foreign-remote",
                    tr(
                        "{url} has this branch checked out, and was left as it is. Use a repository made with: git init --bare",
                        url=self._address.url,
                    ),
                )

    def _point_head(self, path: str) -> None:
        """Make the branch the default, as a host does on the first push, so a clone shows files."""
        with Repo(path) as target:
            if target.bare and target.refs.follow(HEADREF)[1] is None:
                target.refs.set_symbolic_ref(HEADREF, self._ref)

    def _hung_up(self, error: HangupException) -> MemarkError:
        said = " ".join(line.decode(errors="replace") for line in error.stderr_lines or ())
        if "Permission denied" in said or "Host key verification failed" in said:
            return MemarkError(
                "remote-denied",
                tr(
                    "ssh could not log in to {url}: {cause} Connect once with ssh in a terminal, and add your key to the ssh agent.",
                    url=self._address.url,
                    cause=said.strip()[-300:],
                ),
            )
        return errors.unreachable(self._address, said or error)


def _remove_when_stale(lock: str) -> None:
    """Wait for a lock file to go, and remove it if it stays."""
    with contextlib.suppress(FileNotFoundError):
        first, deadline = os.stat(lock), time.monotonic() + STALE_LOCK_SECONDS
        while os.stat(lock).st_mtime_ns == first.st_mtime_ns:
            if time.monotonic() >= deadline:
                os.unlink(lock)
                return
            time.sleep(0.05)
