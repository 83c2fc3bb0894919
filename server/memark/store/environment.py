"""Environment variables, and where the library is. The hook's quick test imports this module."""

import os

from memark.store.json_file import read_json

TYPE_CHECKING = False
if TYPE_CHECKING:
    from typing import Literal


class Location:
    def __init__(self, path: str, source: 'Literal["variable", "saved", "default"]') -> None:
        self.path, self.source = path, source


def variable(name: str) -> tuple[str, str] | None:
    """The name and value of `MEMARK_<name>`, or else of the older `DSH_MEMORY_<name>`."""
    for full_name in (f"MEMARK_{name}", f"DSH_MEMORY_{name}"):
        if value := os.environ.get(full_name, "").strip():
            return full_name, value
    return None


def pointer_file() -> str:
    """The file in the user's config folder that names a library other than the default."""
    base = os.environ.get("APPDATA" if os.name == "nt" else "XDG_CONFIG_HOME")
    return os.path.join(base or os.path.expanduser("~/.config"), "memark", "config.json")


def default_library() -> str:
    return os.path.join(os.path.expanduser("~"), ".memark")


def locate() -> Location:
    if named := variable("DIR"):
        return Location(os.path.abspath(os.path.expanduser(named[1])), "variable")
    try:
        saved = read_json(pointer_file()).get("library")
    except ValueError as error:
        from memark.messages import MemarkError, tr

        # Falling back to the default would quietly start a second library.
        raise MemarkError(
            "damaged-config",
            tr(
                "{path} is not valid JSON, so the library cannot be found. Fix or delete that file.",
                path=pointer_file(),
            ),
        ) from error
    if isinstance(saved, str) and saved:
        return Location(os.path.abspath(os.path.expanduser(saved)), "saved")
    return Location(default_library(), "default")
