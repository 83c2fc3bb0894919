/** Sharing shows the file before it writes it, and can be reversed. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { markdown, pending } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

function holdsFiles(count: number): Promise<void> {
  const folder = path.join(machine.project, ".memark");
  return eventually(() => assert.equal(fs.existsSync(folder) ? fs.readdirSync(folder).length : 0, count));
}

test(
  "a memory is shared from its menu, and taken back",
  { "MEMORY.md": markdown({ title: "Oak" }) },
  async (screen) => {
    await machine.run("git", ["init", "--quiet"]);
    await screen.rightClick(screen.card("Oak"), "Share with the team…");
    await screen.dialog.getByText("## Oak").waitFor();
    await holdsFiles(0);
    await screen.answer("Share");
    await holdsFiles(1);

    await screen.rightClick(screen.card("Oak"), "Share with the team…");
    await screen.answer("Take back");
    await holdsFiles(0);
    assert.deepEqual(await stored(), ["Oak"]);
  },
);

test("T accepts and shares the memory under review, and one undo reverses both", pending("Elm"), async (screen) => {
  await machine.run("git", ["init", "--quiet"]);
  await screen.go("Inbox");
  await screen.reviewing("Elm");
  await workbench.page.keyboard.press("t");
  await screen.answer("Accept and share");
  await holdsFiles(1);
  assert.deepEqual(await stored(), ["Elm"]);

  await screen.button("Undo", screen.notice).click();
  await holdsFiles(0);
  await eventually(async () => assert.deepEqual(await stored({ shelf: "inbox" }), ["Elm"]));
});
