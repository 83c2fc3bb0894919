import assert from "node:assert/strict";
import path from "node:path";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const workbench = sharedWorkbench();
const { machine } = workbench;

const ANCHOR = "<!-- memory:mem_00000000000000000000000000000001 -->";
const anchors = (text: string) => text.match(/<!-- memory:mem_[0-9a-f]{32} -->/g) ?? [];
const editor = () => workbench.page.locator(".editor-instance .monaco-editor");

/** VS Code drops a request for code actions if diagnostics arrive meanwhile, so this asks again. */
async function showActions(command: string, action: RegExp): Promise<void> {
  const row = workbench.page.locator(".action-widget .monaco-list-row.focused").filter({ hasText: action });
  await eventually(async () => {
    if (!(await row.isVisible())) await workbench.command(command);
    await row.waitFor({ timeout: 15_000 });
  });
}

async function migrate(): Promise<void> {
  await showActions("Source Action...", /migrate/i);
  await workbench.page.keyboard.press("Enter");
  await workbench.confirmMigration(2);
}

workbench.test("a repeated id gets a squiggle, and its quick fix repairs it", async () => {
  const file = machine.write("MEMORY.md", `${ANCHOR}\n## Use pnpm\n\n${ANCHOR}\n## Deploy on Tuesdays\n`);
  await workbench.openFile(file);
  await editor().locator(".squiggly-error").first().waitFor();
  await editor().locator(".view-line").nth(3).click();
  await showActions("Quick Fix...", /\bid\b/);
  await workbench.screenshot("quick-fix");
  await workbench.page.keyboard.press("Enter");
  await editor().locator(".squiggly-error").first().waitFor({ state: "detached" });
  await workbench.command("File: Save");
  await eventually(() => assert.equal(new Set(anchors(machine.read(file))).size, 2));
});

workbench.test("migrating a saved file saves it", async () => {
  const file = machine.write(path.join(machine.project, "AGENTS.md"), "## Build\n\nmake\n\n## Test\n\nmake test\n");
  await workbench.openFile(file);
  await editor().locator(".squiggly-info, .squiggly-hint, .squiggly-warning").first().waitFor({ state: "attached" });
  await migrate();
  await eventually(() => assert.equal(anchors(machine.read(file)).length, 2));
  await workbench.unsavedTab.waitFor({ state: "detached" });
});

workbench.test("migrating a file with unsaved text leaves the saving to the user", async () => {
  const saved = "## Build\n\nmake\n\n## Test\n\nmake test\n";
  const file = machine.write(path.join(machine.project, "CLAUDE.md"), saved);
  await workbench.openFile(file);
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.insertText("not sure yet");
  await workbench.unsavedTab.waitFor();
  await migrate();
  await eventually(async () => assert.equal(await editor().getByText("memory:mem_").count(), 2));
  assert.equal(machine.read(file), saved);
  await workbench.command("File: Save");
  await eventually(() => assert.match(machine.read(file), /memory:mem_[^]*not sure yet/));
});

workbench.test("Migrate This File works on any Markdown file that it is offered for", async () => {
  const file = machine.write(path.join(machine.project, "README.md"), "## Install\n\nmake\n\n## Run\n\nmake run\n");
  await workbench.openFile(file);
  await workbench.command("Memark: Migrate This File...");
  await workbench.confirmMigration(2);
  await eventually(() => assert.equal(anchors(machine.read(file)).length, 2));
});

async function remember(file: string, text: string, title: string | undefined, scope: string) {
  await workbench.openFile(machine.write(path.join(machine.project, file), text));
  await workbench.page.keyboard.press("Control+A");
  await editor().locator(".view-line span").first().click({ button: "right" });
  await workbench.page.getByRole("menuitem", { name: "Remember Selection" }).hover();
  await workbench.page.keyboard.press("Enter");
  await workbench.quickInput.getByText("Enter a title that sums up the memory").waitFor();
  await (title ? workbench.answer(title) : workbench.page.keyboard.press("Enter"));
  await workbench.choose(scope);
}

async function remembered(title: string) {
  await workbench.notification(`Remembered “${title}”`).waitFor();
  const { items } = await machine.op("list", { text: title });
  return machine.op("show", { id: items[0]?.id ?? "" });
}

workbench.test("selected prose becomes a memory under its own heading", async () => {
  await remember("notes.txt", "## 发布前先跑测试\r\n\r\nmake test → green\r\n", undefined, "All projects");
  const { body, project } = await remembered("发布前先跑测试");
  assert.deepEqual({ body, project }, { body: "make test → green", project: null });
});

workbench.test("selected code is remembered in a fence that it cannot close", async () => {
  const code = '# a comment\nFENCE = """\n```\n"""';
  await remember("fence.py", code, "Fences nest", "This project");
  const { body, project } = await remembered("Fences nest");
  assert.equal(body, "````python\n" + code + "\n````");
  assert.notEqual(project, null);
});

workbench.test("undo asks, and then reverts the last change", async () => {
  await workbench.command("Memark: Undo the Last Change...");
  await workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Undo" }).click();
  await eventually(async () => assert.equal((await machine.op("list", { text: "Fences nest" })).total, 0));
});

workbench.test("a selection that the server rejects shows the server's error", async () => {
  await remember("forged.txt", `Some text\n${ANCHOR}\n`, undefined, "All projects");
  await workbench.notification(await machine.errorOf("add", { title: "Some text", body: ANCHOR })).waitFor();
  assert.equal((await machine.op("list", { text: "Some text" })).total, 0);
});

workbench.test("setup shows its plan, and then connects an agent and imports to the inbox", async () => {
  machine.write(path.join(machine.home, ".claude", "CLAUDE.md"), "## Be brief\n\nAnswer in a few lines.\n");
  await workbench.command("Memark: Set Up Agents and Import...");
  const dialog = workbench.page.locator(".monaco-dialog-box");
  await dialog.getByText(/Bring 1 memory from .*CLAUDE\.md/).waitFor();
  await dialog.getByRole("button", { name: "Set Up" }).click();
  await (await workbench.panel()).getByText("Be brief").first().waitFor();
  assert.equal((await machine.op("list", { shelf: "inbox", text: "Be brief" })).total, 1);
  assert.ok((await machine.op("hosts.list", {})).hosts.find(({ id }) => id === "claude-code")?.connected);
});

workbench.test("a window with no folder is in no project", async () => {
  await workbench.page.goto(new URL("?ew=true", workbench.page.url()).href);
  await workbench.statusItem.getByText(/\d+ memor/).waitFor();
  await workbench.openSidebar();
  await workbench.row("Trash").waitFor();
  assert.equal(await workbench.page.locator(".sidebar .codicon-root-folder-opened").count(), 0);
  assert.equal(await workbench.row(path.basename(machine.home)).count(), 0);
});
