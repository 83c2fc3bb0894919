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
