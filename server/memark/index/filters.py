"""Conditions on records. Combine them with `&`, `|` and `~`, and pass them to a query."""

import json
import os
from collections.abc import Collection, Iterable

from memark.index.entry import Entry, Folder
from memark.text.types import TriggerKind
from memark.tuples import NamedTuple


class Filter(NamedTuple):
    """Only this package writes or reads the SQL. A filter can be stored as JSON."""

    sql: str
    """An expression that needs no parentheses as an operand of AND."""
    values: tuple[object, ...] = ()

    @property
    def query_sql(self) -> str:
        """The expression for a query. It leaves team memories out, unless it names their column."""
        return self.sql if "[team]" in self.sql else f"{self.sql} AND team IS NULL"

    def __and__(self, other: "Filter") -> "Filter":
        return Filter(f"{self.sql} AND {other.sql}", self.values + other.values)

    def __or__(self, other: "Filter") -> "Filter":
        return Filter(f"({self.sql} OR {other.sql})", self.values + other.values)

    def __invert__(self) -> "Filter":
        # A plain NOT would also drop the rows for which the expression is NULL.
        return Filter(f"({self.sql}) IS NOT TRUE", self.values)


EVERYTHING = Filter("1")
NOTHING = Filter("0")

UNSHADOWED = Filter("NOT shadowed")
"""The one copy of each id that counts."""
SHELVED = Filter("shelf IS NOT NULL")
STANDING = Filter("shelf IS NULL AND journal IS NULL")
"""Live memories, without daily logs and reflections."""
ANCHORED = Filter("anchor IS NOT NULL")
LEGACY = Filter("anchor IS NULL")
FIRST_OF_ITS_ID = Filter("id = anchor")
"""Anchored records, without the second live copy of a duplicated id."""
EDITABLE = Filter("(id = anchor OR team IS NOT NULL)")
"""Like `FIRST_OF_ITS_ID`, with any team memories that the rest of the filter selects."""
DUPLICATED_ID = Filter(
    "shelf IS NULL AND anchor IN (SELECT anchor FROM records WHERE id != anchor)"
)
"""All live copies of each id that is live more than once."""
INTACT = Filter("NOT invalid AND untrusted_tail = ''")
"""Records that need no fix before Memark can rewrite them."""
REDACTED = Filter("risks != ''")
"""Records that hold a secret or invisible characters."""
IN_CLEAN_FILE = Filter("(SELECT status FROM files WHERE files.path = records.path) = 'clean'")
GLOBAL = Filter("project IS NULL AND has_home")
UNFILED = Filter("folder IS NULL AND folder_name IS NULL")
TRIGGERED = Filter("key IN (SELECT key FROM records WHERE trigger_keywords IS NOT NULL)")
"""Records with at least one valid trigger. The subquery reads only the index `records_triggered`."""
CITING = Filter("key IN (SELECT key FROM records WHERE cites IS NOT NULL)")
"""Records with at least one citation. The subquery reads only the index `records_citing`."""

IMPORTED_PART = Filter("origin_digest IS NOT NULL")
"""Records that were imported from a part of a file, and the revisions that such a file proposes."""
REWORDED_AT_SOURCE = Filter(
    """key IN (SELECT old.key FROM records AS new CROSS JOIN records AS old
    WHERE new.shelf = 'inbox' AND new.revises IS NOT NULL AND new.origin_digest IS NOT NULL
    AND old.id = new.revises AND old.text_digest = new.revises_digest
    AND old.text_digest != new.text_digest AND old.guard IS NULL AND old.team IS NULL)"""
)
"""Imports whose source has a new text that waits in the inbox.

A team memory or one with a guard never counts, or an agent could lift it by editing the source.
"""


def _not_replaced(condition: str) -> Filter:
    """Most libraries have no copies. SQLite tests that once, and then looks up no row's key."""
    copies = f"SELECT key FROM team_copies WHERE clone = current_team() AND {condition}"
    return Filter(f"(NOT EXISTS ({copies}) OR key NOT IN ({copies}))")


OF_TEAM = Filter("[team] = current_team()")
"""The team memories of the clone that `Index.team` names."""
WITH_ALL_OF_TEAM = Filter("([team] IS NULL OR [team] = current_team())")
"""The user's own records and the team's, so that a shared memory matches twice."""
WITH_TEAM = WITH_ALL_OF_TEAM & _not_replaced("has_same_id")
"""The user's own records and the team's. A team memory replaces the user's live copy of it."""
ANY_OWNER = Filter("[team] IS [team]")
"""Lets a query by key find a team memory."""
_ONCE_WITH_TEAM = WITH_ALL_OF_TEAM & _not_replaced("1")
"""Like `WITH_TEAM`, but the team's copy of a global memory replaces that memory too."""

ACTIVE = Filter("shelf IS NULL AND enabled AND NOT invalid AND NOT shadowed")
"""The part of `visible` that depends on nothing but the record itself."""


def visible(project: str | None, now: float) -> Filter:
    """What a model that works in `project` may see at the time `now`.

    Every record that reaches a model is selected with this filter. To store the filter or compare
    it with an earlier one, take `now` from `queries.last_expiry`.
    """
    return ACTIVE & in_scope(project) & _ONCE_WITH_TEAM & ~expired(now) & ~REWORDED_AT_SOURCE


def expired(now: float) -> Filter:
    """Records whose expiry has passed. The subquery reads only the index `records_expiring`."""
    return Filter("key IN (SELECT key FROM records WHERE expires <= ?)", (now,))


def in_scope(project: str | None) -> Filter:
    """Global records and those of `project`."""
    return Filter("(project IS NULL OR project IS ?)", (project,))


def having(**columns: object) -> Filter:
    """Records with these values, each named by a field of `Entry` or by a `META_COLUMNS` key."""
    # `IS ?` would say both, but SQLite uses a partial index only for `=`.
    return all_of(
        Filter(f"[{name}] IS NULL") if value is None else Filter(f"[{name}] = ?", (value,))
        for name, value in columns.items()
    )


def having_given(**columns: object) -> Filter:
    """Like `having`, but a value of None allows any value."""
    return having(**{name: value for name, value in columns.items() if value is not None})


def with_any(column: str) -> Filter:
    """Records that have some value in a column."""
    return Filter(f"[{column}] IS NOT NULL")


def at_most(column: str, limit: float | str) -> Filter:
    """Records whose time, day or number in a column is `limit` or less."""
    return Filter(f"[{column}] <= ?", (limit,))


def all_of(filters: Iterable[Filter]) -> Filter:
    parts = list(filters) or [EVERYTHING]
    values = (value for part in parts for value in part.values)
    return Filter(" AND ".join(part.sql for part in parts), tuple(values))


def with_ids(ids: Iterable[str]) -> Filter:
    return _listed("id", ids)


def without_ids(ids: Collection[str]) -> Filter:
    return ~with_ids(sorted(ids)) if ids else EVERYTHING


def with_id_prefix(prefix: str) -> Filter:
    return Filter("id >= ? AND id < ?", (prefix, prefix + "~"))


def with_anchors(anchors: Iterable[str]) -> Filter:
    return _listed("anchor", anchors)


def with_titles(titles: Iterable[str]) -> Filter:
    return _listed("title", titles)


def titled(title: str) -> Filter:
    """Records with this title, in any letter case."""
    return Filter("casefold(title) = ?", (title.casefold(),))


def title_containing(text: str) -> Filter:
    """Records whose title holds `text`, in any letter case."""
    return Filter("instr(casefold(title), ?)", (text.casefold(),))


def in_paths(paths: Iterable[str]) -> Filter:
    return _listed("path", paths)


def with_keys(keys: Iterable[int]) -> Filter:
    return _listed("key", keys)


def indexed_after(key: int) -> Filter:
    """Records that were added or changed after the one with this key."""
    return Filter("key > ?", (key,))


def with_tag(tag: str) -> Filter:
    """Records with this tag. A leading `#` does not count, in the request or in a file."""
    return Filter(
        """tags_json != '[]' AND EXISTS
        (SELECT 1 FROM json_each(tags_json) WHERE ltrim(value, '# ') = ltrim(?, '# '))""",
        (tag,),
    )


def containing(text: str) -> Filter:
    """Records whose text holds `text`, in any letter case."""
    if text.upper() == text.lower():  # this saves a call into Python for each row
        return Filter("instr(text, ?)", (text,))
    return Filter("instr(casefold(text), ?)", (text.casefold(),))


def containing_in_order(words: Iterable[str]) -> Filter:
    """Records whose text holds these words of ASCII letters in this order, in any letter case."""
    return Filter("text LIKE ?", (f"%{'%'.join(words)}%",))


def may_trigger(kind: TriggerKind, text: str) -> Filter:
    """Records with a trigger of this kind that may match a part of `text`. The patterns decide.

    `text` is any number of paths, a shell line without its quoting, or a command's output.
    """
    from memark.text.triggers.matching import folded  # not every hook event needs this module

    return Filter(
        """key IN (SELECT key FROM records WHERE trigger_keywords IS NOT NULL
        AND instr(trigger_keywords, ?)
        AND EXISTS (SELECT 1 FROM json_each(trigger_keywords, ?) AS pattern WHERE NOT EXISTS
            (SELECT 1 FROM json_each(pattern.value) AS word WHERE NOT instr(?, word.value))))""",
        (f'"{kind}"', f"$.{kind}", folded(text.encode(errors="replace").decode())),
    )


def no_longer_than(chars: int) -> Filter:
    return Filter("length(text) <= ?", (chars,))


def created_before(entry: Entry) -> Filter:
    """Records that are older than `entry`. Between equal times, the position in the files decides."""
    return Filter("(created, path, line) < (?, ?, ?)", (entry.created, entry.path, entry.line))


def in_folder(folder: Folder) -> Filter:
    """A folder's records. A shelved record whose folder id no longer exists is matched by name."""
    is_gone = "coalesce(folder, '') NOT IN (SELECT folder FROM files WHERE kind = 'folder')"
    return Filter(f"(folder = ? OR folder_name = ? AND {is_gone})", (folder.id, folder.name))


def in_folders(folder_ids: Iterable[str]) -> Filter:
    """The live records of these folders. An empty id stands for the unfiled records."""
    return _listed("coalesce(folder, '')", folder_ids)


def in_list(name: str) -> Filter:
    """The records of one list: a shelf's name, `log`, `reflection`, or `live` for the rest.

    Only this filter uses the covering index `records_listed`, so no other query is drawn to it.
    """
    return Filter("coalesce(shelf, journal, 'live') = ?", (name,)) & UNSHADOWED


def in_latest_files(project: str, kind: str, count: int) -> Filter:
    """The records in a project's last few daily logs or reflections."""
    paths = "SELECT path FROM files WHERE project = ? AND kind = ? ORDER BY stem DESC, part DESC"
    return Filter(f"path IN ({paths} LIMIT ?)", (project, kind, count))


def imported_from(path: str) -> Filter:
    """Records that were imported from this file, or from a file below this folder."""
    folder = os.path.join(path, "")
    inside = Filter("substr(origin, 1, ?) = ?", (len(folder), folder))
    return IMPORTED_PART & (having(origin=path) | inside)


def unedited_imports(file_names: Iterable[str]) -> Filter:
    """Imported records whose text has not been edited, and that may come from one of these files.

    Sync does not carry an import's origin, so a project's import without an origin also counts.
    """
    return Filter(
        # The subquery lets SQLite start from the index `records_imported`.
        """key IN (SELECT key FROM records WHERE source = 'import') AND (
            origin_digest = text_digest
            AND EXISTS (SELECT 1 FROM json_each(?) WHERE instr(origin, value))
            OR project IS NOT NULL AND origin IS NULL AND updated IS NULL)""",
        (json.dumps(list(file_names)),),
    )


def _listed(expression: str, values: Iterable[object]) -> Filter:
    """One JSON parameter holds all values, since SQLite limits the number of parameters."""
    return Filter(f"{expression} IN (SELECT value FROM json_each(?))", (json.dumps(list(values)),))
