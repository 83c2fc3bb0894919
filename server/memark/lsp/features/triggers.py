"""Completion and hover for the triggers and the guard in a `meta` line."""

from lsprotocol import types

from memark.api.editor.files import project_paths
from memark.lsp.state import OpenFile, Session
from memark.messages import tr
from memark.text.front_matter import inline_json
from memark.text.meta_strings import JsonString
from memark.text.triggers import validation
from memark.text.triggers.wording import condition, guard_line
from memark.text.types import TRIGGER_KINDS, When


def completions(session: Session, file: OpenFile, typed: JsonString) -> list[types.CompletionItem]:
    """`typed` is the part of a string that stands before the cursor."""
    kind = types.CompletionItemKind.Property if typed.is_key else types.CompletionItemKind.Value
    choices: dict[str, str | None] = {}
    if typed.is_key and typed.keys in ((), ("when",)):
        choices = {
            key: _meanings()[key] for key in (TRIGGER_KINDS if typed.keys else ("when", "guard"))
        }
    elif typed.keys == ("guard",):
        choices = {"ask": guard_line("ask"), "deny": guard_line("deny")}
    elif typed.keys == ("when", "paths"):
        negation, folder = "!" * typed.value.startswith("!"), typed.value.rpartition("/")[0]
        paths = project_paths(session.library, file.source, folder.removeprefix("!"))
        choices, kind = {negation + path: None for path in paths}, types.CompletionItemKind.File
    span = file.buffer.range(typed.start, typed.end)
    return [
        types.CompletionItem(
            text, kind=kind, detail=detail, text_edit=types.TextEdit(span, inline_json(text)[1:-1])
        )
        for text, detail in choices.items()
    ]


def explanation(found: JsonString) -> list[str]:
    """The lines of the hover on a string. There are none unless it is about triggers."""
    place = (*found.keys, found.value)
    if found.is_key:
        is_ours = place in (("when",), ("guard",)) or found.keys == ("when",)
        return [_meanings()[found.value]] if is_ours and found.value in _meanings() else []
    if place in (("guard", "ask"), ("guard", "deny")):
        return [guard_line("ask" if found.value == "ask" else "deny")]
    for kind in TRIGGER_KINDS:
        if found.keys == ("when", kind):
            if cause := validation.problem(kind, found.value):
                return [cause]
            if kind == "paths" and found.value.startswith("!"):
                return [tr("An exception to the paths before it."), _meanings()[kind]]
            phrase = condition(When(**{kind: (found.value,)}))
            return [tr("Sent when an agent is {condition}.", condition=phrase), _meanings()[kind]]
    return []


def _meanings() -> dict[str, str]:
    return {
        "when": tr("Triggers: the paths, commands and errors that bring this memory."),
        "guard": tr("Stops a matching command or file change: ask or deny."),
        "paths": tr("Patterns as in .gitignore, with braces, from the root of the project."),
        "commands": tr("A program and some of its arguments, in order. * matches within a word."),
        "errors": tr("Text in a command's output, in any case and spacing. * matches a gap."),
    }
