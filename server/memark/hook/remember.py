"""Proposing the user's own words, when a prompt starts with "remember:". No model is involved."""

import re
from typing import NamedTuple

from memark.hosts.base import Host
from memark.injection.templates import words_for
from memark.library.agent import writes
from memark.library.library import Library
from memark.messages import MemarkError, tr
from memark.sessions.store import Session
from memark.store.layout import Layout
from memark.text.safety.escaping import escape_line

_TITLE_CHARS = 100
_SENTENCE_END = re.compile(r"(?<=\w{2}[.!?])\s|(?<=[。！？])|\n")


class Remembered(NamedTuple):
    for_model: str
    for_user: str


def propose(layout: Layout, host: Host, session: Session, text: str) -> Remembered:
    """The proposal waits for review, since a host's prompt can also come from a script or an agent."""
    library = Library(layout.root, session.cwd)
    words = words_for(library.settings())
    title = _title(text)
    try:
        writes.write(
            library,
            writes.Conversation(session.id, session.title, host.name),
            title,
            "" if title == text else text,
            reason=tr("You asked for this in a prompt."),
            is_limited=False,
        )
    except (MemarkError, OSError) as error:
        cause = error.message if isinstance(error, MemarkError) else str(error)
        is_known = isinstance(error, MemarkError) and error.code == "duplicate"
        return Remembered(
            words.not_remembered.format(cause=escape_line(cause)),
            tr("nothing was saved, because the library already has these words")
            if is_known
            else tr("nothing was saved: {cause}", cause=cause),
        )
    finally:
        library.index.close()
    return Remembered(words.remembered, tr("your words wait for review (memark review)"))


def _title(text: str) -> str:
    """The first sentence, cut between words if it is long."""
    sentence = _SENTENCE_END.split(text, 1)[0].strip()
    if len(sentence) <= _TITLE_CHARS:
        return sentence
    start = sentence[:_TITLE_CHARS]
    return (start.rpartition(" ")[0] if " " in start[-30:] else start) + "…"
