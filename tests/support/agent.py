"""A host that runs the real hook, with the payloads that its own docs or source describe."""

import json


class Agent:
    def __init__(self, world, host="claude-code", session="session-one", hook=None):
        self.world, self.host, self.session, self.hook = world, host, session, hook or host
        self.cwd = world.project
        self.output, self._progress = {}, ""

    def start(self, source="startup"):
        if self.host == "cursor":
            return self.send("sessionStart", session_id=self.session, is_background_agent=False)
        if self.host == "opencode":
            return self.send("SessionOpen")
        return self.send("SessionStart", source="new" if self.host == "vscode" else source)

    def prompt(self, text="Carry on"):
        name = {"gemini": "BeforeAgent", "cursor": "beforeSubmitPrompt"}
        return self.send(name.get(self.host, "UserPromptSubmit"), prompt=text)

    def payload(self, event, **fields):
        common = {"hook_event_name": event, "session_id": self.session, "cwd": str(self.cwd)}
        stamp = "2026-02-09T10:30:00.000Z"
        return {
            "claude-code": {**common, "transcript_path": "", "permission_mode": "default"},
            "codex": {
                **common,
                "transcript_path": None,
                "model": "m",
                "permission_mode": "default",
            },
            "gemini": {**common, "transcript_path": "", "timestamp": stamp},
            "copilot": {**common, "timestamp": stamp},
            "opencode": common,
            "cursor": {
                "hook_event_name": event,
                "conversation_id": self.session,
                "generation_id": "g",
                "cursor_version": "2.4.0",
                "workspace_roots": [str(self.cwd)],
            },
            "vscode": {
                "hookEventName": event,
                "sessionId": self.session,
                "cwd": str(self.cwd),
                "timestamp": stamp,
            },
        }[self.host] | fields

    def send(self, event, **fields):
        """What the model gets. The whole reply is in `output`."""
        done = self.world.run("hook", self.hook, input=json.dumps(self.payload(event, **fields)))
        self.stderr = done.stderr
        self._read(done.stdout)
        if self.host == "cursor":
            assert self.output.keys() <= {"additional_context"}
            return self.output.get("additional_context", "")
        if self.host == "copilot":
            return self.output.get("additionalContext", "")
        assert self.output.keys() <= {"hookSpecificOutput", "systemMessage"}
        if specific := self.output.get("hookSpecificOutput"):
            assert specific.keys() == {"hookEventName", "additionalContext"}
            assert specific["hookEventName"] == event
            return specific["additionalContext"]
        return ""

    def write(self, path, **fields):
        """What the model gets from a call that creates a file, be it context or a refusal."""
        path = str(self.cwd / path)
        tool, arguments = {
            "codex": ("apply_patch", {"command": f"*** Begin Patch\n*** Add File: {path}\n+x\n"}),
            "gemini": ("write_file", {"file_path": path}),
            "copilot": ("Write", {"path": path}),
            "opencode": ("write", {"filePath": path}),
            "vscode": ("multi_replace_string_in_file", {"replacements": [{"filePath": path}]}),
        }.get(self.host, ("Write", {"file_path": path}))
        return self._call(tool, arguments, "", fields)

    def run(self, command, output=""):
        """The same for a shell command, which prints `output`."""
        tools = {"gemini": "run_shell_command", "cursor": "Shell", "vscode": "run_in_terminal"}
        return self._call(tools.get(self.host, "Bash"), {"command": command}, output, {})

    def send_call(self, event, tool, arguments, **fields):
        payload = self.payload(event, tool_name=tool, tool_input=arguments, **fields)
        done = self.world.run("hook", self.hook, input=json.dumps(payload))
        self._read(done.stdout)
        is_flat = self.host in ("cursor", "copilot") or "decision" in self.output
        reply = self.output if is_flat else self.output.get("hookSpecificOutput", {})
        decisions = ("permissionDecision", "decision", "permission")
        self.decision = next(filter(None, map(reply.get, decisions)), None)
        texts = ("permissionDecisionReason", "reason", "agent_message", "additionalContext")
        return next(filter(None, map(reply.get, (*texts, "additional_context"))), "")

    def _call(self, tool, arguments, output, fields):
        before, after = {
            "gemini": ("BeforeTool", "AfterTool"),
            "cursor": ("preToolUse", "postToolUse"),
        }.get(self.host, ("PreToolUse", "PostToolUse"))
        text = self.send_call(before, tool, arguments, **fields)
        if self.decision:
            return text
        result = {
            "claude-code": {"tool_response": {"stdout": output, "stderr": ""}},
            "gemini": {"tool_response": {"llmContent": f"Output: {output}"}},
            "copilot": {"tool_result": {"text_result_for_llm": output}},
            "opencode": {"tool_response": {"output": output}},
            "cursor": {"tool_output": json.dumps({"exitCode": 0, "stdout": output})},
        }.get(self.host, {"tool_response": output})
        return text + self.send_call(after, tool, arguments, **result, **fields)

    def _read(self, stdout):
        """Copilot CLI shows lines of progress to the user, and takes the rest as the reply."""
        lines = stdout.splitlines()
        is_shown = (
            self.host == "copilot" and lines and json.loads(lines[0]).get("type") == "progress"
        )
        self._progress = json.loads(lines.pop(0))["message"] if is_shown else ""
        self.output = json.loads("\n".join(lines) or "{}")

    @property
    def notice(self):
        return self.output.get("systemMessage", self._progress)
