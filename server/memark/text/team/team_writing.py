"""Writing the files in a repository's `.memark/` folder, so that they read well in a diff."""

from memark.text.conflicts import require_clean
from memark.text.edits import anchor_edits, apply_edits, rewrite
from memark.text.front_matter import inline_json
from memark.text.ids import file_stem
from memark.text.memory import Memory, join
from memark.text.meta import Meta, from_json, to_json
from memark.text.parser import anchor_line, parse
from memark.text.team import team_files
from memark.text.types import TEAM_FOLDER

_SHARED_KEYS = ("guard", "when", "expires", "cites", "strength", "pinned", "enabled", "tags")
"""The keys that mean the same to everybody, with those that matter most to a reviewer first."""
TEAM_REMOVED = "team-removed"
"""In `dismissed`, this says that the user keeps a memory although the team removes it."""
_PERSONAL_DISMISSALS = ("duplicate", "superseded", "source-gone", TEAM_REMOVED, "hidden-text")
"""Hidden text is among them because the reviewers of a pull request cannot read it."""


def for_team(meta: Meta) -> Meta:
    """The fields that leave the user's library. Sessions, origins, times and unknown keys do not."""
    fields = to_json(meta)
    kept = {key: fields[key] for key in (*_SHARED_KEYS, "sections") if key in fields}
    dismissed = [code for code in meta.dismissed if not code.startswith(_PERSONAL_DISMISSALS)]
    return from_json(kept | {"dismissed": dismissed})[0]


def file_name(memory: Memory) -> str:
    return f"{TEAM_FOLDER}/{file_stem(memory.id, memory.title)}.md"


def render(memory: Memory) -> str:
    """A file that holds one memory, with all of its fields. See `for_team` for a personal one."""
    return f"{anchor_line(memory.id)}\n{_content(memory)}\n"


def replace(path: str, data: bytes, memory: Memory) -> bytes:
    """The file with a new version of one of its memories. Refuses a file that has a conflict."""
    return _rewritten(path, data, memory.id, _content(memory))


def remove(path: str, data: bytes, memory_id: str) -> bytes | None:
    """The file without one of its memories, or None if that was the only one."""
    rest = _rewritten(path, data, memory_id, None)
    return rest if parse(rest).records else None


def _rewritten(path: str, data: bytes, memory_id: str, content: str | None) -> bytes:
    """Blocks without an anchor get one first, since their ids depend on their place in the file."""
    document = team_files.document(path, data)
    require_clean(document, path)
    ids = [key for key, record in team_files.with_ids(path, document) if record.id is None]
    anchored = parse(apply_edits(data, anchor_edits(document, ids)))
    return rewrite(anchored, {memory_id: content})


def _content(memory: Memory) -> str:
    fields = to_json(memory.meta)
    ordered = {key: fields[key] for key in _SHARED_KEYS if key in fields} | fields
    return join(
        f"<!-- meta: {inline_json(ordered, spaced=True)} -->" if fields else "", memory.text
    )
