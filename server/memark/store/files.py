"""Reading a file, and replacing it atomically."""

import contextlib
import os
import stat
import time
from collections.abc import Iterable, Iterator
from contextvars import ContextVar

from memark.messages import MemarkError, tr
from memark.text.parser import MAX_FILE_BYTES

_REPLACE_PAUSES = (0.01, 0.02, 0.05, 0.1, 0.2, 0.4)
_UNSAVED: ContextVar[frozenset[str]] = ContextVar("unsaved", default=frozenset())


class ChangedMeanwhileError(MemarkError):
    def __init__(self, path: str) -> None:
        super().__init__(
            "stale",
            tr(
                "{path} was changed by something else meanwhile, and was left as it is. Try again.",
                path=path,
            ),
        )


def read(path: str, limit: int = MAX_FILE_BYTES) -> bytes | None:
    """A file's bytes, or None if it does not exist. A file over `limit` gives `limit + 1` bytes."""
    try:
        info = os.stat(path)
        if not stat.S_ISREG(info.st_mode):
            raise MemarkError("not-a-file", tr("{path} is not a regular file.", path=path))
        with open(path, "rb") as file:
            return file.read(limit + 1) if info.st_size > limit else file.read()
    except (FileNotFoundError, NotADirectoryError):
        return None


def read_existing(path: str, limit: int = MAX_FILE_BYTES) -> bytes:
    if (data := read(path, limit)) is None:
        raise MemarkError("not-found", tr("There is no file {path}.", path=path))
    return data


def unsaved_error(path: str) -> MemarkError:
    message = tr(
        "{name} has unsaved changes in the editor, or has changed on disk. Save or reload it first.",
        name=os.path.basename(path),
    )
    return MemarkError("unsaved", message)


@contextlib.contextmanager
def protecting(unsaved: Iterable[str]) -> Iterator[None]:
    """Within this block and thread, refuse to write files that an editor has unsaved changes to."""
    token = _UNSAVED.set(frozenset(map(os.path.realpath, unsaved)))
    try:
        yield
    finally:
        _UNSAVED.reset(token)


def require_writable(path: str) -> None:
    """Refuse a read-only file or folder, even though a rename or root could write there."""
    target = os.path.realpath(path)
    if target in _UNSAVED.get():
        raise unsaved_error(path)
    folder = os.path.dirname(target)
    while not os.path.exists(folder) and folder != os.path.dirname(folder):
        folder = os.path.dirname(folder)
    # On Windows a folder's read-only flag forbids nothing, and Documents has it set.
    for checked in (target,) if os.name == "nt" else (target, folder):
        if os.path.exists(checked) and not (
            os.access(checked, os.W_OK) and os.stat(checked).st_mode & 0o222
        ):
            raise MemarkError(
                "read-only",
                tr("{path} is read-only. Make it writable, and try again.", path=checked),
            )


def replace(path: str, expected: bytes | None, data: bytes | None) -> None:
    """Replace, create or delete a file that still contains `expected`, and verify the result.

    Symlinks and permissions are kept. The caller holds the library's lock, which lets the
    temporary file have a fixed name, so that a killed writer leaves at most one behind.
    """
    target = os.path.realpath(path)
    folder, name = os.path.split(target)
    if data is None:
        _expect(path, expected)
        os.unlink(path)
    else:
        os.makedirs(folder, exist_ok=True)
        temporary = os.path.join(folder, f".{name}.memark-tmp")
        try:
            _discard(temporary)
            _write(temporary, data, 0o666 if expected is None else 0o600, durable=True)
            _expect(path, expected)
            if expected is not None:
                _copy_permissions(target, temporary)
            _rename(temporary, target)
        finally:
            _discard(temporary)
    _sync_folder(folder)
    if not _contains(path, data):
        raise MemarkError(
            "verify-mismatch",
            tr("{path} does not contain what was just written to it. Check the file.", path=path),
        )


def write_private(path: str, data: bytes, *, durable: bool) -> None:
    """Replace one of Memark's own files atomically, with or without the lock."""
    temporary = f"{path}.{os.urandom(4).hex()}.tmp"
    try:
        _write(temporary, data, 0o600, durable=durable)
        _rename(temporary, path)
    finally:
        _discard(temporary)
    if durable:
        _sync_folder(os.path.dirname(path))


def _expect(path: str, expected: bytes | None) -> None:
    if read(path, len(expected or b"")) != expected:
        raise ChangedMeanwhileError(path)


def _contains(path: str, data: bytes | None) -> bool:
    """This never raises OSError, which callers would take to mean that nothing was written."""
    try:
        return read(path, len(data or b"")) == data
    except (OSError, MemarkError):
        return False


def _write(path: str, data: bytes, mode: int, *, durable: bool) -> None:
    with open(path, "xb", opener=lambda name, flags: os.open(name, flags, mode)) as file:
        file.write(data)
        if durable:
            file.flush()
            os.fsync(file.fileno())


def _copy_permissions(source: str, target: str) -> None:
    info = os.stat(source)
    # Containers, memory sticks and network shares may refuse either call, with varying errors.
    if hasattr(os, "chown"):
        with contextlib.suppress(OSError):
            os.chown(target, info.st_uid, info.st_gid)
    with contextlib.suppress(OSError):
        os.chmod(target, stat.S_IMODE(info.st_mode))


def _rename(source: str, target: str) -> None:
    # On Windows this fails for as long as another program has the target open.
    for pause in _REPLACE_PAUSES:
        try:
            return os.replace(source, target)
        except PermissionError:
            time.sleep(pause)
    return os.replace(source, target)


def _sync_folder(folder: str) -> None:
    with contextlib.suppress(OSError):  # not supported on Windows and some network shares
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)


def _discard(path: str) -> None:
    with contextlib.suppress(FileNotFoundError):
        os.unlink(path)
