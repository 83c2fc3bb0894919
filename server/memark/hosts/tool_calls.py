"""An agent's tool call, in the same terms for every host.

One table serves all hosts, because several run another's hooks and their names do not clash. The
hook's quick test imports this module, so it imports neither `typing` nor `re`.
"""

import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress

from memark.store.json_file import loads
from memark.text.git import patches

MAX_INPUT_BYTES = 32 << 20
"""The largest payload of any event."""
MAX_OUTPUT_CHARS = 200_000
"""Of a longer output, only the start and the end are read."""
SUBAGENT_TOOL = "invoke_agent"
"""Gemini CLI has no event for a subagent, but runs it within a call of this tool."""

_SHELL_TOOLS = (
    *("bash", "shell", "powershell", "run_shell_command", "run_in_terminal", "runterminalcommand"),
)
_READING_TOOLS = ("read", "view", "read_file", "read_many_files")
_WRITING_TOOLS = (
    *("write", "edit", "multiedit", "notebookedit", "strreplace", "editnotebook", "create"),
    *("apply_patch", "patch", "write_file", "replace", "create_file", "create_directory"),
    *("replace_string_in_file", "multi_replace_string_in_file", "insert_edit_into_file"),
    *("edit_notebook_file", "editfiles", "createfile"),
)
_PATH_KEYS = (
    *("file_path", "filePath", "path", "notebook_path", "absolute_path", "dirPath"),
    *("files", "paths", "include", "replacements"),
)
_PATCH_KEYS = ("command", "input", "patch", "patchText")
_FOLDER_KEYS = ("workdir", "dir_path", "working_directory", "cwd")
_RESULT_KEYS = ("tool_response", "tool_result", "error", "error_message")
_OUTPUT_KEYS = ("stdout", "stderr", "output", "llmContent", "text_result_for_llm", "text")
_EXIT_CODE_MARKS = ("\nExit Code: ", "with exit code ", "exited with code ")
_ERROR_WORDS = (
    *("error", "err!", "fatal", "fail", "traceback", "exception", "panic", "not found", "no such"),
    *("denied", "refused", "cannot", "can't", "could not", "unable to", "invalid", "***", "错误"),
)


class ToolCall:
    def __init__(
        self,
        folder: str,
        command: str = "",
        reads: Sequence[str] = (),
        writes: Sequence[str] = (),
        removes: Sequence[str] = (),
        output: str | None = None,
        failed: bool | None = False,
    ) -> None:
        self.folder = folder
        """Where relative paths start."""
        self.command = command
        self.reads, self.writes, self.removes = reads, writes, removes
        self.output = output
        """What a command printed. None until the call has run, and empty for other tools."""
        self.failed = failed
        """None if the exit code is missing or hidden by a pipe, and the output reads like an error."""


def read_tool_call(payload: Mapping[str, object]) -> ToolCall | None:
    """Return None for a tool that neither runs a command nor names a file."""
    tool, given = str(payload.get("tool_name")).lower(), payload.get("tool_input")
    arguments = given if isinstance(given, dict) else {"input": given}
    event = str(payload.get("hook_event_name") or payload.get("hookEventName")).lower()
    folder = native_path(_first(payload, ("cwd", "workspace_roots"))) or os.getcwd()
    call = ToolCall(folder, output="" if event.startswith(("post", "after")) else None)
    paths = [os.path.expanduser(path) for path in _strings(arguments, _PATH_KEYS)]
    if tool in _SHELL_TOOLS:
        call.folder = os.path.join(folder, _first(arguments, _FOLDER_KEYS))
        call.command = _first(arguments, ("command",))
        if tool == "powershell" or (os.name == "nt" and tool != "bash"):
            call.command = call.command.replace("\\", "/")  # it is read as if it were Bash
        if call.output is not None:
            _read_result(call, payload, event)
    elif tool in _READING_TOOLS:
        call.reads = paths
    elif tool in _WRITING_TOOLS:
        written, call.removes = patches.changed_files("\n".join(_strings(arguments, _PATCH_KEYS)))
        call.writes = paths + written
    elif tool in ("delete", "deletefile"):
        call.removes = paths
    else:
        return None
    return call


def native_path(path: str) -> str:
    """On Windows, Cursor gives the path of a URI: /c:/work."""
    return path[1:] if os.name == "nt" and path[2:3] == ":" else path


def _read_result(call: ToolCall, payload: Mapping[str, object], event: str) -> None:
    inner = payload.get("tool_output")
    if isinstance(inner, str):  # Cursor's result is JSON inside a string
        with suppress(ValueError, RecursionError):
            inner = decoded if isinstance(decoded := loads(inner.encode()), dict) else inner
    results = [*map(payload.get, _RESULT_KEYS), inner]
    output = "\n".join(_strings(results, _OUTPUT_KEYS))
    if len(output) > MAX_OUTPUT_CHARS:
        output = f"{output[: MAX_OUTPUT_CHARS // 2]}\n{output[-MAX_OUTPUT_CHARS // 2 :]}"
    call.output, end = output, output[-200:]
    codes = [end.rpartition(mark)[2].lstrip() for mark in _EXIT_CODE_MARKS if mark in end]
    if isinstance(inner, dict) and isinstance(code := inner.get("exitCode"), int):
        codes = [str(code)]
    # Codex and VS Code give nothing but the text. After `make 2>&1 | tail`, the code is that of `tail`.
    is_known = codes or any(isinstance(result, dict) for result in results)
    if event.endswith("failure"):
        call.failed = payload.get("is_interrupt") is not True
    elif codes and not codes[0].startswith("0"):
        call.failed = True
    elif not is_known or "2>&1|" in call.command.replace(" ", ""):
        end = output[-3000:].lower()
        call.failed = None if any(word in end for word in _ERROR_WORDS) else False


def _strings(value: object, keys: Sequence[str]) -> Iterator[str]:
    """The texts in a JSON value, of whose objects only `keys` are read."""
    if isinstance(value, str) and value:
        yield value.encode(errors="replace").decode().replace("\0", " ")
    elif isinstance(value, list | dict):
        for item in value if isinstance(value, list) else map(value.get, keys):
            yield from _strings(item, keys)


def _first(value: object, keys: Sequence[str]) -> str:
    return next(_strings(value, keys), "")
