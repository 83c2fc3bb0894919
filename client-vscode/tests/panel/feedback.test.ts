/** The panel's questions and notices say what will happen and what did happen. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { sharedPanel, shows } from "../support/panel.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const SHELVES = {
  "trash.md": markdown(
    { title: "Oak", meta: { home: {} } },
    { title: "Never accepted", meta: { home: {}, shelvedFrom: "inbox" } },
  ),
  "archive.md": markdown({ title: "Elm", meta: { home: {} } }),
  "inbox.md": markdown({ title: "Ash", meta: { home: {} } }),
};

test("dragging from the trash or the archive to a folder restores the memory there", SHELVES, async (screen) => {
  await machine.op("folders.create", { name: "Trees" });
  await screen.go("Trash");
  await screen.card("Oak").dragTo(screen.place("Trees"));
  await screen.notice.getByText("Restored 1 memory to Trees.").waitFor();
  await screen.go("Archive");
  await screen.rightClick(screen.card("Elm"), "Restore to", "Trees");
  await screen.text("The archive is empty").waitFor();
  assert.deepEqual(await stored({ folder: "Trees" }), ["Elm", "Oak"]);
});

test("dragging to a folder never skips the review, and the notice says so", SHELVES, async (screen) => {
  await machine.op("folders.create", { name: "Trees" });
  for (const [place, title] of [
    ["Inbox", "Ash"],
    ["Trash", "Never accepted"],
  ] as const) {
    await screen.go(place);
    await screen.card(title).dragTo(screen.place("Trees"));
    await screen.notice.getByText("1 memory is in the inbox, and goes to Trees when you accept it.").waitFor();
    await screen.button("Dismiss").click();
  }
  assert.deepEqual(await stored(), []);
  assert.deepEqual(await stored({ shelf: "inbox", folder: "Trees" }), ["Ash", "Never accepted"]);
});

const TAGGED = {
  "MEMORY.md": markdown(
    { title: "Use Postgres", age: 1, meta: { tags: ["db"] } },
    { title: "Index foreign keys", age: 2, meta: { tags: ["sql"] } },
    { title: "Ticket 7", age: 3, meta: { tags: ["#old"] } },
  ),
};

test("renaming a tag onto another asks first, and a leading # is not part of the name", TAGGED, async (screen) => {
  await screen.go("sql");
  await screen.rightClick(screen.place("sql"), "Rename…");
  await screen.dialog.getByLabel("Name").fill("#db");
  await screen.button("Rename", screen.dialog).click();
  await screen.text("Merge the tag sql into db?").waitFor();
  await screen.answer("Cancel");
  assert.deepEqual(await stored({ tags: ["sql"] }), ["Index foreign keys"]);

  await screen.button("Rename", screen.dialog).click();
  await screen.text("Merge the tag sql into db?").waitFor();
  await screen.answer("Merge");
  await screen.frame.getByRole("heading", { name: "#db", exact: true }).waitFor();
  await shows(screen, "Use Postgres", "Index foreign keys");
  await screen.go("#old");
  await screen.card("Ticket 7").getByText("#old", { exact: true }).waitFor();
});

test(
  "a conflict copy is pointed out, and resolving it puts its version in the inbox",
  TAGGED,
  async (screen, library) => {
    const copy = path.join(library, "MEMORY (conflicted copy 2026-12-25).md");
    machine.write(copy, markdown({ title: "Use Postgres", body: "Version 17.", age: 1 }));
    await screen.go("All memories");
    await screen.card("Use Postgres").getByText("Conflict copy").waitFor();
    await screen.button("Resolve…").click();
    await screen.dialog.getByRole("listitem").getByText("Use Postgres").waitFor();
    await screen.answer("Resolve");
    await screen.notice.getByText("Resolved the conflict.").waitFor();
    assert.deepEqual(await stored({ shelf: "inbox" }), ["Use Postgres"]);
    assert.equal(fs.existsSync(copy), false);
  },
);

test("questions about undoing, purging and recovering name the memories", TAGGED, async (screen, library) => {
  const ids = [idOf("Ticket 7")];
  const named = () => screen.dialog.getByRole("listitem").getByText("Ticket 7").waitFor();
  await machine.op("trash", { ids, apply: true });
  await screen.go("Trash");
  await shows(screen, "Ticket 7");
  await workbench.page.keyboard.press("Control+z");
  await named();
  await screen.answer("Cancel");
  await workbench.command("Memark: Undo the Last Change...");
  await workbench.page.locator(".monaco-dialog-box").getByText("Ticket 7").waitFor();
  await workbench.page.locator(".monaco-dialog-box").getByRole("button", { name: "Cancel" }).click();

  await screen.button("Empty the trash…").click();
  await named();
  await screen.answer("Delete permanently");
  await screen.go("Settings");
  const backups = screen.frame.getByRole("listitem").filter({ hasText: "Before a permanent deletion" });
  await screen.button("Recover", backups).click();
  await screen.frame.getByRole("menuitem").first().click();
  await named();
  await screen.answer("Cancel");

  fs.rmSync(path.join(library, "MEMORY.md"));
  await screen.frame.locator(".reminders").getByText("Use Postgres").waitFor();
});
