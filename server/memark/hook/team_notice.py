"""What the user is told about team memory. The model is told none of this."""

import os
from collections.abc import Iterator
from contextlib import suppress

from memark.index.connection import Index
from memark.index.team import clones, current, tables
from memark.messages import tr, trn

_NAMED_CHANGES = 3
_TITLE_CHARS = 60


def about_changes(index: Index, *, at_start: bool) -> Iterator[str]:
    """Each merged change is named once. A failure is repeated at the start of every session."""
    news = current.take_news(index)
    yield from _about_merges(news)
    if index.team and (at_start or any(item.change == "failed" for item in news)):
        team = tables.team(index, index.team.id)
        if team and team.error:
            cause = team.error.rstrip(".。")
            yield tr("team memory stays as it was last read: {cause} (memark team)", cause=cause)


def log_changes(index: Index) -> None:
    """For a host that shows no line. A failure was logged when it happened."""
    for changes in _about_merges(current.take_news(index)):
        index.layout.errors.record("team", f"Memark: {changes}", "notice")


def about_trust(index: Index, folder: str | None) -> Iterator[str]:
    """Point out team memory that is not trusted, once for each clone."""
    clone = None if index.team else clones.clone_at(index.layout, folder)
    if clone is None or not clone.has_team_folder:
        return
    if not os.path.exists(clones.state_file(index.layout, clone.id, "told")):
        with suppress(OSError):
            clones.save(index.layout, clone.id, "told", {})
        yield tr(
            "this repository has team memory, which is not used until you trust it (memark team trust)"
        )


def _about_merges(news: list[tables.News]) -> Iterator[str]:
    if changes := [item for item in news if item.change != "failed"]:
        named = list(map(_describe, changes[:_NAMED_CHANGES]))
        if more := len(changes) - len(named):
            named.append(trn("{count} more change", "{count} more changes", more))
        yield tr("team memory: {changes}", changes=", ".join(named))


def _describe(news: tables.News) -> str:
    title = "".join(filter(str.isprintable, news.title))[:_TITLE_CHARS]
    author = news.author or tr("a teammate")
    if news.change == "added":
        return tr('{author} added "{title}"', author=author, title=title)
    if news.change == "changed":
        return tr('{author} changed "{title}"', author=author, title=title)
    return tr('{author} removed "{title}"', author=author, title=title)
