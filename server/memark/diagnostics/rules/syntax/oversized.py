"""A file that has more bytes, lines or blocks than the parser reads."""

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Rule

RULE: Rule = Rule("oversized", lambda file: parser_problems.report(file, RULE.code))
