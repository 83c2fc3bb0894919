import assert from "node:assert/strict";

import { callTool } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const DAYS = { "MEMORY.md": markdown({ title: "Shipping days", body: "Releases are on Tuesday.", age: 3 }) };

test("a digit replaces a near memory, and Undo brings it back", DAYS, async (screen) => {
  const title = "Releases go out on Monday";
  await callTool(machine, "memory_write", { title, body: "", reason: "You corrected the day." });
  await screen.go("Inbox");
  await screen.reviewing(title);
  await screen.text("Why it was proposed: You corrected the day.").waitFor();
  await screen.text("Releases are on Tuesday.").waitFor();
  await workbench.page.keyboard.press("1");
  await screen.text("Nothing to review").waitFor();
  assert.deepEqual(await stored({ shelf: "archive" }), ["Shipping days"]);
  await screen.button("Undo").click();
  await screen.reviewing(title);
  assert.deepEqual(await stored(), ["Shipping days"]);
});

const from = (title: string, origin: string) => ({ title, meta: { home: {}, origin, originDigest: "0" } });
const IMPORTS = { "inbox.md": markdown(from("Ash", "/b.md"), from("Elm", "/a.md"), from("Oak", "/a.md")) };

test("all that came from one file is accepted together", IMPORTS, async (screen) => {
  await screen.go("Inbox");
  await screen.reviewing("Oak");
  await workbench.page.keyboard.press("w");
  await screen.choose("Accept all from this file…");
  await screen.answer("Accept");
  await screen.reviewing("Ash");
  assert.deepEqual(await stored(), ["Elm", "Oak"]);
});

test("the editor sets an expiry, and an expired memory has a badge", DAYS, async (screen) => {
  await screen.card("Shipping days").click();
  await screen.dialog.getByLabel("Expires").fill("2020-01-31");
  await screen.answer("Save");
  await eventually(async () => {
    assert.equal((await machine.op("show", { id: idOf("Shipping days") })).expires, "2020-01-31");
  });
  await screen.card("Shipping days").getByText("Expired").waitFor();
});
