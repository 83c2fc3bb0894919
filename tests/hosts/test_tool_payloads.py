"""Tool calls in the forms that the hosts' documentation gives."""

import json

import pytest

from memark.hosts.tool_calls import read_tool_call


@pytest.mark.parametrize("key", ["stdout", "output"])
@pytest.mark.parametrize("code", [0, 1])
def test_cursors_result_is_json_inside_a_string(key, code):
    printed = 'Error: cannot find "yaml"\n' + "    at load\n" * 50
    call = read_tool_call(
        {
            "hook_event_name": "postToolUse",
            "cwd": "",
            "workspace_roots": ["/work"],
            "tool_name": "Shell",
            "tool_input": {"command": "node ."},
            "tool_output": json.dumps({"exitCode": code, key: printed}),
        }
    )
    assert (call.output, call.failed, call.folder) == (printed, bool(code), "/work/")


def test_vs_codes_documented_tool_names_are_known():
    def call(tool, **arguments):
        return read_tool_call({"tool_name": tool, "tool_input": arguments})

    assert call("runTerminalCommand", command="ls").command == "ls"
    assert call("createFile", path="a").writes == call("editFiles", files=["a"]).writes == ["a"]
    assert call("deleteFile", path="a").removes == ["a"]


@pytest.mark.parametrize(
    ("command", "printed", "failed"),
    [
        ("npm start 2>&1 | tail -20", "Error: listen EADDRINUSE", None),
        ("npm start 2>&1 | tail -20", "Listening", False),
        ("grep Error app.log | tail", "Error: listen EADDRINUSE", False),
    ],
)
def test_a_pipe_can_hide_a_failure(command, printed, failed):
    call = {"tool_name": "Bash", "tool_input": {"command": command}}
    result = {"hook_event_name": "PostToolUse", "tool_response": {"stdout": printed}}
    assert read_tool_call(call | result).failed is failed
