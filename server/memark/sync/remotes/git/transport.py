"""Talking to a Git remote with the person's own credentials, and never with a prompt."""

import os
import shlex
import subprocess
import tempfile
from collections.abc import Callable, Mapping
from typing import Any, TypeVar
from urllib.parse import unquote, urlsplit

from dulwich.client import (
    GitClient,
    HTTPProxyUnauthorized,
    HTTPUnauthorized,
    LocalGitClient,
    SSHGitClient,
    SSHVendor,
    SubprocessWrapper,
    get_transport_and_path,
)
from dulwich.config import StackedConfig
from dulwich.errors import GitProtocolError, HangupException, NotGitRepository
from dulwich.file import FileLocked
from dulwich.objects import ZERO_SHA, ObjectID
from dulwich.refs import HEADREF, Ref
from dulwich.repo import Repo

from memark.messages import MemarkError, tr
from memark.sync.remotes import errors
from memark.sync.remotes.address import Address
from memark.sync.remotes.git import packs

T = TypeVar("T")

TIMEOUT_SECONDS = 15

_BRANCHES = b"refs/heads/"
_SSH_OPTIONS = ("BatchMode=yes", "ConnectTimeout=10", "ServerAliveInterval=10")
_NO_PROMPTS = {
    "GIT_TERMINAL_PROMPT": "0",
    "GIT_ASKPASS": "",
    "SSH_ASKPASS": "",
    "SSH_ASKPASS_REQUIRE": "never",
    "GCM_INTERACTIVE": "never",
}


class _LostRaceError(Exception):
    pass


class GitLink:
    def __init__(self, address: Address, password: str | None) -> None:
        self._address = address
        self._ref = Ref(_BRANCHES + address.branch.encode())
        self._config = StackedConfig.default()
        self._login = (address.user or "git", password) if password else None
        self._ssh = _Ssh()

    def close(self) -> None:
        self._ssh.close()

    def identity(self) -> bytes:
        """The person's, since some hosts take no other."""
        name, email = self._setting(b"user", b"name"), self._setting(b"user", b"email")
        clean = str.maketrans("", "", "<>\n\0")
        return f"{(name or 'Memark').translate(clean)} <{(email or 'memark@localhost').translate(clean)}>".encode()

    def fetch(self, repo: Repo) -> tuple[ObjectID | None, list[str]]:
        """Bring the branch's commits into `repo`. Returns its tip, and the names of all branches."""

        def wants(refs: Mapping[Ref, ObjectID], depth: int | None = None) -> list[ObjectID]:
            tip = refs.get(self._ref)
            return [tip] if tip and tip not in repo.object_store else []

        def receive(client: GitClient, path: str) -> Mapping[Ref, ObjectID | None]:
            if isinstance(client, LocalGitClient):  # no pack is sent that could be measured
                return client.fetch(path, repo, wants).refs
            with tempfile.TemporaryFile(dir=repo.path) as pack:
                result = client.fetch_pack(path, wants, repo.get_graph_walker(), pack.write)
                self._require_sha1(result.object_format)
                if pack.tell():
                    packs.take_in(repo, pack, self._address.url)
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

        def send(client: GitClient, path: str) -> str | None:
            pack: Any = repo.generate_pack_data
            statuses = client.send_pack(path.encode(), update, pack).ref_status or {}
            if isinstance(client, LocalGitClient) and parent is None:
                self._point_head(path)
            return statuses.get(self._ref)

        try:
            refusal = self._call(send)
        except (_LostRaceError, FileLocked):
            return False
        # A lost race and a hook's refusal both come back as a status, and neither raises.
        if refusal and "lock" not in refusal.split() and self.fetch(repo)[0] == parent:
            raise errors.refused(self._address, refusal)
        return not refusal

    def _call(self, action: Callable[[GitClient, str], T]) -> T:
        address = self._address
        try:
            try:
                return self._try(action)
            except HTTPUnauthorized:
                if self._login or not (login := self._ask_helper()):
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
        except (GitProtocolError, HTTPProxyUnauthorized, OSError) as error:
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
            # dulwich takes any web page for a server without Git's protocol, which takes no push.
            if getattr(client, "dumb", False):
                raise errors.web_page(self._address) from None

    def _client(self) -> tuple[GitClient, str]:
        # urllib3 sends Latin-1, where Git and its servers mean UTF-8.
        login = self._login and [each.encode().decode("latin-1") for each in self._login]
        user, password = login or (None, None)
        client, path = get_transport_and_path(
            self._address.url,
            config=self._config,
            username=user,
            password=password,
            quiet=True,
            timeout=TIMEOUT_SECONDS,
        )
        if "://" in self._address.url and not self._address.is_http:
            path = unquote(path)  # as Git does, and dulwich does not
        if isinstance(client, SSHGitClient):
            client.ssh_vendor, client.password = self._ssh, None
            client.ssh_command = os.environ.get("GIT_SSH_COMMAND") or client.ssh_command
        elif isinstance(client, LocalGitClient):
            self._require_usable(path)
        return client, path

    def _require_sha1(self, object_format: str | None) -> None:
        if object_format not in (None, "sha1"):
            raise MemarkError(
                "foreign-remote",
                tr(
                    "{url} names its objects by SHA-256, which Memark cannot sync with. Use a repository made with: git init --bare --object-format=sha1",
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
        """As a host does on the first push, so that a clone shows the files."""
        with Repo(path) as target:
            if target.bare and target.refs.follow(HEADREF)[1] is None:
                target.refs.set_symbolic_ref(HEADREF, self._ref)

    def _ask_helper(self) -> tuple[str, str] | None:
        """dulwich ignores `credential.helper`, so Git is asked, if it is installed."""
        parts = urlsplit(self._address.url)
        query = {"protocol": parts.scheme, "host": parts.netloc, "path": parts.path.lstrip("/")}
        query |= {"username": self._address.user} if self._address.user.isprintable() else {}
        try:
            done = subprocess.run(
                [
                    "git",
                    "-c",
                    "core.askPass=",
                    "-c",
                    "credential.interactive=false",
                    "credential",
                    "fill",
                ],
                input="".join(f"{key}={value}\n" for key, value in query.items() if value),
                capture_output=True,
                encoding="utf-8",
                errors="replace",
                env=os.environ | _NO_PROMPTS,
                cwd=os.path.expanduser("~"),  # not a project, whose own config could name a helper
                timeout=TIMEOUT_SECONDS,
                start_new_session=True,
            )
        except (OSError, subprocess.TimeoutExpired):
            return None
        answer = dict(line.partition("=")[::2] for line in done.stdout.split("\n"))
        return (answer.get("username", ""), answer["password"]) if "password" in answer else None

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

    def _setting(self, section: bytes, name: bytes) -> str | None:
        try:
            return self._config.get((section,), name).decode(errors="replace")
        except KeyError:
            return None


class _Ssh(SSHVendor):
    """The system's ssh, with its config and agent, but with no terminal or dialog to ask through."""

    def __init__(self) -> None:
        self._started: list[subprocess.Popen[bytes]] = []

    def run_command(
        self,
        host: str,
        command: bytes,
        username: str | None = None,
        port: int | None = None,
        password: str | None = None,
        key_filename: str | None = None,
        ssh_command: str | None = None,
        protocol_version: int | None = None,
    ) -> SubprocessWrapper:
        arguments = [*shlex.split(ssh_command or "ssh", posix=os.name != "nt"), "-x"]
        arguments += [word for option in _SSH_OPTIONS for word in ("-o", option)]
        arguments += ["-p", str(port)] if port else []
        arguments += ["--", f"{username}@{host}" if username else host, os.fsdecode(command)]
        pipe = subprocess.PIPE
        process = subprocess.Popen(
            arguments,
            bufsize=0,
            stdin=pipe,
            stdout=pipe,
            stderr=pipe,
            env=os.environ | _NO_PROMPTS,
            start_new_session=True,
        )
        self._started.append(process)
        return SubprocessWrapper(process)

    def close(self) -> None:
        for process in self._started:
            if process.poll() is None:
                process.kill()
                process.wait()
