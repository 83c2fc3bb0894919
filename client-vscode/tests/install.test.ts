/** A first run, on a machine with no usable `memark`. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually, PATIENCE_MS } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const bench = sharedWorkbench({
  installed: false,
  settings: { "workbench.welcomePage.walkthroughs.openOnInstall": true },
  prepare({ machine }) {
    machine.write("MEMORY.md", "## Use pnpm\n");
    machine.write(path.join(machine.project, "memark.py"), "raise SystemExit('the project was imported')");
    machine.script(path.join(machine.home, ".local/bin/memark"), "echo memark 0.0.1");
    bench.configure({ "memark.python": machine.script(path.join(machine.folder, "old-python"), "exit 1") });
  },
});
const { machine } = bench;
const storage = path.join(bench.data, "User/globalStorage/memark.memark");

const running = () => bench.statusItem.getByText("1 memory").waitFor({ timeout: PATIENCE_MS * 8 });
const installs = () => bench.log().split("Successfully installed memark-").length - 1;

bench.test("without a suitable Python it says what to do", async () => {
  await bench.notification("needs Python 3.11 or newer").getByRole("button", { name: "Get Python" }).waitFor();
  await bench.screenshot("no-python");
});

bench.test("the walkthrough opens by itself", async () => {
  for (const step of ["Import what you have", "Connect an agent", "Review the inbox"]) {
    await bench.page.locator(".getting-started-step").getByText(step, { exact: true }).waitFor();
  }
  await eventually(async () => {
    const counts = bench.page.frames().map((frame) => frame.getByText("Your memory is Markdown").count());
    assert.ok((await Promise.all(counts)).includes(1));
  });
  await bench.screenshot("walkthrough");
});

bench.test("with one, it installs the wheel that it carries, and shows its progress", async () => {
  bench.configure({ "memark.python": "" });
  await bench.notification("Setting up Memark").waitFor();
  await bench.screenshot("installing");
  await running();
  await eventually(() => assert.match(bench.log(), /Passing over .*version 0\.0\.1[^]*which the extension installed/));
  const listed = await machine.run(path.join(storage, "bin/memark"), ["list", "--json"]);
  assert.equal((JSON.parse(listed) as { total: number }).total, 1);
});

bench.test("the next start installs nothing", async () => {
  await bench.reload();
  await running();
  await eventually(() => assert.equal(bench.log().split("which the extension installed").length - 1, 2));
  assert.equal(installs(), 1);
});

bench.test("another wheel is installed in the same place, which agents' hooks name", async () => {
  fs.writeFileSync(path.join(storage, "server/wheel.sha256"), "that of an earlier release");
  await bench.command("Memark: Restart the Server");
  await eventually(() => assert.equal(installs(), 2), PATIENCE_MS * 4);
  await running();
});

bench.test("VS Code's settings lead to the library's", async () => {
  await bench.command("Preferences: Open Settings (UI)");
  await bench.page.locator(".settings-header .suggest-input-container").click();
  await bench.page.keyboard.insertText("@ext:memark.memark");
  const link = bench.page.locator(".settings-editor").getByText("Open the library's settings");
  await link.waitFor();
  await bench.screenshot("settings");
  await link.click();
  await (await bench.panel()).getByText(machine.library).first().waitFor();
});

bench.test("turning on search by meaning offers its packages to the carried server", async () => {
  const panel = await bench.panel();
  await panel.getByRole("button", { name: "Turn on", exact: true }).click();
  await bench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Download" }).click();
  await panel.getByText("Download the model?").waitFor({ timeout: PATIENCE_MS * 8 });
});
