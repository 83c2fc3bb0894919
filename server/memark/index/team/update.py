"""Bringing a clone's team memories up to date with its trusted ref and the user's decisions."""

import json
import os

from memark.index.connection import Index
from memark.index.team import accepted, clones, counting, refs, tables
from memark.index.team.clones import Clone, Trust
from memark.index.team.current import signatures
from memark.index.team.tables import MergedFile, News, Team
from memark.messages import MemarkError, tr
from memark.store import projects

_MAX_NEWS = 500


def update(index: Index, clone: Clone) -> None:
    layout = index.layout
    # Each signature is taken before its file is read, so that no change can slip in between.
    decisions = (clones.state_file(layout, clone.id, name) for name in clones.DECISIONS)
    watched = signatures([*decisions, os.path.join(clone.git, "config")])
    if (trust := clones.trust_of(layout, clone.id)) is None:
        return
    clones.note_seen(layout, clone)
    ref = refs.followed(clone.git, trust.ref, trust.is_default)
    if trust.ref and ref:
        names = {trust.ref, ref, refs.remote_head(clone.git)}
        watched |= signatures(path for name in names for path in refs.files_of(clone.git, name))
    objects = signatures(os.path.join(clone.git, name) for name in ("objects", "objects/pack"))
    project = projects.project_at(layout, clone.root)
    if project is None:
        return
    registry = os.path.join(layout.state, "checkouts.json")
    watched |= signatures([registry, layout.absolute(projects.project_file(project.key))])

    with index.writing() as db:
        _forget_unused(index, clone, trust)
        old = tables.team(index, clone.id) or Team(clone.id, clone.git)
        merged = tables.merged_files(index, clone.id)
        team, error = old._replace(git=clone.git, ref=trust.ref), None
        authors: dict[str, str | None] = {}
        try:
            if ref and (tip := _tip(clone, trust, ref)) != old.tip:
                team, authors = _read_merged(index, team, tip, merged)
        except MemarkError as failure:
            error = failure.message
            watched |= objects
        versions = accepted.still_counting(layout, clone, merged) if team.tip or not ref else {}
        news = counting.recount(index, clone.id, project.key, merged, versions, authors)
        news = news if old.tip else []
        if error and error != old.error:
            news.append(News("failed", error, None))
        db.executemany(
            "INSERT INTO team_news VALUES (NULL, ?, ?, ?, ?)", ((clone.id, *item) for item in news)
        )
        db.execute(
            "DELETE FROM team_news WHERE number <= (SELECT max(number) FROM team_news) - ?",
            [_MAX_NEWS],
        )
        team = team._replace(watched=json.dumps(watched), error=error)
        db.execute("INSERT OR REPLACE INTO teams VALUES (?, ?, ?, ?, ?, ?, ?)", team)
        if error != old.error:
            db.execute("UPDATE state SET revision = revision + 1")
    if error and error != old.error:
        message = tr("Team memory stays as it was last read. {cause}", cause=error)
        layout.errors.record("team", message, command="memark team")


def forget(index: Index, clone_id: str) -> None:
    """Remove all that the index has of a clone."""
    with index.writing() as db:
        counting.recount(index, clone_id, "", {}, {}, {})
        for table in ("team_merged", "team_news"):
            db.execute(f"DELETE FROM {table} WHERE team = ?", [clone_id])
        db.execute("DELETE FROM teams WHERE id = ?", [clone_id])
        db.execute("UPDATE state SET revision = revision + 1")


def _forget_unused(index: Index, clone: Clone, trust: Trust) -> None:
    """Forget deleted clones, and what was read from a ref that the user no longer trusts."""
    for team in tables.teams(index):
        if team.ref != trust.ref if team.id == clone.id else not os.path.isdir(team.git):
            forget(index, team.id)


def _tip(clone: Clone, trust: Trust, ref: str) -> str:
    if refs.remote_address(clone.git, ref) != trust.remote:
        raise MemarkError("untrusted", tr("The remote's address is not the one that you trusted."))
    if (tip := refs.resolve(clone.git, ref)) is None:
        name = refs.short_name(trust.ref or ref)
        raise MemarkError("not-found", tr("The trusted ref {ref} does not exist.", ref=name))
    return tip


def _read_merged(
    index: Index, team: Team, tip: str, merged: dict[str, MergedFile]
) -> tuple[Team, dict[str, str | None]]:
    """Update `merged` and its table. Returns the new state, and who changed each file, by path."""
    from memark.index.team import objects  # dulwich is slow to import

    changed, removed, folder = objects.read(team.git, tip, merged, team)
    merged |= changed
    for path in removed:
        del merged[path]
        index.db.execute("DELETE FROM team_merged WHERE team = ? AND path = ?", [team.id, path])
    index.db.executemany(
        "INSERT OR REPLACE INTO team_merged VALUES (?, ?, ?, ?, ?, ?, ?)",
        ((team.id, path, *file) for path, file in changed.items()),
    )
    return team._replace(tip=tip, folder=folder), {
        path: file.author for files in (changed, removed) for path, file in files.items()
    }
