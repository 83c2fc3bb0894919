/** A first run, on a machine with no usable `memark`. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually, TIMEOUT_MS } from "./support/eventually.ts";
import { PYTHON } from "./support/machine.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const workbench = sharedWorkbench({
  installed: false,
  settings: { "workbench.welcomePage.walkthroughs.openOnInstall": true },
  prepare({ machine }) {
    machine.write("MEMORY.md", "## Use pnpm\n");
    machine.write(path.join(machine.project, "memark.py"), "raise SystemExit('the project was imported')");
    machine.script(path.join(machine.home, ".local/bin/memark"), "echo memark 0.0.1");
    workbench.configure({ "memark.python": machine.script(path.join(machine.folder, "old-python"), "exit 1") });
  },
});
const { machine } = workbench;
const storage = path.join(workbench.data, "User/globalStorage/memark.memark");

const running = () => workbench.statusItem.getByText("1 memory").waitFor({ timeout: TIMEOUT_MS * 8 });
const installs = () => workbench.log().split("Successfully installed memark-").length - 1;

workbench.test("without a suitable Python, the extension says what to do", async () => {
  await workbench.notification("needs Python 3.11 or newer").getByRole("button", { name: "Get Python" }).waitFor();
  await workbench.screenshot("no-python");
});

workbench.test("the walkthrough opens by itself", async () => {
  for (const step of ["Import existing memories", "Connect an agent", "Review the inbox"]) {
    await workbench.page.locator(".getting-started-step").getByText(step, { exact: true }).waitFor();
  }
  await eventually(async () => {
    const counts = workbench.page.frames().map((frame) => frame.getByText("Your memory is Markdown").count());
    assert.ok((await Promise.all(counts)).includes(1));
  });
  await workbench.screenshot("walkthrough");
});

workbench.test("with a suitable Python, the extension installs its bundled wheel and shows the progress", async () => {
  workbench.configure({ "memark.python": "" });
  await workbench.notification("Installing Memark").waitFor();
  await workbench.screenshot("installing");
  await running();
  await eventually(() => assert.match(workbench.log(), /Skipping .*Memark 0\.0\.1[^]*which the extension installed/));
  const listed = await machine.run(path.join(storage, "bin/memark"), ["list", "--json"]);
  assert.equal((JSON.parse(listed) as { total: number }).total, 1);
});

workbench.test("the next start installs nothing", async () => {
  await workbench.reload();
  await running();
  await eventually(() => assert.equal(workbench.log().split("which the extension installed").length - 1, 2));
  assert.equal(installs(), 1);
});

workbench.test("a new wheel is installed at the same path, because agents' hooks refer to that path", async () => {
  fs.writeFileSync(path.join(storage, "server/wheel.sha256"), "the digest of an earlier release");
  await workbench.command("Memark: Restart the Server");
  await eventually(() => assert.equal(installs(), 2), TIMEOUT_MS * 4);
  await running();
});

workbench.test("with the Microsoft Store's Python (simulated), the server is installed outside AppData", async () => {
  // Like the Store's Python under AppData, this one sees a private folder in place of the editor's data.
  const storePython = `args=("$@"); exec '${PYTHON}' "\${args[@]/#'${workbench.data}'/'${machine.folder}/LocalCache'}"`;
  const script = machine.write(path.join(machine.folder, "store-python.bash"), storePython);
  // The running server may still write bytecode there, which would make a deletion fail.
  fs.renameSync(path.join(storage, "server"), path.join(machine.folder, "removed-server"));
  workbench.configure({ "memark.python": machine.script(`${script}.sh`, `exec bash '${script}' "$@"`) });
  await eventually(() => assert.equal(installs(), 3), TIMEOUT_MS * 4);
  await running();
  const [launcher = ""] = fs.globSync(path.join(machine.home, ".memark-server/*/bin/memark"));
  assert.match(await machine.run(launcher, ["--version"]), /^memark /);
});

workbench.test("VS Code's settings link to the library's settings", async () => {
  await workbench.command("Preferences: Open Settings (UI)");
  await workbench.page.locator(".settings-header .suggest-input-container").click();
  await workbench.page.keyboard.insertText("@ext:memark.memark");
  const link = workbench.page.locator(".settings-editor").getByText("Open the library's settings");
  await link.waitFor();
  await workbench.screenshot("settings");
  await link.click();
  await (await workbench.panel()).getByText(machine.library).first().waitFor();
});

workbench.test("turning on search by meaning offers to install its packages into the bundled server", async () => {
  const panel = await workbench.panel();
  await panel.getByRole("button", { name: "Turn on", exact: true }).click();
  await workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Download" }).click();
  await panel.getByText("Download the model?").waitFor({ timeout: TIMEOUT_MS * 8 });
});
