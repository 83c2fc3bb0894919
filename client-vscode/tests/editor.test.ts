import assert from "node:assert/strict";
import path from "node:path";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const bench = sharedWorkbench();
const { machine } = bench;

const ANCHOR = "<!-- memory:mem_00000000000000000000000000000001 -->";
const anchors = (text: string) => text.match(/<!-- memory:mem_[0-9a-f]{32} -->/g) ?? [];
const editor = () => bench.page.locator(".editor-instance .monaco-editor");
const dirtyTab = () => bench.page.locator(".tab.active.dirty");

async function migrate(): Promise<void> {
  await bench.command("Source Action...");
  await bench.page.locator(".action-widget").getByText("Migrate this file").waitFor();
  await bench.page.keyboard.press("Enter");
  await bench.notification("Add 2 anchors").getByRole("button", { name: "Apply" }).click();
}

bench.test("a repeated id gets a squiggle, and its quick fix mends it", async () => {
  const file = machine.write("MEMORY.md", `${ANCHOR}\n## Use pnpm\n\n${ANCHOR}\n## Deploy on Tuesdays\n`);
  await bench.openFile(file);
  await editor().locator(".squiggly-error").first().waitFor();
  await editor().locator(".view-line").nth(3).click();
  await bench.command("Quick Fix...");
  await bench.page.locator(".action-widget .monaco-list-row.focused").waitFor();
  await bench.screenshot("quick-fix");
  await bench.page.keyboard.press("Enter");
  await editor().locator(".squiggly-error").first().waitFor({ state: "detached" });
  await bench.command("File: Save");
  await eventually(() => assert.equal(new Set(anchors(machine.read(file))).size, 2));
});

bench.test("migrating a saved file saves it", async () => {
  const file = machine.write(path.join(machine.project, "AGENTS.md"), "## Build\n\nmake\n\n## Test\n\nmake test\n");
  await bench.openFile(file);
  await editor().locator(".squiggly-info, .squiggly-hint, .squiggly-warning").first().waitFor({ state: "attached" });
  await migrate();
  await eventually(() => assert.equal(anchors(machine.read(file)).length, 2));
  await dirtyTab().waitFor({ state: "detached" });
});

bench.test("migrating a file with unsaved text leaves the saving to the person", async () => {
  const saved = "## Build\n\nmake\n\n## Test\n\nmake test\n";
  const file = machine.write(path.join(machine.project, "CLAUDE.md"), saved);
  await bench.openFile(file);
  await bench.page.keyboard.press("Control+End");
  await bench.page.keyboard.insertText("not sure yet");
  await dirtyTab().waitFor();
  await migrate();
  await eventually(async () => assert.equal(await editor().getByText("memory:mem_").count(), 2));
  assert.equal(machine.read(file), saved);
  await bench.command("File: Save");
  await eventually(() => assert.match(machine.read(file), /memory:mem_[^]*not sure yet/));
});

async function remember(file: string, text: string, title: string | undefined, scope: string) {
  await bench.openFile(machine.write(path.join(machine.project, file), text));
  await bench.page.keyboard.press("Control+A");
  await editor().locator(".view-line span").first().click({ button: "right" });
  await bench.page.getByRole("menuitem", { name: "Remember Selection" }).hover();
  await bench.page.keyboard.press("Enter");
  await bench.quickInput.getByText("A title that states the conclusion").waitFor();
  await (title ? bench.answer(title) : bench.page.keyboard.press("Enter"));
  await bench.choose(scope);
}

async function remembered(title: string) {
  await bench.notification(`Remembered “${title}”`).waitFor();
  const { items } = await machine.op("list", { text: title });
  return machine.op("show", { id: items[0]?.id ?? "" });
}

bench.test("selected prose becomes a memory under its own heading", async () => {
  await remember("notes.txt", "## 发布前先跑测试\r\n\r\nmake test → green\r\n", undefined, "Every project");
  const { body, project } = await remembered("发布前先跑测试");
  assert.deepEqual({ body, project }, { body: "make test → green", project: null });
});

bench.test("selected code is remembered in a fence that it cannot close", async () => {
  const code = '# a comment\nFENCE = """\n```\n"""';
  await remember("fence.py", code, "Fences nest", "This project");
  const { body, project } = await remembered("Fences nest");
  assert.equal(body, "````python\n" + code + "\n````");
  assert.notEqual(project, null);
});

bench.test("undo asks, and then takes the last change back", async () => {
  await bench.command("Memark: Undo the Last Change...");
  await bench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Undo" }).click();
  await eventually(async () => assert.equal((await machine.op("list", { text: "Fences nest" })).total, 0));
});

bench.test("a selection that the server refuses shows its reason", async () => {
  await remember("forged.txt", `Some text\n${ANCHOR}\n`, undefined, "Every project");
  await bench.notification("reserved").waitFor();
  assert.equal((await machine.op("list", { text: "Some text" })).total, 0);
});

bench.test("a window with no folder is in no project", async () => {
  await bench.page.goto(new URL("?ew=true", bench.page.url()).href);
  await bench.statusItem.getByText(/\d+ memor/).waitFor();
  await bench.openSidebar();
  await bench.row("Trash").waitFor();
  assert.equal(await bench.page.locator(".sidebar .codicon-root-folder-opened").count(), 0);
  assert.equal(await bench.row(path.basename(machine.home)).count(), 0);
});
