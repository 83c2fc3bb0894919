// Memark's plugin for OpenCode. `memark connect opencode` writes this file, and overwrites edits.
// It passes OpenCode's events to `memark hook opencode`, which decides what the model gets.

import { execFile } from "node:child_process";

const MEMARK = {};
const GUARDED_TOOLS = ["bash", "write", "edit", "multiedit", "patch", "apply_patch"];

export const Memark = async ({ client, directory }) => {
  const parents = new Map();
  const opened = new Set();

  /** A failure gives an empty answer, and never stops the session. */
  async function ask(event, fields) {
    const payload = { hook_event_name: event, cwd: directory, ...fields };
    const warning = "Memark: the hook failed, so no guard checked this call (memark doctor)";
    const reply = await run(payload).catch(() => (event === "PreToolUse" ? { systemMessage: warning } : {}));
    if (reply.systemMessage) {
      client.tui.showToast({ body: { message: reply.systemMessage, variant: "info" } }).catch(() => {});
    }
    return reply.hookSpecificOutput ?? {};
  }

  /** Resolves to the text for the model. */
  async function hook(event, fields) {
    return (await ask(event, fields)).additionalContext ?? "";
  }

  /** A subagent has a session of its own in OpenCode. Memark knows only the topmost one. */
  async function topmost(id) {
    if (!parents.has(id)) {
      const session = await client.session.get({ path: { id } }).catch(() => ({}));
      parents.set(id, session.data?.parentID);
    }
    return parents.get(id) ? topmost(parents.get(id)) : id;
  }

  async function caller(id) {
    const session_id = await topmost(id);
    return session_id === id ? { session_id } : { session_id, agent_id: id };
  }

  async function contextLost(id) {
    await hook("ContextLost", await caller(id));
  }

  return {
    "chat.message": async ({ sessionID }, { message, parts }) => {
      if (!parts.length) return;
      const session_id = await topmost(sessionID);
      const isFirst = !opened.has(sessionID);
      opened.add(sessionID);
      let text = "";
      if (session_id === sessionID) {
        const typed = parts.filter((part) => part.type === "text" && !part.synthetic);
        const prompt = typed.map((part) => part.text).join("\n");
        if (isFirst) await hook("SessionOpen", { session_id });
        text = await hook("UserPromptSubmit", { session_id, prompt });
      } else if (isFirst) {
        text = await hook("SubagentStart", { session_id, agent_id: sessionID });
      }
      if (text) {
        // The part is saved with the message. Parts are sorted by id, and synthetic ones are not shown.
        const id = `${parts.at(-1).id}m`;
        parts.push({ id, sessionID, messageID: message.id, type: "text", synthetic: true, text });
      }
    },

    "experimental.session.compacting": ({ sessionID }) => contextLost(sessionID),

    event: async ({ event }) => {
      // /undo removes messages, and with them the memory that they carried.
      const session = event.type === "session.updated" && event.properties.info;
      if (session?.revert) await contextLost(session.id);
    },

    "tool.execute.before": async ({ tool, sessionID }, call) => {
      // OpenCode does not tell an MCP server which session is calling.
      if (tool.startsWith("memark_")) await hook("MemarkToolCall", { session_id: await topmost(sessionID) });
      if (!GUARDED_TOOLS.includes(tool)) return;
      const answer = await ask("PreToolUse", { ...(await caller(sessionID)), tool_name: tool, tool_input: call.args });
      if (answer.permissionDecision) throw new Error(answer.permissionDecisionReason);
    },

    "tool.execute.after": async ({ tool, sessionID, args }, result) => {
      if (!result || !(tool === "read" || GUARDED_TOOLS.includes(tool))) return;
      const text = await hook(result.metadata?.exit ? "PostToolUseFailure" : "PostToolUse", {
        ...(await caller(sessionID)),
        tool_name: tool,
        tool_input: args,
        tool_response: { output: tool === "bash" ? result.output : "" },
      });
      if (text) result.output += `\n\n${text}`;
    },
  };
};

function run(payload) {
  const [program, ...words] = MEMARK.command;
  const options = {
    env: { ...process.env, ...MEMARK.environment },
    timeout: MEMARK.seconds * 1000,
    maxBuffer: Infinity,
    windowsHide: true,
  };
  return new Promise((resolve, reject) => {
    const child = execFile(program, words, options, (error, output) => (error ? reject(error) : resolve(output)));
    child.stdin.on("error", reject);
    child.stdin.end(JSON.stringify(payload));
  }).then((output) => JSON.parse(output || "{}"));
}
