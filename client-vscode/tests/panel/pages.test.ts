import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import fs from "node:fs";
import path from "node:path";

import { callTool, prompt } from "../support/agent.ts";
import { eventually } from "../support/eventually.ts";
import { Machine } from "../support/machine.ts";
import { sharedPanel, shows } from "../support/panel.ts";
import { Screen } from "../support/screen.ts";
import { idOf, markdown, pending } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const ONE = { "MEMORY.md": markdown({ title: "Deploy day", body: "It is Tuesday.", age: 3 }) };

/** This retries, because the editor's file dialog overwrites its input and ignores Enter while it lists a folder. */
async function fileDialog(file: string): Promise<void> {
  const box = workbench.quickInput.locator(".quick-input-box input");
  const timeout = 2000;
  await workbench.quickInput.locator(".monaco-list-row").getByText("..", { exact: true }).waitFor();
  await eventually(async () => {
    if (await box.isHidden()) return;
    if ((await box.inputValue()) !== file) await box.fill(file, { timeout });
    await box.press("Enter", { timeout });
    await box.waitFor({ state: "hidden", timeout });
  });
}

workbench.test("the first opening brings samples, and the sync reminder waits in the inbox", async () => {
  const screen = new Screen(await workbench.openPanel());
  const [sample = ""] = await eventually(async () => {
    const titles = await stored();
    return titles.length ? titles : assert.fail("There are no samples");
  });
  await screen.card(sample).waitFor();
  await screen.go("Inbox");
  const [reminder = ""] = await stored({ shelf: "inbox" });
  assert.match(reminder, /sync/i);
  await screen.reviewing(reminder);
  await screen.button("Reject").click();
  await screen.answer("Move to the trash");
  await screen.text("Nothing to review").waitFor();
  await screen.button("Sync", screen.frame.getByRole("banner")).click();
  await screen.text("Sync is off").waitFor();
});

test("what an agent writes appears by itself, and is accepted with one key", ONE, async (screen) => {
  const body = 'Floats lose money.\n\n[note]: https://example.com/ "A preview would leave this out."';
  await screen.go("Inbox");
  await screen.text("Nothing to review").waitFor();
  await callTool(machine, "memory_write", { title: "Prices are in cents", body });
  await screen.reviewing("Prices are in cents");
  assert.equal(await screen.frame.locator(".source").textContent(), body);

  // A memory that arrives just before the key press must not be accepted instead.
  await callTool(machine, "memory_revise", { id: idOf("Deploy day"), body: "It is Thursday." });
  await screen.card("Deploy day").waitFor();
  await workbench.page.keyboard.press("a");
  await screen.frame.locator("del").getByText("It is Tuesday.").waitFor();
  await screen.frame.locator("ins").getByText("It is Thursday.").waitFor();
  assert.deepEqual(await screen.frame.locator(".diff b").allTextContents(), ["Tuesday", "Thursday"]);
  assert.deepEqual(await stored(), ["Deploy day", "Prices are in cents"]);
  await workbench.page.keyboard.press("a");
  await screen.text("Nothing to review").waitFor();
  assert.equal((await machine.op("show", { id: idOf("Deploy day") })).body, "It is Thursday.");
});

test(
  "two proposals of one session get a folder, which the sidebar opens in the inbox",
  pending("Oak"),
  async (screen) => {
    await callTool(machine, "memory_write", { title: "Prices are in cents", body: "" }, { title: "Use UTC", body: "" });
    await workbench.openSidebar();
    await workbench.page.locator(".sidebar").getByText("2 to review").click();
    await screen.frame.getByRole("heading", { level: 1, name: /session/i }).waitFor();
    await eventually(async () => assert.deepEqual((await screen.titles()).sort(), ["Prices are in cents", "Use UTC"]));
  },
);

test(
  "a full inbox is pointed out, rejected by key, and accepted into a folder at once",
  pending("Oak", "Elm", "Ash"),
  async (screen) => {
    await machine.op("folders.create", { name: "Trees" });
    await screen.text("3 memories are waiting").waitFor();
    await screen.button("Review").click();
    await screen.reviewing("Oak");
    await workbench.page.keyboard.press("j");
    await screen.reviewing("Elm");
    await workbench.page.keyboard.press("r");
    await screen.answer("Move to the trash");
    await shows(screen, "Oak", "Ash");

    await screen.button("Bulk actions").click();
    await screen.choose("Accept all…");
    await screen.text("Accept 2 memories?").waitFor();
    await screen.answer("Cancel");
    assert.deepEqual(await stored(), []);
    await screen.button("Bulk actions").click();
    await screen.choose("Accept all into", "Trees");
    await screen.answer("Accept");
    await screen.text("Nothing to review").waitFor();
    assert.deepEqual(await stored({ folder: "Trees" }), ["Ash", "Oak"]);
  },
);

const TWO_DAYS = {
  "MEMORY.md": markdown(
    { title: "Releases go out on Tuesdays", age: 9 },
    { title: "Releases go out on Thursdays", age: 1 },
  ),
};

test("a superseded memory has a badge, and one click selects all superseded memories", TWO_DAYS, async (screen) => {
  const badge = screen.card("Releases go out on Tuesdays").getByText("Superseded");
  assert.match((await badge.getAttribute("title")) ?? "", /Releases go out on Thursdays/);
  await screen.button("1 topic · 1 superseded").click();
  await screen.text("1 selected").waitFor();
  assert.equal(await screen.card("Releases go out on Tuesdays").getAttribute("aria-selected"), "true");
});

test("a memory is added to the session, which can be paused", ONE, async (screen) => {
  await prompt(machine, "first", "Plan the release");
  await screen.text("Last sent:").waitFor(); // a menu shows what the panel knew when it opened
  await screen.card("Deploy day").click({ button: "right" });
  await screen.frame.getByRole("menuitem", { name: "Plan the release" }).click();
  await screen.text("loads 1 memory, starting with its next prompt").waitFor();
  assert.match(await prompt(machine, "first", "go on"), /It is Tuesday/);
  await screen.text(/Last sent: a snapshot of [\d,]+ characters/).waitFor();
  await machine.op("edit", { id: idOf("Deploy day"), body: "It is Friday." });
  assert.match(await prompt(machine, "first", "go on"), /It is Friday/);
  await screen.text(/Last sent: an update of \d+ characters, \d+% saved/).waitFor();

  await screen.button("Pause").click();
  await screen.choose("Pause this session only");
  await screen.text("Memory paused for this session").waitFor();
  await workbench.screenshot("paused");
  await screen.button("New sessions: Ask each time").click();
  await screen.choose("Load all");
  await screen.button("New sessions: Load all").waitFor();
  assert.match(await prompt(machine, "second", "hello"), /It is Friday/);
});

test("the sliders change the budget at once, and go back to their defaults", ONE, async (screen) => {
  const slider = (name: string) => screen.frame.getByRole("group", { name });
  await screen.go("Capacity");
  await screen.text("of 9,600 characters").waitFor();
  for (const [name, value, budget] of [
    ["Budget", "0.5", "6,000"],
    ["Hard limit", "20000", "10,000"],
  ] as const) {
    await slider(name).getByRole("slider").fill(value);
    await screen.button("Apply", slider(name)).click();
    await screen.text(`of ${budget} characters`).waitFor();
  }
  const { values } = await machine.op("config.get", {});
  assert.deepEqual([values.injectRatio, values.maxChars], [0.5, 20_000]);
  await screen.button("Reset to 80%").click();
  await screen.text("of 16,000 characters").waitFor();
  await screen.button("Show in its folder").click();
  await screen.text("1 selected").waitFor();
});

test("an import is previewed, and an export holds every memory", ONE, async (screen) => {
  const source = machine.write(
    path.join(machine.home, "notes.md"),
    "## Deploy day\n\nIt is Tuesday.\n\n## Lint\n\nUse Biome.\n",
  );
  await screen.button("Import").click();
  await screen.button("Choose a file…").click();
  await fileDialog(source);
  await screen.text("1 to add, 0 to revise, 1 to skip").waitFor();
  assert.deepEqual(await stored({ shelf: "inbox" }), []);
  await screen.answer("Import");
  await screen.reviewing("Lint");

  await screen.button("Export").click();
  await screen.dialog.getByLabel("Format").selectOption("markdown");
  await screen.button("Save as…").click();
  await fileDialog(path.join(machine.home, "memories.md"));
  await screen.text("Exported 2 memories").waitFor();
  assert.match(machine.read(path.join(machine.home, "memories.md")), /(?=[^]*## Deploy day)(?=[^]*## Lint)/);
});

test("sync is set up with a local repository, and says when it fails", ONE, async (screen) => {
  const remote = path.join(machine.folder, "remote.git");
  await machine.run("git", ["init", "--quiet", "--bare", remote]);
  await screen.go("Sync");
  await screen.frame.getByLabel("Sync through").selectOption("git");
  await screen.frame.getByLabel("Address").fill(remote);
  await screen.button("Apply").click();
  await screen.dialog.getByText("Global · 1 memory").waitFor();
  await screen.answer("Turn on and sync");
  await screen.frame.getByRole("heading", { name: "Synced", exact: true }).waitFor();
  assert.match(await machine.run("git", ["-C", remote, "grep", "Tuesday", "main"]), /It is Tuesday/);

  fs.renameSync(remote, `${remote}.away`);
  await screen.button("Sync now").click();
  await screen.frame.getByRole("heading", { name: "The last sync failed" }).waitFor();
  await workbench.screenshot("sync-failed");
  await screen.go("Settings");
  await screen.frame.getByRole("region", { name: "Recent errors" }).getByRole("listitem").first().waitFor();
  await workbench.screenshot("recent-errors");
});

test("a second machine joins through WebDAV, and the version that lost a conflict is restored", ONE, async (screen) => {
  const laptop = new Machine();
  const login = { user: "me", password: "open sesame" };
  const flags = ["--addr", "127.0.0.1:0", "--user", login.user, "--pass", login.password];
  const server = spawn("rclone", ["serve", "webdav", laptop.project, ...flags], { env: laptop.environment });
  try {
    let output = "";
    server.stderr.on("data", (data) => (output += String(data)));
    const url = await eventually(() => /http:\/\/127[\d.:]+\//.exec(output)?.[0] ?? assert.fail(output));
    for (const key of ["autoPull", "autoPush"]) await machine.op("config.set", { key, value: false });
    await screen.go("Sync");
    await screen.frame.getByLabel("Sync through").selectOption("webdav");
    await screen.frame.getByLabel("Address").fill(url);
    await screen.frame.getByLabel("User name").fill(login.user);
    await screen.frame.getByLabel("Password or token").fill(login.password);
    await screen.button("Apply").click();
    await screen.answer("Turn on and sync");
    await screen.frame.getByRole("heading", { name: "Synced", exact: true }).waitFor();
    assert.equal(await screen.frame.getByLabel("Password or token").inputValue(), "");

    const id = idOf("Deploy day");
    await laptop.op("sync.set", { backend: "webdav", url, ...login, apply: true });
    await laptop.op("sync", {});
    await laptop.op("edit", { id, body: "It is Monday." });
    await laptop.op("sync", {});
    await machine.op("edit", { id, body: "It is Friday." });
    await screen.button("Sync now").click();
    await screen.button("Review").click();
    await screen.text("sync kept the other version").waitFor();
    // Edits in the same second are a tie, which either may win.
    const [won, lost] = await screen.frame.locator(".diff b").allTextContents();
    assert.deepEqual([won, lost].sort(), ["Friday", "Monday"]);
    await screen.button("Accept").click();
    await screen.text("Nothing to review").waitFor();
    assert.equal((await machine.op("show", { id })).body, `It is ${lost ?? ""}.`);
  } finally {
    server.kill();
    laptop.remove();
  }
});

test("synonyms apply to the next search, and the library moves with its memories", ONE, async (screen, library) => {
  await screen.go("Settings");
  await screen.frame.getByRole("textbox", { name: "Synonyms" }).fill("tuesday，mardi");
  await screen.go("Inbox");
  await screen.go("Settings");
  await screen.button("Save").click();
  await screen.text("Saved.").waitFor();
  assert.equal(await screen.frame.getByRole("region", { name: "Recent errors" }).count(), 0);
  await screen.search.fill("mardi");
  await screen.text("1 result").waitFor();

  const target = path.join(machine.home, "moved 记忆");
  await screen.go("Settings");
  await screen.frame.getByRole("textbox", { name: "Folder" }).fill(target);
  await screen.button("Apply").click();
  await screen.text("1 memory is copied there.").waitFor();
  await screen.answer("Switch");
  await screen.frame.getByTitle(target, { exact: true }).waitFor();
  assert.match(machine.read(path.join(target, "MEMORY.md")), /It is Tuesday/);

  await screen.frame.getByRole("textbox", { name: "Folder" }).fill(library);
  await screen.button("Apply").click();
  await screen.dialog.getByText("backed up and then replaced with the current library").waitFor();
});

test("an agent is connected from the check's finding, after its changes are shown", ONE, async (screen) => {
  const file = machine.write(path.join(machine.home, ".gemini/settings.json"), '{\n  "theme": "dark"\n}\n');
  const gemini = screen.frame.getByRole("group", { name: "Gemini CLI" });
  await screen.go("Agents");
  await screen.button("Check now").click();
  const findings = screen.frame.getByRole("region", { name: "Check the connections" });
  const finding = findings.locator(".banner", { hasText: "Gemini CLI · " });
  await screen.button("Connect", finding).click();
  await screen.dialog.locator("ins").getByText("mcpServers").waitFor();
  assert.doesNotMatch(machine.read(file), /memark/);
  await screen.answer("Connect");
  await screen.button("Connect", finding).waitFor({ state: "detached" });
  await screen.button("Disconnect", gemini).click();
  assert.match(machine.read(file), /hook gemini/);
  await screen.answer("Disconnect");
  await eventually(() => assert.deepEqual(JSON.parse(machine.read(file)), { theme: "dark" }));
});

test(
  "a deleted or damaged file is pointed out, and plain text gets its anchors",
  { ...ONE, "folders/Notes.md": "## By hand\n\nPlain text.\n" },
  async (screen, library) => {
    await screen.card("By hand").click();
    await screen.button("Add anchors…").click();
    await screen.answer("Add");
    await screen.card("By hand").getByText("No anchor").waitFor({ state: "hidden" });
    assert.match(machine.read(path.join(library, "folders/Notes.md")), /<!-- memory:mem_\w+ -->\n## By hand/);

    fs.rmSync(path.join(library, "MEMORY.md"));
    await screen.text("is missing or empty. It contained 1 memory.").waitFor();
    await workbench.screenshot("missing-file");
    await screen.button("Restore").click();
    await screen.card("Deploy day").waitFor();

    fs.appendFileSync(path.join(library, "folders/Notes.md"), "\n<!-- memory:mem_123 -->\n");
    await screen.text("Notes.md has an error that you need to fix.").waitFor();
    await screen.button("Open the file").click();
    await workbench.page.locator('.monaco-editor[data-uri$="Notes.md"] .squiggly-error').first().waitFor();
  },
);
