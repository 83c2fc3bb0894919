"""Choosing the team whose memories a thread's queries see, and noticing when they have changed.

The hook calls this on every event. While nothing has changed, it costs a few `stat` calls.
"""

import json
import os
from collections.abc import Iterable

from memark.index.changes import signature
from memark.index.connection import Index
from memark.index.team import clones, tables


def refresh(index: Index, folder: str | None) -> None:
    """Make this thread's queries see the team memories of the clone that `folder` is in."""
    index.team = clone = clones.trusted_clone(index.layout, folder)
    if clone:
        _refresh_clone(index, clone)


def refresh_all(index: Index) -> None:
    """Bring the rows of every trusted clone up to date, for a cache that serves all folders."""
    for clone in clones.all_trusted(index.layout):
        _refresh_clone(index, clone)


def watched_files(index: Index) -> list[str]:
    """The files and folders of which one changes before any team's memories do."""
    watched = (path for team in tables.teams(index) for path in json.loads(team.watched))
    return [clones.state_folder(index.layout), *watched]


def signatures(paths: Iterable[str]) -> dict[str, str]:
    return {path: _signature(path) for path in paths}


def take_news(index: Index) -> list[tables.News]:
    """The merged changes that the user has not been told of. Each is returned only once."""
    news = tables.news(index, index.team.id) if index.team else {}
    statement = "DELETE FROM team_news WHERE number = ?"
    if news and index.try_caching(statement, ([number] for number in news)):
        return list(news.values())
    return []


def forget_retired(index: Index, ids: Iterable[str]) -> None:
    with index.writing() as db:
        db.executemany("DELETE FROM team_retired WHERE id = ?", ([key] for key in ids))


def _refresh_clone(index: Index, clone: clones.Clone) -> None:
    team = tables.team(index, clone.id)
    watched = json.loads(team.watched) if team and team.git == clone.git else None
    if not watched or watched != signatures(watched):
        from memark.index.team.update import update

        update(index, clone)


def _signature(path: str) -> str:
    try:
        return signature(os.stat(path))
    except OSError:
        return ""
