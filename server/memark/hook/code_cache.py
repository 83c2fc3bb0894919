"""Loading the modules that a hook needs from one file, and not from ninety.

Finding and opening each module's own bytecode takes most of the time of starting Python. The cache
lies in `__pycache__`, and follows the same rule as the files there: an entry counts while its source
has the same size and time. Where that folder cannot be written, modules are imported as usual.
"""

import io
import marshal
import os
import sys
from _thread import allocate_lock
from contextlib import suppress
from importlib.machinery import ModuleSpec, SourceFileLoader
from importlib.util import cache_from_source
from types import ModuleType

_Signature = tuple[int, int]
_Entry = tuple[str, _Signature, int, int]
"""The path of a module's source, its size and time, and the offset and length of its code."""

_PACKAGE = os.path.dirname(os.path.dirname(__file__))
_SIZE_BYTES = 4
"""The file holds the size of its table, then the table, and then the code of each module."""


class CodeCache:
    """Creating one makes it the first finder that Python asks. It also loads what it finds."""

    def __init__(self) -> None:
        self._path = cache_from_source(os.path.join(_PACKAGE, "hook", "all-modules.py"))
        self._file: io.BytesIO | io.FileIO = io.BytesIO()
        self._entries: dict[str, _Entry] = {}
        self._missed: set[str] = set()
        self._reading = allocate_lock()
        with suppress(OSError, EOFError, ValueError, TypeError):
            self._file = io.FileIO(self._path)
            size = int.from_bytes(self._file.read(_SIZE_BYTES))
            package, code_size, entries = marshal.loads(self._file.read(min(size, 1 << 20)))
            self._start = _SIZE_BYTES + size
            if package == _PACKAGE and self._file.seek(0, os.SEEK_END) == self._start + code_size:
                self._entries = entries
        sys.meta_path.insert(0, self)

    def find_spec(self, name: str, *_: object) -> ModuleSpec | None:
        entry = self._entries.get(name)
        if entry is None or _signature(path := entry[0]) != entry[1]:
            self._missed.add(name)
            return None
        spec = ModuleSpec(name, self, origin=path)  # type: ignore[arg-type]
        if path.endswith("__init__.py"):
            spec.submodule_search_locations = [os.path.dirname(path)]
        return spec

    def create_module(self, _spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        module.__file__ = self._entries[module.__name__][0]
        exec(marshal.loads(self._code(module.__name__)), vars(module))

    def finish(self) -> None:
        """Stop finding modules, and add to the cache those that were imported as usual."""
        sys.meta_path.remove(self)
        loaders = {
            name: loader
            for name in self._missed
            if name.startswith("memark.")
            and isinstance(
                loader := getattr(sys.modules.get(name), "__loader__", 0), SourceFileLoader
            )
        }
        if loaders and not sys.dont_write_bytecode:
            with suppress(OSError):
                self._save(loaders)

    def _code(self, name: str) -> bytes:
        *_, offset, length = self._entries[name]
        with self._reading:  # the thread that enforces the deadline imports too
            self._file.seek(self._start + offset)
            return self._file.read(length)

    def _save(self, loaders: dict[str, SourceFileLoader]) -> None:
        with open(temporary := f"{self._path}.{os.getpid()}", "wb") as file:
            entries: dict[str, _Entry] = {}
            codes = bytearray()
            for name in sorted({*self._entries, *loaders}):
                if loader := loaders.get(name):
                    # The signature comes first, so that an edit in between outdates the entry.
                    path, signature = loader.path, _signature(loader.path)
                    code = marshal.dumps(loader.get_code(name))
                else:
                    (path, signature, *_), code = self._entries[name], self._code(name)
                entries[name] = path, signature, len(codes), len(code)
                codes += code
            table = marshal.dumps((_PACKAGE, len(codes), entries))
            file.write(len(table).to_bytes(_SIZE_BYTES) + table + codes)
        self._file.close()
        try:
            os.replace(temporary, self._path)
        except PermissionError:  # on Windows, another hook has the cache open
            os.remove(temporary)


def _signature(path: str) -> _Signature:
    try:
        info = os.stat(path)
    except OSError:
        return 0, 0
    return info.st_size, info.st_mtime_ns
