"""Keeps the imports of Memark 0.1 working for the modules that defined operations.

`memark/__init__.py` loads this only when a module of the package cannot be found.
"""

import warnings
from collections.abc import Callable
from importlib import import_module
from importlib.abc import Loader
from importlib.machinery import ModuleSpec
from types import ModuleType
from typing import Any

_MOVED = {
    "api.exchange": "api.operations.transfer",
    "api.recall": "api.operations.injection",
    "api.sessions": "api.operations.sessions",
    "hosts.connect": "connect.connect",
    "hosts.doctor": "connect.doctor",
    "hosts.status": "connect.status",
    "library.backups": "library.admin.backups",
    "library.checkup": "diagnostics.runner",
    "library.compaction": "library.files.compaction",
    "library.configuration": "library.admin.configuration",
    "library.errors": "library.admin.errors",
    "library.export": "transfer.export",
    "library.folders": "library.memories.folders",
    "library.health": "diagnostics.per_memory",
    "library.imports": "transfer",
    "library.imports.discovery": "transfer.discovery",
    "library.imports.importer": "transfer.importer",
    "library.journals": "library.memories.daily_logs",
    "library.links": "library.memories.links",
    "library.listing": "library.memories.listing",
    "library.location": "transfer.location",
    "library.memories": "library.memories.editing",
    "library.migration": "library.files.migration",
    "library.missing": "library.lifecycle.missing_files",
    "library.overview": "library.memories.overview",
    "library.projects": "library.memories.projects",
    "library.proposals": "library.lifecycle.inbox",
    "library.replacement": "library.files.replacement",
    "library.retention": "library.lifecycle.retention",
    "library.review": "library.lifecycle.inbox",
    "library.samples": "library.memories.samples",
    "library.searching": "library.memories.searching",
    "library.semantic": "library.admin.semantic",
    "library.shelves": "library.lifecycle.moves",
    "library.sidecars": "library.files.sidecars",
    "library.tags": "library.memories.tags",
    "library.topics": "library.memories.topics",
    "library.undo": "library.lifecycle.undo",
}


def find_spec(module: str) -> ModuleSpec | None:
    old = module.removeprefix("memark.")
    is_package = any(name.startswith(f"{old}.") for name in _MOVED)
    return ModuleSpec(module, _Forwarder(), is_package=is_package) if old in _MOVED else None


def forwarding(module: str) -> Callable[[str], Any]:
    """A module-level `__getattr__` that takes names from where `module` has moved to."""
    new = f"memark.{_MOVED[module.removeprefix('memark.')]}"

    def forward(name: str) -> Any:
        names = vars(import_module(new))
        if name == "__all__":
            return [name for name in names if not name.startswith("_")]
        if name.startswith("__") or name not in names:
            raise AttributeError(f"module {module!r} has no attribute {name!r}")
        advice = f"{module}.{name} has moved to {new}. Use memark.api.table.call, which is stable."
        warnings.warn(advice, DeprecationWarning, stacklevel=2)
        return names[name]

    return forward


class _Forwarder(Loader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = forwarding(module.__name__)
