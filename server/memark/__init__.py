"""Memark: reviewed, long-term memory for coding agents, in Markdown that the user owns.

docs/python.md describes the public modules. All others are private.
"""

import sys

TYPE_CHECKING = False  # The hook's quick test has no time to import `typing`.
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec


class _MovedModules:
    """The last finder that Python asks, so an import that succeeds never reaches it."""

    def find_spec(self, name: str, *_: object) -> "ModuleSpec | None":
        if not name.startswith("memark."):
            return None
        from memark import moved

        return moved.find_spec(name)


sys.meta_path.append(_MovedModules())
