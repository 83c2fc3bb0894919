/** Triggers and guards in the editor and in the inbox. */

import assert from "node:assert/strict";

import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test } = sharedPanel();

const GUARDED = { when: { commands: ["npm install"], paths: ["*.lock"] }, guard: "deny" };
const FILES = {
  "MEMORY.md": markdown(
    { title: "Plain", body: "Always.", age: 1 },
    { title: "Typed", body: "No any.\n\nApplies to: `*.ts`", age: 2, meta: { source: "import" } },
  ),
  "inbox.md": markdown({ title: "Use pnpm", body: "CI needs it.", meta: { home: {}, ...GUARDED } }),
};

async function triggersOf(title: string) {
  const { when, guard } = await machine.op("show", { id: idOf(title) });
  return { ...when, guard };
}

test("triggers are set, corrected and cleared in the editor", FILES, async (screen) => {
  const field = (label: string) => screen.dialog.getByLabel(label, { exact: true });
  await screen.card("Plain").click();
  await screen.dialog.getByText("Triggers", { exact: true }).click();
  await field("Paths").fill("src/**/*.{ts,tsx}\n\n*.{md");
  await field("Guard").selectOption({ label: "Ask me first" });
  await screen.button("Save", screen.dialog).click();
  await screen.error.getByText("*.{md").waitFor();
  await field("Paths").fill("src/**/*.{ts,tsx}\n\n*.md\n");
  await workbench.screenshot("triggers-editor");
  await screen.answer("Save");
  const none = { paths: [], commands: [], errors: [], guard: null };
  assert.deepEqual(await triggersOf("Plain"), { ...none, paths: ["src/**/*.{ts,tsx}", "*.md"], guard: "ask" });

  await screen.card("Plain").getByText("Guard: ask").click();
  await field("Paths").fill("");
  await screen.answer("Save");
  assert.deepEqual(await triggersOf("Plain"), none);
});

test("the inbox shows the triggers and the guard that accepting turns on", FILES, async (screen) => {
  await screen.go("Inbox");
  await screen.reviewing("Use pnpm");
  assert.match(await screen.frame.locator(".trigger-list").innerText(), /\*\.lock[^]*npm install[^]*are refused/);
  await workbench.screenshot("triggers-review");
});

test("an earlier import is offered its paths as triggers", FILES, async (screen) => {
  await screen.card("Typed").click();
  await screen.button("Use these paths as triggers").click();
  await eventually(async () => assert.equal(await screen.dialog.getByLabel("Paths").inputValue(), "*.ts"));
  assert.deepEqual((await triggersOf("Typed")).paths, ["*.ts"]);
  await screen.answer("Cancel");
});

const LIVE_GUARD = { "MEMORY.md": markdown({ title: "Use pnpm", body: "CI needs it.", meta: GUARDED }) };

test("the preview says what a command would meet, and why", LIVE_GUARD, async (screen) => {
  await screen.go("Capacity");
  await screen.button("Command").click();
  const field = screen.frame.getByLabel("The agent runs this command");
  await field.fill("echo 'npm install'");
  await screen.text("Does not match").waitFor();
  await field.fill("cd web && npm install");
  await screen.text("A guard would refuse this call.").waitFor();
  await screen.text("The command trigger `npm install` matches.").waitFor();
  await workbench.screenshot("triggers-preview");
});
