"""The rules for the memories that a model writes. All of them wait in the inbox for review."""

import re
import time
from collections.abc import Sequence

from attrs import evolve, frozen

from memark.index import filters, redacted
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.injection.templates import words_for
from memark.library.agent import notes as model_notes
from memark.library.agent import reads
from memark.library.agent.notes import Scope
from memark.library.change import Change
from memark.library.library import Library
from memark.library.lifecycle import inbox, overrides
from memark.library.lookup import editable, meta_of
from memark.library.memories import daily_logs
from memark.library.memories.citing import cited, with_cites
from memark.library.memories.daily_logs import Author, Written
from memark.library.memories.path_triggers import from_root
from memark.library.views import proposal_kind
from memark.messages import MemarkError, tr
from memark.search import duplicates
from memark.sessions.titles import untitled
from memark.text import dates
from memark.text.expiry import has_expired, with_expiry
from memark.text.ids import new_id
from memark.text.memory import Memory, checked, clean_tags, compose, outline
from memark.text.meta import Meta
from memark.text.safety import redaction
from memark.text.triggers.changes import NO_CHANGES, TriggerChanges
from memark.text.types import Home, Strength

MAX_PENDING = 5
MAX_REASON_CHARS = 200

_SENT_DETAILS = re.compile(r" \((?:mem|blk)_[0-9a-f]{8}.*\)$")


@frozen
class Conversation:
    id: str
    title: str | None = None
    host: str | None = None
    """The name of the host, as review shows it."""

    @property
    def author(self) -> Author:
        return Author(model=True, session=self.id)

    @property
    def folder_name(self) -> str:
        return " ".join(redaction.masked(self.title or "").split())[:100] or untitled(self.id)


@frozen
class Proposed:
    id: str
    project: str | None
    folder: str | None
    cleaned: bool
    """Whether invisible characters or reserved syntax were removed or rewritten."""


@frozen
class Consolidation:
    records: list[Written]
    known: list[str]
    """For each point that was left out, the reason why it is a duplicate."""


def write(
    library: Library,
    conversation: Conversation,
    title: str,
    body: str,
    tags: Sequence[str] = (),
    scope: Scope | None = None,
    strength: Strength | None = None,
    triggers: TriggerChanges = NO_CHANGES,
    expires: str | None = None,
    reason: str | None = None,
    cites: Sequence[str] | None = None,
    *,
    is_limited: bool = True,
) -> Proposed:
    """Propose a memory. By default it belongs to the current project, if there is one.

    `is_limited` is false for the user's own words, which `MAX_PENDING` must not refuse.
    """
    library.require_anchors()
    given = [title, body, *tags]
    title, body, *tags = cleaned = list(map(redaction.from_model, given))
    text = checked(redaction.from_model(compose(title, body)))
    triggers = triggers.cleaned(redaction.from_model)
    project = library.require_project() if scope == "project" else library.project()
    key = project.key if project and scope != "global" else None
    if key is None:
        daily_logs.require_global_allowed(library, conversation.author)
    triggers = from_root(library, triggers, Home(key))
    with library.change(tr("propose a memory"), undoable=False) as change:
        if known := _duplicate_reason(library, title, body, key):
            raise MemarkError("duplicate", known)
        pending = (_require_under_limit if is_limited else _pending)(change.index, conversation)
        folder = _session_folder(change, conversation, pending)
        meta = triggers.checked(_meta(change, conversation, tags, strength, reason))
        meta = with_cites(_with_expiry(change, meta, expires), cited(library, cites or (), key))
        memory = Memory(new_id(), "", meta, Home(key, folder_name=folder)).with_text(text)
        change.put(change.shelved(memory, "inbox"))
    return Proposed(memory.id, key, folder, cleaned != given)


def revise(
    library: Library,
    conversation: Conversation,
    memory_id: str,
    body: str | None,
    title: str | None = None,
    tags: Sequence[str] = (),
    version: str | None = None,
    triggers: TriggerChanges = NO_CHANGES,
    expires: str | None = None,
    reason: str | None = None,
    cites: Sequence[str] | None = None,
) -> Proposed:
    """Propose new text or fields. `version` is the digest of the text that was read."""
    library.require_anchors()
    keeps_body, triggers = body is None, triggers.cleaned(redaction.from_model)
    given = [title or "", body or "", *tags]
    title, body, *tags = cleaned = list(map(redaction.from_model, given))
    with library.change(tr("propose a revision"), undoable=False) as change:
        entry = reads.visible(library, memory_id)
        if entry.journal:
            raise MemarkError(
                "not-revisable",
                tr("A log entry or a reflection cannot be revised. Write a new one."),
            )
        if entry.project is None:
            daily_logs.require_global_allowed(library, conversation.author)
        _require_unchanged(version, entry.text_digest)
        target, level = editable(change.index, entry), outline(entry.text).level
        if keeps_body:
            text = compose(title, target.body, level or 2) if title else target.text
        else:
            if title or level:
                body = compose(title or redacted.for_model(entry).title, body, level or 2)
            text = checked(redaction.from_model(body))
        triggers = from_root(library, triggers, target.home, target.meta.when.paths)
        triggers = TriggerChanges.between(target.meta, triggers.checked(target.meta))
        meta = _with_expiry(change, _meta(change, conversation, tags, reason=reason), expires)
        new_expiry = expires is not None and meta.expires != target.meta.expires
        meta = with_cites(meta, cited(library, cites or (), entry.project))
        new_cites = cites is not None and meta.cites != target.meta.cites
        if (
            text == target.text
            and not (new_expiry or new_cites)
            and clean_tags(tags) in ((), target.meta.tags)
            and not triggers.given
        ):
            raise MemarkError("no-change", tr("The memory already says this."))
        if earlier := inbox.same_revision(change.index, target.id, text, triggers, meta):
            raise MemarkError("duplicate", _explain_duplicate(change.index, earlier))
        _require_under_limit(change.index, conversation)
        proposal = inbox.propose_revision(change, target, text, meta, triggers)
        change.put(overrides.marked(proposal, expires=new_expiry, cites=new_cites))
    return Proposed(proposal.id, entry.project, None, cleaned != given)


def rewrite(
    library: Library,
    conversation: Conversation,
    scope: Scope,
    text: str,
    version: str | None = None,
    reason: str | None = None,
) -> Proposed:
    """Propose new text for a whole notes file. `version` is its digest when the model read it."""
    library.require_anchors()
    if scope == "global":
        daily_logs.require_global_allowed(library, conversation.author)
    with library.change(tr("propose a revision"), undoable=False) as change:
        notes = model_notes.notes(library, scope)
        _require_unchanged(version, notes.version)
        _require_under_limit(change.index, conversation)
        meta = _meta(change, conversation, reason=reason)
        proposal = inbox.propose_file(change, library, notes.path, notes.rewritten(text), meta)
    return Proposed(proposal.id, proposal.home.project if proposal.home else None, None, False)


def consolidate(
    library: Library,
    conversation: Conversation,
    log: Sequence[str],
    project: Sequence[str],
    user: Sequence[str],
) -> Consolidation:
    """Write the log points at once, and propose the project and user points that are new."""
    known: list[str] = []

    def new_points(points: Sequence[str], key: str | None) -> list[str]:
        kept = []
        for point in filter(str.strip, points):
            title, _, body_at = outline(text := redaction.from_model(point))
            if reason := _duplicate_reason(library, title, text[body_at:], key):
                known.append(reason)
            else:
                kept.append(point)
        return kept

    project = new_points(project, library.require_project().key) if project else []
    user = new_points(user, None)
    if known and not (log or project or user):
        return Consolidation([], known)
    if not (project or user):
        return Consolidation(
            daily_logs.consolidate(library, log, author=conversation.author).records, known
        )
    pending = _require_under_limit(library.index, conversation, bool(project) + bool(user))
    written = daily_logs.consolidate(library, log, project, user, conversation.author)
    with library.change(tr("consolidate"), undoable=False) as change:
        for record in written.records:
            if (entry := change.index.get(record.id or "")) and entry.shelf == "inbox":
                _move_to_folder(change, entry, _session_folder(change, conversation, pending))
                pending.append(entry)
    return Consolidation(written.records, known)


def summarise(
    library: Library, conversation: Conversation, summary: str, logs_digest: str, days: int
) -> Written:
    _require_under_limit(library.index, conversation)
    return daily_logs.maintain(library, summary, logs_digest, days, author=conversation.author)


def _duplicate_reason(library: Library, title: str, body: str, project: str | None) -> str | None:
    # The model may repeat a title with the label and details that it was sent with.
    for label in words_for(library.settings()).labels.values():
        title = _SENT_DETAILS.sub("", title.removeprefix(label))
    entry = duplicates.duplicate_of(library.index, title, body, project, filters.WITH_TEAM)
    return _explain_duplicate(library.index, entry) if entry else None


def _explain_duplicate(index: Index, entry: Entry) -> str:
    """Explain a duplicate to the model. Only a memory that the model may see is named."""
    if entry.shelf == "inbox":
        return tr("The same memory is already waiting for the user's review.")
    if entry.shelf is None and has_expired(meta_of(entry), time.time()):
        return tr("The same memory has expired. If it still holds, ask the user to renew it.")
    if not index.count(filters.having(key=entry.key) & filters.visible(entry.project, time.time())):
        return tr(
            "The user has rejected, archived or disabled the same memory. Do not propose it again."
        )
    return tr(
        'This is a duplicate of {id}, "{title}". To change that memory, use memory_revise.',
        id=entry.id,
        title=redacted.for_model(entry).title[:200],
    )


def _pending(index: Index, conversation: Conversation) -> list[Entry]:
    return index.select(filters.having(shelf="inbox", session=conversation.id) & filters.UNSHADOWED)


def _require_under_limit(index: Index, conversation: Conversation, count: int = 1) -> list[Entry]:
    """Return the session's pending memories, or raise if `count` more would pass the limit."""
    pending = _pending(index, conversation)
    if len(pending) + count > MAX_PENDING:
        raise MemarkError(
            "too-many-pending",
            tr(
                "A session can have {limit} memories pending, and this one has {count}. Nothing was saved. Ask the user to review them with: memark review",
                limit=MAX_PENDING,
                count=len(pending),
            ),
        )
    return pending


def _require_unchanged(read: str | None, current: str) -> None:
    if read not in (None, current):
        raise MemarkError("stale", tr("The text has changed since you read it. Read it again."))


def _session_folder(change: Change, conversation: Conversation, pending: list[Entry]) -> str | None:
    """Return the session's folder, or None for its first memory.

    When the second memory arrives, the first is staged to move into the folder too.
    """
    name = conversation.folder_name
    earlier = [entry for entry in pending if proposal_kind(meta_of(entry)) is None]
    if not earlier:
        accepted = change.index.count(filters.having(session=conversation.id) & filters.STANDING)
        return name if accepted else None
    if len(earlier) == 1:  # With more than one, a memory in no folder was moved out by the user.
        _move_to_folder(change, earlier[0], name)
    return name


def _move_to_folder(change: Change, entry: Entry, folder: str | None) -> None:
    if folder and entry.home == Home(entry.project) and not entry.untrusted_tail:
        change.put(evolve(change.get(entry.id), home=Home(entry.project, folder_name=folder)))


def _meta(
    change: Change,
    conversation: Conversation,
    tags: Sequence[str] = (),
    strength: Strength | None = None,
    reason: str | None = None,
) -> Meta:
    because = " ".join(redaction.from_model(reason or "").split())[:MAX_REASON_CHARS]
    return Meta(
        tags=clean_tags(tags),
        strength=strength,
        source="auto",
        session=conversation.id,
        proposed_by=conversation.host,
        proposed_because=because or None,
        created=dates.timestamp(change.now),
    )


def _with_expiry(change: Change, meta: Meta, given: str | None) -> Meta:
    """A model may be wrong about today's date, so the refusal of a past expiry states it."""
    meta = with_expiry(meta, given, change.now)
    if has_expired(meta, change.now):
        raise MemarkError(
            "bad-expiry",
            tr(
                "That expiry has already passed. The time is now {now}.",
                now=dates.timestamp(change.now),
            ),
        )
    return meta
