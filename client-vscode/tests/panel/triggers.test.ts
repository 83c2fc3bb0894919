/** Triggers and guards in the editor and in the inbox. */

import assert from "node:assert/strict";

import { eventually } from "../support/eventually.ts";
import { sharedPanel, shows } from "../support/panel.ts";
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

const NOTES = {
  "MEMORY.md": markdown(
    { title: "Generated code", body: "Run make gen.", meta: { when: { paths: ["gen/**"] }, guard: "ask" } },
    { title: "Port 3000 is taken", body: "Run make stop.", meta: { when: { errors: ["EADDRINUSE"] } } },
  ),
};

test("the preview shows what a file, an error and a prompt would bring", NOTES, async (screen) => {
  const preview = screen.frame.locator(".preview");
  const verdict = (title: string, outcome: string) =>
    preview.getByRole("listitem").filter({ hasText: title }).getByText(outcome, { exact: true }).waitFor();
  const sent = (text: string) => preview.locator("pre").getByText(text).waitFor();
  await screen.go("Capacity");
  await screen.frame.getByLabel("The agent changes this file").fill("gen/api.ts");
  await screen.text("A guard would ask you about this call.").waitFor();
  await verdict("Generated code", "Asks you first");
  await sent("Run make gen.");

  await screen.button("Error").click();
  await screen.frame.getByLabel("A command fails with this output").fill("listen EADDRINUSE :::3000");
  await verdict("Port 3000 is taken", "Is sent");
  await sent("Run make stop.");

  await screen.button("Prompt").click();
  await screen.frame.getByLabel("You send this prompt").fill("Why did gen/api.ts change?");
  await verdict("Generated code", "Is sent");
  await sent("Run make gen.");
  assert.doesNotMatch(await preview.innerText(), /Run make stop|A guard would/);
  await preview.scrollIntoViewIfNeeded();
  await workbench.screenshot("prompt-preview");

  await preview.getByRole("button", { name: "Generated code" }).click();
  await shows(screen, "Generated code");
});
