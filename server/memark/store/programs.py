"""Finding other programs, and never in the working folder, which may be a stranger's clone.

Windows looks for a bare name such as `git` in the working folder first, and so does
`shutil.which` there. Any system does so if PATH has an empty or relative entry.
"""

import errno
import os
from collections.abc import Sequence

_WINDOWS = os.name == "nt"
_BINARIES = (".exe", ".com")


def resolve(command: Sequence[str]) -> list[str]:
    """A command with its program's full path, for `subprocess`. Raises FileNotFoundError.

    A bare name never resolves to a batch file, because cmd.exe would interpret its arguments.
    """
    name, *arguments = command
    if path := name if os.path.dirname(name) else _search(name, _BINARIES):
        return [path, *arguments]
    raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT), name)


def find(name: str) -> str | None:
    """The path of the program or script that a shell would start by this name, if there is one."""
    return _search(name, os.environ.get("PATHEXT", ".COM;.EXE;.BAT;.CMD").lower().split(";"))


def ignore_working_folder() -> None:
    """Make Windows skip the working folder for the programs that libraries and shells start."""
    if _WINDOWS:
        os.environ["NODEFAULTCURRENTDIRECTORYINEXEPATH"] = "1"


def _search(name: str, extensions: Sequence[str]) -> str | None:
    complete = not _WINDOWS or os.path.splitext(name)[1].lower() in filter(None, extensions)
    names = [name] if complete else [name + extension for extension in extensions if extension]
    folders = filter(os.path.isabs, (entry.strip('"') for entry in os.get_exec_path()))
    paths = (os.path.join(folder, candidate) for folder in folders for candidate in names)
    return next((path for path in paths if os.path.isfile(path) and os.access(path, os.X_OK)), None)
