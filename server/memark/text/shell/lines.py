"""Finding the simple commands in a shell line.

Every branch counts as taken. While a word is put together, a backslash marks each character that was
quoted, so that splitting, braces and wildcards apply only to the others.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING

from memark.text.shell import wrappers
from memark.text.shell.words import UNKNOWN, Command, Glob, program_name, read_arguments
from memark.text.triggers import globs

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 12
"""Of wrappers and scripts inside each other."""
_MANY_COMMANDS = 1000
"""After this many, a loop is read for its first value only."""
_MAX_VALUE_CHARS = 100_000
_SYNTAX = frozenset("\n\r|&;<>()$`\\\"'*?[]{}#~!")
_QUOTE = str.maketrans({character: "\\" + character for character in "\\{},*?[~ \t\n"})
_REDIRECTIONS = ("file_redirect", "heredoc_redirect", "herestring_redirect")


def commands_in(line: str, folder: str, root: str, variables: Mapping[str, str]) -> list[Command]:
    """The commands of a line that starts in `folder`, within the checkout at `root`."""
    reader = _Reader(folder, root, variables)
    reader.read(line)
    return reader.commands


class _Streams:
    """What a command's redirections say."""

    def __init__(self, piped: Sequence[str]) -> None:
        self.piped = piped
        self.inputs: list[str] = []
        self.outputs: list[str] = []
        self.arguments: list[str] = []
        """The grammar takes the arguments after a redirection for a part of it."""
        self.rest: list[Node] = []
        """The same goes for the commands after the start of a here-document."""


class _Reader:
    """Methods that visit a node take the words piped to it, and return those that it prints."""

    def __init__(self, folder: str, root: str, environment: Mapping[str, str]) -> None:
        self.commands: list[Command] = []
        self._folder: str | None = folder
        self._earlier_folders: list[str | None] = []
        self._root, self._environment = root, environment
        self._variables: dict[str, str] = {}
        self._trailing: dict[int, list[Node]] = {}
        self._depth = 0

    def read(self, script: str) -> None:
        words = script.split()
        if words and "=" not in words[0] and _SYNTAX.isdisjoint(script):
            self._run(words, _Streams(()))
        elif words:
            from memark.text.shell.grammar import parse  # plain words need no parser

            self._visit(parse(script), ())

    def _visit(self, node: "Node", piped: Sequence[str]) -> Sequence[str]:
        printed: Sequence[str] = [UNKNOWN]
        pending = [node]  # A long list is deeply nested, so it is not visited by recursion.
        while pending:
            node = pending.pop()
            match node.type:
                case "command":
                    printed = self._command(node, piped)
                case "redirected_statement":
                    pending += self._attach_redirections(node)
                case "pipeline":
                    printed = piped
                    for part in node.named_children:
                        printed = self._visit(part, printed)
                case "subshell" | "command_substitution" | "process_substitution":
                    with self._subshell():
                        for part in node.named_children:
                            printed = self._visit(part, piped)
                case "for_statement":
                    self._loop(node)
                case "variable_assignment":
                    value = "".join(map(self._marked, node.children_by_field_name("value")))
                    self._variables[_text(node.children[0])] = value[:_MAX_VALUE_CHARS]
                case kind if kind in _REDIRECTIONS:
                    self._run_with([], [node], piped)
                case _:
                    pending += reversed(node.named_children)
        return printed

    @contextmanager
    def _subshell(self) -> Iterator[None]:
        folder, variables = self._folder, dict(self._variables)
        yield
        self._folder, self._variables = folder, variables

    def _attach_redirections(self, node: "Node") -> list["Node"]:
        """The grammar gives a redirection to a whole list, while it belongs to its last command."""
        redirections = [child for child in node.named_children if child.type in _REDIRECTIONS]
        last = body = node.child_by_field_name("body")
        while last and last.type in ("list", "pipeline", "negated_command"):
            last = last.named_children[-1]
        if body and last and last.type == "command":
            self._trailing[last.id] = redirections
            return [body]
        return node.named_children[::-1]

    def _loop(self, node: "Node") -> None:
        given = node.children_by_field_name("value")
        values = [_marked_again(word) for part in given for word in self._words(part)]
        for value in values or [UNKNOWN]:
            for variable in node.children_by_field_name("variable"):
                self._variables[_text(variable)] = value
            for body in node.children_by_field_name("body"):
                self._visit(body, ())
            if len(self.commands) > _MANY_COMMANDS:
                break

    def _command(self, node: "Node", piped: Sequence[str]) -> Sequence[str]:
        words, redirections = [], []
        for child in node.named_children:
            if child.type in _REDIRECTIONS:
                redirections.append(child)
            elif child.type in ("variable_assignment", "subshell"):
                with self._subshell():
                    self._visit(child, ())
            else:
                words += self._words(child)
        return self._run_with(words, redirections + self._trailing.pop(node.id, []), piped)

    def _run_with(
        self, words: list[str], redirections: list["Node"], piped: Sequence[str]
    ) -> Sequence[str]:
        streams = _Streams(piped)
        for redirection in redirections:
            self._redirect(redirection, streams)
        printed = self._run(words + streams.arguments if words else [], streams)
        for node in streams.rest:
            printed = self._visit(node, printed)
        return printed

    def _redirect(self, node: "Node", streams: _Streams) -> None:
        if node.type == "herestring_redirect":
            streams.piped = self._words(node.named_children[-1])
        elif node.type == "heredoc_redirect":
            arguments = node.children_by_field_name("argument")
            for child in node.named_children:
                if child.type in _REDIRECTIONS:
                    self._redirect(child, streams)
                elif child.type == "heredoc_body":
                    streams.piped = [_text(child)]
                    self._visit(child, ())
                elif child in arguments:
                    streams.arguments += self._words(child)
                elif child.type not in ("heredoc_start", "heredoc_end", "file_descriptor"):
                    streams.rest.append(child)
        elif parts := node.children_by_field_name("destination"):
            operator = "".join(child.type for child in node.children if not child.is_named)
            target = self._words(parts[0])
            if not (operator.endswith("&") and "".join(target).strip("0123456789-") == ""):
                (streams.outputs if ">" in operator else streams.inputs).extend(target)
            streams.arguments += [word for part in parts[1:] for word in self._words(part)]

    def _run(self, words: Sequence[str], streams: _Streams) -> Sequence[str]:
        stdin = " ".join(streams.piped)
        can_nest = bool(words) and self._depth < _MAX_DEPTH
        inner = wrappers.wrapped(words, streams.piped) if can_nest else []
        script = wrappers.script_of(words, stdin) if can_nest else None
        is_wrapper = bool(script or (inner and program_name(words[0]) != "find"))
        self.commands.append(
            Command(words, self._folder, streams.inputs, streams.outputs, stdin, is_wrapper)
        )
        self._depth += 1
        for command in inner:
            self._run(command, _Streams(streams.piped))
        if script:
            with self._subshell():
                self.read(script)
        self._depth -= 1
        return self._apply(words, streams.piped) if words else [UNKNOWN]

    def _apply(self, words: Sequence[str], piped: Sequence[str]) -> Sequence[str]:
        """Follow a command's effect on the shell, and return what it prints if that is known."""
        operands = read_arguments(words[1:]).operands
        match [program_name(words[0]), *operands]:
            case ["popd"] | ["cd", "-"]:
                self._folder = self._earlier_folders.pop() if self._earlier_folders else None
            case ["cd" | "pushd", *_]:
                self._earlier_folders.append(self._folder)
                target = operands[0] if operands else _unmarked(self._variable("HOME"))
                is_known = UNKNOWN not in target and (self._folder or os.path.isabs(target))
                self._folder = os.path.join(self._folder or "", target) if is_known else None
            case ["read", *_, name]:
                self._variables[name] = _marked_again(piped[0]) if piped else UNKNOWN
            case ["pwd"]:
                return [self._folder or UNKNOWN]
            case ["git", "rev-parse"] if "--show-toplevel" in words:
                return [self._root]
            case ["echo", *_]:
                return words[2:] if words[1:2] in (["-e"], ["-n"]) else words[1:]
            case ["printf", template, *values]:
                return values or [template.replace("\\n", "\n")]
            case ["ls" | "which" | "command", *names] | ["git", "ls-files", *names] if names:
                return names
            case ["grep" | "rg", _, *names] if names:
                return names
            case ["cat" | "sort" | "uniq" | "head" | "tail"]:
                return piped
            case ["find", *_]:
                return wrappers.found_by(words)
        return [UNKNOWN]

    def _words(self, node: "Node") -> list[str]:
        marked = self._marked(node)
        if _SYNTAX.isdisjoint(marked):
            return marked.split()
        if marked == "~" or marked.startswith("~/"):
            marked = self._variable("HOME") + marked[1:]
        return [
            _unmarked(word)
            for field in re.findall(r"(?s)(?:\\.|\S)+", marked)
            for word in (globs.alternatives(field) if len(field) < 1000 else [field])
        ]

    def _marked(self, node: "Node") -> str:
        text = _text(node)
        match node.type:
            case "word" | "number" | "brace_expression" | "extglob_pattern":
                return text
            case "raw_string":
                return text[1:-1].translate(_QUOTE) or _EMPTY
            case "ansi_c_string":
                return text[2:-1].replace("\\n", "\n").replace("\\'", "'").translate(_QUOTE)
            case "string":
                return self._in_double_quotes(node) or _EMPTY
            case "concatenation" | "command_name":
                return "".join(map(self._marked, node.children))
            case "simple_expansion" | "expansion" if text.strip("${}").isidentifier():
                return self._variable(text.strip("${}"))
            case "command_substitution":
                return " ".join(map(_marked_again, self._visit(node, ())))
        if not node.is_named:
            return text
        self._visit(node, ())
        return UNKNOWN

    def _in_double_quotes(self, node: "Node") -> str:
        source, parts, position = node.text or b"", [], 1
        for child in node.named_children:
            if child.type != "string_content":
                # The grammar counts a space before an expansion as a part of it.
                start = child.end_byte - len((child.text or b"").lstrip()) - node.start_byte
                parts.append(_from_double_quotes(source[position:start]))
                parts.append(self._marked(child).replace("\\ ", " ").replace(" ", "\\ "))
                position = child.end_byte - node.start_byte
        return "".join(parts) + _from_double_quotes(source[position:-1])

    def _variable(self, name: str) -> str:
        if name in self._variables:
            return self._variables[name].replace("\\ ", " ")
        value = self._folder if name == "PWD" else self._environment.get(name)
        return value.translate(_QUOTE) if value else UNKNOWN


_EMPTY = "\\\1"
"""Keeps `""` from vanishing like an empty variable."""


def _text(node: "Node") -> str:
    return (node.text or b"").decode(errors="replace").lstrip(" ")


def _from_double_quotes(source: bytes) -> str:
    text = source.decode(errors="replace")
    return (re.sub(r'\\([$`"\\])', r"\1", text) if "\\" in text else text).translate(_QUOTE)


def _marked_again(word: str) -> str:
    return word.replace(" ", "\\ ") if isinstance(word, Glob) else word.translate(_QUOTE)


def _unmarked(marked: str) -> str:
    parts = re.split(r"(?s)\\(.)", marked.replace(_EMPTY, ""))
    is_glob = any(wildcard in part for part in parts[::2] for wildcard in "*?[")
    return Glob("".join(parts)) if is_glob else "".join(parts)
