/** Tests of which server runs and of how it is kept running. This editor also lacks the API for MCP servers. */

import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import net from "node:net";
import path from "node:path";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const workbench = sharedWorkbench({
  trusted: false,
  prepare({ machine }) {
    // This wrapper records the id of each process. While the file `broken` exists, its server exits at once.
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
const { machine } = workbench;
const calls: string = path.join(machine.folder, "calls");
const broken: string = path.join(machine.folder, "broken");

const status = (text: string) => workbench.statusItem.getByText(text).waitFor();
const servers = () => [...machine.read(calls).matchAll(/^lsp (\d+)$/gm)].map((match) => Number(match[1]));
const crash = () => process.kill(servers().at(-1) ?? assert.fail("No server has started"), "SIGKILL");

workbench.test("an untrusted workspace cannot choose the executable, and the rest works", async () => {
  await status("1 memory");
  await eventually(() => assert.ok(workbench.log().includes(`Using ${machine.executable}, which is installed`)));
  assert.equal(fs.existsSync(calls), false);
});

workbench.test("a trusted workspace can choose the executable", async () => {
  await workbench.command("Workspaces: Manage Workspace Trust");
  await workbench.page
    .locator(".workspace-trust-editor")
    .getByRole("button", { name: /^Trust/ })
    .first()
    .click();
  await eventually(() => assert.equal(servers().length, 1));
  await machine.op("add", { title: "Deploy on Tuesdays" });
  await status("2 memories");
  await workbench.command("View: Close All Editors");
});

workbench.test("a server that crashes is started again", async () => {
  crash();
  await machine.op("add", { title: "Added while it was down" });
  await status("3 memories");
  assert.equal(servers().length, 2);
  assert.equal(await workbench.notification(/Memark/).count(), 0);
});

workbench.test("a request that a crash cuts off is reported in plain words", async () => {
  const silent = net.createServer((socket) => socket.on("error", () => undefined).unref()).unref();
  await once(silent.listen(0, "127.0.0.1"), "listening");
  const url = `http://127.0.0.1:${(silent.address() as net.AddressInfo).port}/`;
  await machine.op("sync.set", { backend: "webdav", url, autoPull: false, autoPush: false, apply: true });
  const asked = once(silent, "connection");
  await workbench.command("Memark: Sync Now");
  await asked;
  crash();
  await workbench.notification("stopped before it answered").waitFor();
  await workbench.screenshot("cut-off");
  await machine.op("sync.set", { backend: "off", apply: true });
  await eventually(() => assert.equal(servers().length, 3));
  await status("3 memories");
  await workbench.command("Notifications: Clear All Notifications");
});

workbench.test("a server that fails to restart is reported once, and can be tried again", async () => {
  machine.write(broken, "");
  crash();
  // A request that the crash cuts off changes the status too, before the restart has failed.
  await workbench.notification("did not start").waitFor();
  await status("Memark stopped");
  await workbench.openSidebar();
  await workbench.row("Try Again").first().waitFor();
  await workbench.screenshot("stopped");
  assert.equal(await workbench.notification(/Memark|server/).count(), 1);
  fs.rmSync(broken);
  await workbench.notification("Memark").getByRole("button", { name: "Try Again" }).click();
  await status("3 memories");
});

workbench.test("a server that keeps crashing is not restarted forever", async () => {
  for (const count of [4, 5, 6, 7]) {
    crash();
    await machine.op("add", { title: `Memory ${count}` });
    await status(`${count} memories`);
  }
  crash();
  await workbench.notification("keeps crashing").waitFor();
  await workbench.statusItem.getByText("Memark stopped").click();
  await status("7 memories");
});

workbench.test("a configured program that is not Memark is named, and nothing else is run in its place", async () => {
  const other = machine.script(path.join(machine.folder, "other"), "echo other 1.0.0");
  machine.write(path.join(machine.project, ".vscode/settings.json"), JSON.stringify({ "memark.path": other }));
  await workbench
    .notification(`Cannot use ${other} from the memark.path setting. The program is not Memark.`)
    .waitFor();
  await status("Memark stopped");
});
