"""The list of all rules. To add one, write a module in `rules/` with a `RULE`, and name it here."""

from importlib import import_module

from memark.diagnostics.model import Rule

_MODULES = (
    "conflict_copy",
    "skipped_file",
    "syntax.merge_conflict",
    "syntax.not_utf8",
    "syntax.oversized",
    "syntax.cr_line_ends",
    "syntax.malformed_anchor",
    "syntax.orphan_anchor",
    "syntax.orphan_content",
    "syntax.duplicate_anchor",
    "syntax.stray_meta",
    "broken_meta",
    "cut_off",
    "secret",
    "hidden_text",
    "misspelt_meta",
    "misspelt_heading",
    "triggers.bad_trigger",
    "triggers.unmatched_trigger",
    "triggers.missing_trigger",
    "citations.bad_citation",
    "citations.stale_citation",
    "citations.loose_citation",
    "expiry.bad_expiry",
    "expiry.expired",
    "stale_path",
    "duplicate",
    "superseded",
    "over_budget",
    "joined_heading",
    "legacy_block",
)

RULES: list[Rule] = [import_module(f"memark.diagnostics.rules.{name}").RULE for name in _MODULES]
"""Diagnostics that start at the same place are listed in this order."""
