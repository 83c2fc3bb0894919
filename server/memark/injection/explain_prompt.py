"""Saying why each memory comes with a prompt, or does not."""

import time
from collections.abc import Mapping, Sequence

from memark.index import filters
from memark.index.connection import Index
from memark.index.entry import Entry
from memark.injection import prompt_matches
from memark.injection.already_loaded import loaded_already
from memark.injection.delivery import Delivery, Request
from memark.injection.explain import inactivity, matching, withholding
from memark.injection.reasons import Outcome, Verdict
from memark.injection.render import Source
from memark.injection.templates import words_for
from memark.messages import tr
from memark.search.prompts import CLEAR_SCORE, MAX_MATCHES, Judged, judge
from memark.sessions.selection import ALL, Selection, selected
from memark.sessions.sent import SentVersion
from memark.store.settings import Settings
from memark.text.triggers.wording import condition

_NEAR_MISSES = 5


def explain_prompt(
    index: Index,
    settings: Settings,
    request: Request,
    delivery: Delivery,
    selection: Selection,
    sent: Mapping[str, SentVersion],
    asked: Sequence[Entry] = (),
) -> list[Verdict]:
    """The memories that match, the nearest that do not, and those that were `asked` about.

    `sent` is what the session had been sent before `delivery`.
    """
    visible = selected(ALL, request.project, time.time())
    loaded = selected(selection, request.project, time.time())
    matches: dict[str, prompt_matches.Match] = {}
    for where in (filters.UNSHADOWED & ~filters.with_any("journal") & ~loaded, loaded):
        source = Source(index, where, words_for(settings))
        found = prompt_matches.find(source, settings, request.prompt, request.cwd)
        matches = {match.entry.id: match for match in found} | matches
    asked_keys = [entry.key for entry in asked]
    judged = {
        record.key: record
        for record in judge(index, settings, request.prompt, where=loaded, also=asked_keys)
    }
    near = [key for key in judged if judged[key].verdict != "match"][:_NEAR_MISSES]
    entries = [
        *(match.entry for match in matches.values()),
        *asked,
        *sorted(index.select(loaded & filters.with_keys(near)), key=lambda e: near.index(e.key)),
    ]
    keys = filters.with_keys(entry.key for entry in entries)
    visible_ids, loaded_ids = (set(index.column("id", where & keys)) for where in (visible, loaded))
    host_loads = loaded_already(index, loaded & keys, request.limits.own_files, request.cwd)

    def why_not_sent(entry: Entry) -> str:
        if entry.id not in visible_ids:
            return inactivity(entry, request.project)
        if delivery.silence == "paused":
            return withholding("paused")
        if entry.id not in loaded_ids:
            return withholding("not-loaded")
        if entry.id in host_loads:
            return withholding("host-loads")
        is_sent = delivery.kind != "full" and entry.id in sent and sent[entry.id].extent != "title"
        return withholding("sent") if is_sent else ""

    verdicts: dict[str, Verdict] = {}
    for entry in entries:
        match = matches.get(entry.id)
        outcome: Outcome = "withheld" if match else "no-match"
        sentences = [matching(match.reason) if match else _missing(entry, judged.get(entry.key))]
        if f"## {source.block(entry).name}\n" in delivery.text:
            outcome = "comes"
            if not match:
                sentences = [tr("It comes whatever the prompt is.")]
        elif cause := why_not_sent(entry):
            sentences.append(cause)
        elif match:
            sentences.append(tr("There is no room for it within promptChars and the budget."))
        verdicts.setdefault(entry.id, Verdict(entry.id, entry.title, outcome, " ".join(sentences)))
    return sorted(verdicts.values(), key=lambda verdict: verdict.id not in matches)


def _missing(entry: Entry, judged: Judged | None) -> str:
    """Why the prompt does not call for a memory."""
    words = ", ".join(judged.words) if judged else ""
    if judged is None or judged.verdict == "no-words":
        cause = tr("It shares no word with the prompt.")
    elif judged.verdict == "few-words":
        cause = tr("It shares too few specific words with the prompt: {words}.", words=words)
    elif judged.verdict == "weak":
        cause = tr(
            "The shared words ({words}) are too small a part of the prompt: it scores {score}, and needs {needed}.",
            words=words,
            score=f"{min(judged.score, CLEAR_SCORE - 0.01):.2f}",
            needed=CLEAR_SCORE,
        )
    else:
        cause = tr(
            "It shares words with the prompt ({words}), but a prompt brings only its best matches, at most {limit}.",
            words=words,
            limit=MAX_MATCHES,
        )
    if any(entry.when):
        triggers = tr(
            "The prompt names none of its triggers ({condition}).", condition=condition(entry.when)
        )
        return f"{cause} {triggers}"
    return cause
