"""What the index knows of each trusted clone, besides the rows of its memories."""

import json
from collections.abc import Iterable
from typing import Literal

from memark.index.records import Records
from memark.tuples import NamedTuple


class Team(NamedTuple):
    """One row of `teams`."""

    id: str
    git: str
    ref: str | None = None
    tip: str | None = None
    """The commit that the merged files were read from."""
    folder: str | None = None
    """The id of that commit's `.memark` tree, which most commits leave as it is."""
    watched: str = "{}"
    """As JSON, the signature of each file whose change could change the team's memories."""
    error: str | None = None
    """Why the merged files could not be brought up to date."""


class LastCommit(NamedTuple):
    commit: str | None
    author: str | None
    time: float


class MergedFile(NamedTuple):
    """One row of `team_merged`: a file in the trusted ref."""

    blob: str
    data: bytes | None
    """None for a symlink or a submodule."""
    commit: str | None
    author: str | None
    time: float


class CountedFile(NamedTuple):
    """One row of `team_counted`: the version of a file that the rows were made from."""

    version: str
    """A merged file's blob, or the digest of an accepted version."""
    is_merged: bool
    ids: str
    """The ids of its memories, with spaces between them."""
    treatment: str
    """Everything else that its rows depend on."""
    problem: str | None
    """The code of its first problem."""


class News(NamedTuple):
    """One row of `team_news`: a merged change that the user has not been told of."""

    change: Literal["added", "changed", "removed", "failed"]
    title: str
    """For `failed`, the reason."""
    author: str | None


def team(index: Records, clone_id: str) -> Team | None:
    row = index.db.execute("SELECT * FROM teams WHERE id = ?", [clone_id]).fetchone()
    return Team._make(row) if row else None


def teams(index: Records) -> list[Team]:
    return list(map(Team._make, index.db.execute("SELECT * FROM teams")))


def merged_files(
    index: Records, clone_id: str, paths: Iterable[str] | None = None
) -> dict[str, MergedFile]:
    rows = index.db.execute(
        """SELECT * FROM team_merged
        WHERE team = ?1 AND (?2 IS NULL OR path IN (SELECT value FROM json_each(?2)))""",
        [clone_id, None if paths is None else json.dumps(list(paths))],
    )
    return {row[1]: MergedFile._make(row[2:]) for row in rows}


def counted_files(index: Records, clone_id: str) -> dict[str, CountedFile]:
    rows = index.db.execute("SELECT * FROM team_counted WHERE team = ?", [clone_id])
    return {row[1]: CountedFile._make(row[2:]) for row in rows}


def unmerged_paths(index: Records, clone_id: str) -> set[str]:
    """The files that count in a version which the user accepted, and which is not merged."""
    query = "SELECT path FROM team_counted WHERE team = ? AND NOT is_merged"
    return {path for (path,) in index.db.execute(query, [clone_id])}


def problems(index: Records, clone_id: str) -> dict[str, str]:
    """By path, the code of each counted file's first problem."""
    query = "SELECT path, problem FROM team_counted WHERE team = ? AND problem IS NOT NULL"
    return dict(index.db.execute(query, [clone_id]))


def news(index: Records, clone_id: str) -> dict[int, News]:
    """By number, what the user has not been told yet."""
    query = "SELECT number, change, title, author FROM team_news WHERE team = ? ORDER BY number"
    return {row[0]: News._make(row[1:]) for row in index.db.execute(query, [clone_id])}


def retired(index: Records) -> list[str]:
    """The ids of the user's own copies of memories that their team has removed."""
    return [memory_id for (memory_id,) in index.db.execute("SELECT id FROM team_retired")]
