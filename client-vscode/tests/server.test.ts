/** Which server runs, and keeping it running. This editor also lacks the API for MCP servers. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const bench = sharedWorkbench({
  trusted: false,
  prepare({ machine }) {
    // It notes each process that it becomes, and a server of its ends at once while `broken` exists.
    const body = `echo "$1 $$" >> '${calls}'\n[ "$1" = lsp -a -e '${broken}' ] && exit 3\nexec '${machine.executable}' "$@"`;
    const own = machine.script(path.join(machine.project, "tools", "memark"), body);
    machine.write(path.join(machine.project, ".vscode/settings.json"), JSON.stringify({ "memark.path": own }));
    machine.write("MEMORY.md", "## Use pnpm\n");
  },
  afterInstall({ data }) {
    const [bundle = ""] = fs.globSync(path.join(data, "extensions/memark.memark-*/dist/extension.cjs"));
    const older = `{ const api = require("vscode"); delete api.lm.registerMcpServerDefinitionProvider; delete api.McpStdioServerDefinition; }`;
    fs.writeFileSync(bundle, older + fs.readFileSync(bundle, "utf8"));
  },
});
const { machine } = bench;
const calls: string = path.join(machine.folder, "calls");
const broken: string = path.join(machine.folder, "broken");

const status = (text: string) => bench.statusItem.getByText(text).waitFor();
const servers = () => [...machine.read(calls).matchAll(/^lsp (\d+)$/gm)].map((match) => Number(match[1]));
const crash = () => process.kill(servers().at(-1) ?? assert.fail("No server has started"), "SIGKILL");

bench.test("an untrusted workspace cannot choose the executable, and the rest works", async () => {
  await status("1 memory");
  await eventually(() => assert.ok(bench.log().includes(`Using ${machine.executable}, which is installed`)));
  assert.equal(fs.existsSync(calls), false);
});

bench.test("once trusted, it can", async () => {
  await bench.command("Workspaces: Manage Workspace Trust");
  await bench.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await eventually(() => assert.equal(servers().length, 1));
  await machine.op("add", { title: "Deploy on Tuesdays" });
  await status("2 memories");
  await bench.command("View: Close All Editors");
});

bench.test("a server that crashes is started again", async () => {
  crash();
  await machine.op("add", { title: "Added while it was down" });
  await status("3 memories");
  assert.equal(servers().length, 2);
  assert.equal(await bench.notification(/Memark/).count(), 0);
});

bench.test("one that will not start again is reported once, and can be tried again", async () => {
  machine.write(broken, "");
  crash();
  await status("Memark stopped");
  await bench.openSidebar();
  await bench.row("Try Again").first().waitFor();
  await bench.screenshot("stopped");
  assert.equal(await bench.notification(/Memark|server/).count(), 1);
  fs.rmSync(broken);
  await bench.notification("Memark").getByRole("button", { name: "Try Again" }).click();
  await status("3 memories");
});

bench.test("one that keeps crashing is not started for ever", async () => {
  for (const count of [4, 5, 6, 7]) {
    crash();
    await machine.op("add", { title: `Memory ${count}` });
    await status(`${count} memories`);
  }
  crash();
  await bench.notification("keeps stopping").waitFor();
  await bench.statusItem.getByText("Memark stopped").click();
  await status("7 memories");
});

bench.test("a configured program that is not Memark is named, and nothing else is run in its place", async () => {
  const other = machine.script(path.join(machine.folder, "other"), "echo other 1.0.0");
  machine.write(path.join(machine.project, ".vscode/settings.json"), JSON.stringify({ "memark.path": other }));
  await bench.notification(`${other}, which cannot be used: It is not Memark.`).waitFor();
  await status("Memark stopped");
});
