/** The inbox accepts only text that the user has been shown. */

import assert from "node:assert/strict";
import path from "node:path";

import { callTool } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { sharedPanel, shows } from "../support/panel.ts";
import { idOf, pending } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const TREES = pending("Oak", "Elm", "Ash");

test("A and R act on the memory on screen, also while another row is ticked", TREES, async (screen) => {
  const { keyboard } = workbench.page;
  await screen.go("Inbox");
  await screen.select("Oak");
  await keyboard.press("j");
  await screen.reviewing("Elm");
  await keyboard.press("a");
  await shows(screen, "Oak", "Ash");
  assert.deepEqual(await stored(), ["Elm"]);

  await screen.reviewing("Ash");
  await keyboard.press("r");
  await screen.text("Move “Ash” to the trash?").waitFor();
  await screen.answer("Move to the trash");
  await shows(screen, "Oak");
});

test("the keys work on a proposal that arrives after the inbox was emptied", pending("Oak"), async (screen) => {
  await screen.go("Inbox");
  await screen.reviewing("Oak");
  await screen.button("Accept").click();
  await screen.text("Nothing to review").waitFor();
  await callTool(machine, "memory_write", { title: "Elm", body: "It grows fast." });
  await screen.reviewing("Elm");
  await workbench.page.keyboard.press("a");
  await eventually(async () => assert.deepEqual(await stored(), ["Elm", "Oak"]));
});

for (const key of ["a", "Enter", "Space"]) {
  test(`holding ${key} on the Accept button accepts one memory`, TREES, async (screen) => {
    await screen.go("Inbox");
    await screen.reviewing("Oak");
    await screen.button("Accept").focus();
    await workbench.hold(key);
    // A button acts on Space only when the key is released.
    if (key !== "Space") {
      await screen.reviewing("Elm");
      await workbench.hold(key);
    }
    await workbench.page.keyboard.up(key);
    await screen.reviewing("Elm");
    assert.deepEqual(await stored(), ["Oak"]);
  });
}

test("the second click of a double click does not accept the next memory", TREES, async (screen) => {
  await screen.go("Inbox");
  await screen.reviewing("Oak");
  await screen.button("Accept").click();
  await screen.reviewing("Elm");
  await workbench.page.mouse.down({ clickCount: 2 });
  await workbench.page.mouse.up({ clickCount: 2 });
  assert.deepEqual(await stored(), ["Oak"]);
});

test("accepting ticked rows names them, and fails if one changes before the answer", TREES, async (screen) => {
  await screen.go("Inbox");
  await screen.select("Oak", "Ash");
  await screen.button("Accept", screen.frame.getByRole("region", { name: "Selected memories" })).click();
  await screen.text("Accept 2 memories?").waitFor();
  const named = await screen.dialog.getByRole("listitem").allTextContents();
  await machine.op("edit", { id: idOf("Ash"), body: "Nobody has read this." });
  await screen.answer("Accept");
  await screen.notice.waitFor();
  assert.deepEqual(await stored(), []);
  assert.deepEqual(named, ["Oak", "Ash"]);
});

test("the keys work after returning from another tab", TREES, async (screen, library) => {
  const { keyboard } = workbench.page;
  const leaveAndReturn = async () => {
    await workbench.page.locator(".tab", { hasText: "notes.txt" }).click();
    await workbench.page.locator('.monaco-editor.focused[data-uri$="notes.txt"]').waitFor();
    await workbench.page.locator(".tab", { hasText: "Memories" }).click();
    await screen.frame.waitForFunction(() => document.hasFocus());
  };
  await workbench.openFile(machine.write(path.join(library, "notes.txt"), "Another tab"));
  await workbench.openPanel();
  await screen.go("Inbox");
  await screen.reviewing("Oak");
  await leaveAndReturn();
  await keyboard.press("ArrowDown");
  await screen.reviewing("Elm");
  await keyboard.press("a");
  await shows(screen, "Oak", "Ash");

  await keyboard.press("n");
  await screen.dialog.getByLabel("Text").fill("Half");
  await leaveAndReturn();
  await keyboard.type(" done");
  await eventually(async () => assert.equal(await screen.dialog.getByLabel("Text").inputValue(), "Half done"));
  await screen.closeDialogs();
});

test("the inbox's keys work wherever the focus is, except in a text field", TREES, async (screen) => {
  const { keyboard } = workbench.page;
  await screen.go("Inbox");
  await screen.reviewing("Oak");
  await screen.frame.getByRole("heading", { name: "Inbox" }).click();
  await keyboard.press("j");
  await screen.reviewing("Elm");
  await screen.search.pressSequentially("ash");
  await shows(screen, "Ash");
  assert.deepEqual(await stored(), []);
});
