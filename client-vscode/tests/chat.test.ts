import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { createVSIX } from "@vscode/vsce";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const workbench = sharedWorkbench({
  async prepare({ machine }) {
    await machine.op("add", { title: "The shop runs on port 8123", project: true });
    const packagePath = path.join(machine.folder, "probe.vsix");
    const cwd = path.join(import.meta.dirname, "support/chat-probe");
    await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true, skipLicense: true });
    await workbench.install(packagePath);
  },
});
const { machine } = workbench;

/** Lists the chat's tools and calls one. If the editor asks for permission, this grants it as a user would. */
async function probe(tool?: string, input?: object): Promise<{ tools: string[]; text?: string }> {
  const reply = path.join(machine.home, "probe-reply.json");
  fs.rmSync(reply, { force: true });
  machine.write(path.join(machine.home, "probe-request.json"), JSON.stringify({ tool, input }));
  await workbench.command("Probe: Run");
  const allow = workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: /^(Yes|Allow)/ });
  return eventually(async () => {
    if (await allow.isVisible()) await allow.click();
    return JSON.parse(machine.read(reply)) as { tools: string[] };
  });
}

workbench.test("Memark is among the editor's MCP servers, and its tools appear in the chat", async () => {
  await workbench.statusItem.getByText("1 memory").waitFor();
  await workbench.command("MCP: List Servers");
  await workbench.choose("Memark");
  await workbench.choose("Start Server");
  await eventually(async () => {
    const { tools } = await probe();
    for (const name of ["context", "search", "read", "write", "revise", "log"]) {
      assert.ok(tools.includes(`mcp_memark_memory_${name}`), tools.join());
    }
  });
});

workbench.test("the chat finds the memories of the window's project", async () => {
  assert.match((await probe("memory_search", { query: "shop port" })).text ?? "", /8123/);
});

workbench.test("what the chat writes waits in the inbox", async () => {
  await probe("memory_write", { title: "Prices are in cents", body: "Never use floats for money." });
  await workbench.openSidebar();
  await workbench.row("Inbox").locator(".label-description").getByText("1").waitFor();
  const { items } = await machine.op("list", { shelf: "inbox" });
  assert.equal(items[0]?.title, "Prices are in cents");
});
