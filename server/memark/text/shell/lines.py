"""Finding the simple commands in a shell line.

Every branch counts as taken. While a word is put together, a backslash marks each character that was
quoted, so that splitting, braces and wildcards apply only to the others.
"""

import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from typing import TYPE_CHECKING

from memark.text.shell import searches, wrappers
from memark.text.shell.words import (
    MAX_PATH_CHARS,
    UNKNOWN,
    Command,
    Glob,
    program_name,
    read_arguments,
)
from memark.text.triggers import globs

if TYPE_CHECKING:
    from tree_sitter import Node

_MAX_DEPTH = 12
"""Of wrappers and scripts inside each other."""
_MAX_NESTING = 100
"""Of subshells, substitutions and loops inside each other."""
_MAX_WORK = 100_000
"""How many characters loops, variables, braces and wrappers may add to a line. After that, a loop is read for
its first value, a wrapper for its first command, braces are text, and long variables are unknown."""
_WORK_OF_A_STEP = 30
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
        self._depth = self._nesting = 0
        self._work = 0
        self._searches: dict[str, str] = {}
        """A search's pattern by its text, which is all that a variable or a substitution keeps."""

    def read(self, script: str) -> None:
        words = script.split()
        if words and "=" not in words[0] and _SYNTAX.isdisjoint(script):
            self._run(words, _Streams(()))
        elif words:
            from memark.text.shell.grammar import parse  # plain words need no parser

            self._visit(parse(script), ())

    def _visit(self, node: "Node", piped: Sequence[str]) -> Sequence[str]:
        printed: Sequence[str] = [UNKNOWN]
        # A long list is deeply nested, so it is not visited by recursion.
        pending = [node] if self._nesting < _MAX_NESTING else []
        self._nesting += 1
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
        self._nesting -= 1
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
            self._work += node.end_byte - node.start_byte
            if self._work > _MAX_WORK:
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
        can_nest = bool(words) and self._depth < _MAX_DEPTH
        inner = wrappers.wrapped(words, streams.piped) if can_nest else wrappers.Wrapped()
        is_wrapper = bool(inner.script or (inner.commands and program_name(words[0]) != "find"))
        stdin = " ".join(streams.piped)
        self.commands.append(
            Command(words, self._folder, streams.inputs, streams.outputs, stdin, is_wrapper)
        )
        if inner.commands or inner.script:
            self._run_inside(inner, streams.piped)
        printed = self._apply(words, streams.piped) if words else [UNKNOWN]
        self._searches |= {word: word for word in printed if isinstance(word, Glob)}
        return printed

    def _run_inside(self, inner: wrappers.Wrapped, piped: Sequence[str]) -> None:
        self._depth += 1
        # Without a subshell, `builtin cd` changes the folder of the commands after it.
        with nullcontext() if inner.folder is None else self._subshell():
            if inner.folder is not None:
                self._enter(inner.folder)
            for command in inner.commands:
                self._run(command, _Streams(piped))
                self._work += sum(map(len, (*command, *piped))) + _WORK_OF_A_STEP
                if self._work > _MAX_WORK:
                    break
            if inner.script and (self._depth == 1 or self._work <= _MAX_WORK):
                self._work += len(inner.script) + _WORK_OF_A_STEP
                with self._subshell():
                    self.read(inner.script)
        self._depth -= 1

    def _enter(self, target: str) -> None:
        is_known = UNKNOWN not in target and (self._folder or os.path.isabs(target))
        folder = os.path.join(self._folder or "", target)
        self._folder = folder if is_known and len(folder) < MAX_PATH_CHARS else None

    def _apply(self, words: Sequence[str], piped: Sequence[str]) -> Sequence[str]:
        """Follow a command's effect on the shell, and return what it prints if that is known."""
        operands = read_arguments(words[1:]).operands
        match [program_name(words[0]), *operands]:
            case ["popd"] | ["cd", "-"]:
                self._folder = self._earlier_folders.pop() if self._earlier_folders else None
            case ["cd" | "pushd" | "chdir" | "set-location", *_]:
                self._earlier_folders.append(self._folder)
                self._enter(operands[0] if operands else _unmarked(self._variable("HOME")))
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
            case ["ls" | "which" | "command", *names] if names:
                return names
            case ["git", "ls-files", *pathspecs]:
                return searches.listed_by_git(pathspecs)
            case ["git", "grep", *_]:
                return searches.listed_by_grep(["rg", *words[words.index("grep") + 1 :]]) or [
                    UNKNOWN
                ]
            case ["grep" | "rg", *_]:
                return searches.listed_by_grep(words) or [UNKNOWN]
            case ["cat" | "sort" | "uniq" | "head" | "tail"]:
                return piped
            case ["find", *_]:
                return searches.found_by(words)
        return [UNKNOWN]

    def _words(self, node: "Node") -> list[str]:
        marked = self._marked(node)
        if _SYNTAX.isdisjoint(marked):
            return marked.split()
        if marked == "~" or marked.startswith("~/"):
            marked = self._variable("HOME") + marked[1:]
        words = [
            _unmarked(word)
            for field in re.findall(r"(?s)(?:\\.|\S)+", marked)
            for word in self._alternatives(field)
        ]
        return [
            self._searches.get(word, word) if isinstance(word, Glob) else word for word in words
        ]

    def _alternatives(self, field: str) -> list[str]:
        if "{" not in field or len(field) >= 1000 or self._work > _MAX_WORK:
            return [field]
        alternatives = globs.alternatives(field)
        self._work += sum(map(len, alternatives))
        return alternatives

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
            value = self._variables[name].replace("\\ ", " ")
        else:
            given = self._folder if name == "PWD" else self._environment.get(name)
            value = given.translate(_QUOTE) if given else UNKNOWN
        self._work += len(value)
        return value if self._work <= _MAX_WORK or len(value) < 100 else UNKNOWN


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
