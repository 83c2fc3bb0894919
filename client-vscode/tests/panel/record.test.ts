/** A memory's history, a session's timeline, and the health page. */

import assert from "node:assert/strict";
import path from "node:path";

import { callTool, prompt, runCommand } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { machine, test, stored } = sharedPanel();

const TRIGGERED = {
  "MEMORY.md": markdown(
    { title: "Oak", body: "Always sent." },
    { title: "Elm", meta: { when: { commands: ["git push --force"] }, guard: "deny" } },
    { title: "Fir", meta: { when: { commands: ["make fir"] } } },
    { title: "Ash", meta: { when: { commands: ["make ash"] } } },
    { title: "Yew", meta: { when: { commands: ["make yew"] }, guard: "deny" } },
    { title: "Box", meta: { when: { commands: ["make box"] } } },
  ),
};

test(
  "a hand edit is a version, and the one before it can be restored",
  { "MEMORY.md": markdown({ title: "Oak", body: "It is short." }) },
  async (screen, library) => {
    await screen.rightClick(screen.card("Oak"), "History…");
    await screen.text("Version 1").waitFor();
    const file = path.join(library, "MEMORY.md");
    machine.write(file, machine.read(file).replace("short", "tall"));
    await screen.text("Edited in the file").waitFor();
    await screen.button("Restore…").click();
    await screen.answer("Restore");
    await screen.text("Version 3").waitFor();
    assert.equal((await machine.op("show", { id: idOf("Oak") })).body, "It is short.");
  },
);

test("the timeline follows a session, and the health page archives what it never used", TRIGGERED, async (screen) => {
  await machine.op("sessions.default", { mode: "all" });
  await screen.go("Timeline");
  await screen.text("No sessions yet").waitFor();
  await prompt(machine, "one", "Hello");
  await runCommand(machine, "one", "git push --force");
  await screen.text("A command matched git push --force").waitFor();
  assert.deepEqual(await screen.frame.locator(".timeline h3").allTextContents(), ["A call was refused", "Snapshot"]);

  await callTool(machine, "memory_read", { id: idOf("Box") });
  await screen.go("Health");
  await screen.text("3 memories were not sent, read or enforced").waitFor();
  await screen.frame.getByLabel("Select all but guards").check();
  await screen.button("Move to the archive").click();
  await screen.answer("Move to the archive");
  await eventually(async () => assert.deepEqual(await stored({ shelf: "archive" }), ["Ash", "Fir"]));
  await screen.text("1 memory was not sent, read or enforced").waitFor();
});
