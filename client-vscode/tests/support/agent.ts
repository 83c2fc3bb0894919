/** Acts as a connected agent, by running the real hook and calling tools of the real MCP server. */

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

import type { Machine } from "./machine.ts";

/** Returns what the hook sends with a prompt of this session. */
export async function prompt(machine: Machine, session: string, text: string): Promise<string> {
  const event = { session_id: session, cwd: machine.project, hook_event_name: "UserPromptSubmit", prompt: text };
  return machine.run(machine.executable, ["hook", "claude-code"], JSON.stringify(event));
}

/** Returns the hook's answer to a shell command that this session is about to run. */
export async function runCommand(machine: Machine, session: string, command: string): Promise<string> {
  const call = { hook_event_name: "PreToolUse", tool_name: "Bash", tool_input: { command } };
  const event = { session_id: session, cwd: machine.project, ...call };
  return machine.run(machine.executable, ["hook", "claude-code"], JSON.stringify(event));
}

/** Starts one session, which calls the tool with each input in turn. */
export async function callTool(machine: Machine, name: string, ...inputs: object[]): Promise<void> {
  const server = spawn(machine.executable, ["mcp"], {
    cwd: machine.project,
    env: machine.environment,
    stdio: ["pipe", "pipe", "inherit"],
  });
  const send = (message: object) => server.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  const clientInfo = { name: "test", version: "1" };
  send({ id: 1, method: "initialize", params: { protocolVersion: "2025-06-18", capabilities: {}, clientInfo } });
  for await (const line of createInterface(server.stdout)) {
    const { id, result } = JSON.parse(line) as { id?: number; result?: { isError?: boolean } };
    if (id === undefined) continue;
    assert.ok(result && !result.isError, line);
    if (id === 1) send({ method: "notifications/initialized" });
    if (id > inputs.length) return void server.stdin.end();
    send({ id: id + 1, method: "tools/call", params: { name, arguments: inputs[id - 1] } });
  }
  assert.fail("The MCP server ended without an answer");
}
