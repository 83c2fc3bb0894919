// Reads a tool call from ~/probe-request.json, and writes its result to ~/probe-reply.json.

const fs = require("node:fs");
const os = require("node:os");
const path = require("node:path");
const vscode = require("vscode");

const file = (name) => path.join(os.homedir(), `probe-${name}.json`);

async function run() {
  const { tool, input } = JSON.parse(fs.readFileSync(file("request"), "utf8"));
  const tools = vscode.lm.tools.map((known) => known.name);
  const name = tool && tools.find((known) => known.endsWith(tool));
  const result = name && (await vscode.lm.invokeTool(name, { input, toolInvocationToken: undefined }));
  const text = result?.content.map((part) => part.value).join("");
  fs.writeFileSync(file("reply"), JSON.stringify({ tools, text }));
}

exports.activate = () => void vscode.commands.registerCommand("probe.run", run);
