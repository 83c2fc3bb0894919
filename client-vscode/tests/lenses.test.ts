/** Code lenses and migrations in a library file that is open in an editor. */

import assert from "node:assert/strict";

import { eventually } from "./support/eventually.ts";
import { idOf, markdown } from "./support/showcase.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const workbench = sharedWorkbench();
const { machine } = workbench;

/** The first memory's lens with this title. */
const lens = (title: RegExp) => workbench.page.locator(".codelens-decoration a").filter({ hasText: title }).first();
const isPinned = async () => (await machine.op("show", { id: idOf("Apple") })).pinned;

workbench.test("a lens leaves the disk alone while the file has unsaved text, so that saving works", async () => {
  const saved = markdown({ title: "Apple", body: "Keeps all winter." }, { title: "Banana", body: "Green at first." });
  const file = machine.write("MEMORY.md", saved);
  await workbench.openFile(file);
  await workbench.page.keyboard.press("Control+End");
  await workbench.page.keyboard.insertText("Then yellow.");
  await workbench.unsavedTab.waitFor();
  await lens(/^Pin/).click();
  await workbench.notification(/save/i).waitFor();
  assert.equal(machine.read(file), saved);

  await workbench.command("File: Save");
  await workbench.unsavedTab.waitFor({ state: "detached" });
  await lens(/^Pin/).click();
  await eventually(async () => assert.ok(await isPinned()));
  await lens(/^Unpin/).waitFor();
  assert.match(machine.read(file), /Then yellow/);
});

workbench.test("the Move lens offers its destinations in a quick pick", async () => {
  for (const name of ["Red", "Green", "Yellow", "$(bug) Blue"]) await machine.op("folders.create", { name });
  await lens(/^Move/).click();
  await workbench.quickInput.getByPlaceholder(/Apple/).waitFor();
  await workbench.screenshot("move-lens");
  await workbench.choose(/bug.*Blue/);
  await eventually(async () => assert.equal((await machine.op("show", { id: idOf("Apple") })).folder, "$(bug) Blue"));
});

workbench.test("undoing a migration in the editor removes no memory and leaves the trash empty", async () => {
  const plain = "## Build\n\nmake\n\n## Test\n\nmake test\n";
  const file = machine.write("folders/Notes.md", plain);
  const anchored = async () => (await machine.op("list", { folder: "Notes" })).items.map((card) => card.anchored);
  await workbench.openFile(file);
  await workbench.command("Notifications: Clear All Notifications");
  await workbench.command("Memark: Migrate This File...");
  await workbench.confirmMigration(2);
  await eventually(async () => assert.deepEqual(await anchored(), [true, true]));

  await workbench.page.locator('.monaco-editor[data-uri$="Notes.md"] .view-line').last().click();
  await workbench.page.keyboard.press("Control+Z");
  await workbench.unsavedTab.waitFor();
  await workbench.command("File: Save");
  await eventually(() => assert.equal(machine.read(file), plain));
  // A write rescues any memory that has vanished, so after this one nothing more can reach the trash.
  await machine.op("add", { title: "A later write" });
  assert.deepEqual(await anchored(), [false, false]);
  assert.equal((await machine.op("list", { shelf: "trash" })).total, 0);
  assert.deepEqual((await machine.op("errors.list", {})).items, []);
});
