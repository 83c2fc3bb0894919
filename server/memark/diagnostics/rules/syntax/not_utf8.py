"""A file that has another encoding than UTF-8, or holds a NUL character."""

from memark.diagnostics import parser_problems
from memark.diagnostics.model import Rule

RULE: Rule = Rule("not-utf8", lambda file: parser_problems.report(file, RULE.code))
