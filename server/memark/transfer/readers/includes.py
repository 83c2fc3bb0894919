"""Reporting the files that an instruction file includes with `@path`. An import does not follow them."""

import os
import re

from memark.hosts.instructions import CODE_OR_COMMENT
from memark.messages import tr, trn
from memark.transfer.incoming import Batch

ALONE_ON_A_LINE = re.compile(r"^@([\w.~/\\-]{1,200})[ \t]*$", re.M)

_MAX_NAMED = 20
_MENTION = re.compile(r"(?<![A-Za-z0-9_@/\\.`-])@([\w.~/\\-]{1,200})")
_LOOKS_LIKE_A_FILE = re.compile(
    r"(?:~|\.\.?)[/\\].+|.+\.(?i:mdc?|txt|rst|json|ya?ml|toml)|README|CONTRIBUTING"
)


def warnings(text: str, path: str | None, batch: Batch) -> list[str]:
    """Name each included file that is not part of this import.

    Inside a sentence, `@name` is often a user or a package. It counts as an include there only if
    the file exists or the name looks like a file's.
    """
    if "@" not in text:
        return []
    prose = re.sub(CODE_OR_COMMENT, "`", text)
    alone = set(ALONE_ON_A_LINE.findall(prose))
    folder = os.path.dirname(os.path.realpath(path)) if path else None
    left_out = []
    for name in dict.fromkeys(name.rstrip(".") for name in _MENTION.findall(prose)):
        target = folder and os.path.join(folder, os.path.expanduser(name))
        if target and os.path.isfile(target):
            if os.path.realpath(target) not in batch.files:
                left_out.append(name)
        elif name in alone or _LOOKS_LIKE_A_FILE.fullmatch(name):
            left_out.append(name)
    found = [
        tr("{path} includes {name}. Import that file too.", path=path or "-", name=name)
        for name in left_out[:_MAX_NAMED]
    ]
    if more := len(left_out) - len(found):
        found.append(
            trn(
                "{path} includes {count} more file.",
                "{path} includes {count} more files.",
                more,
                path=path or "-",
            )
        )
    return found
