import assert from "node:assert/strict";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const TITLE = "Fix the checkout";

const bench = sharedWorkbench({
  async prepare({ machine }) {
    await machine.op("add", { title: "Never push to main", body: "Open a pull request.", folder: "Conventions" });
    await machine.op("add", { title: "Deploy on Tuesdays", folder: "Releases" });
    await machine.op("add", { title: "The shop runs on port 8123", project: true });
  },
});
const { machine } = bench;

const status = (text: string) => bench.statusItem.getByText(text).waitFor();
const lens = (text: string) => bench.page.locator(".codelens-decoration").getByText(text);

/** What Claude Code's hook gives the model at one event of a session. */
async function hook(session: string, event: object): Promise<string> {
  const input = JSON.stringify({ session_id: session, cwd: machine.project, ...event });
  const output = await machine.run(machine.executable, ["hook", "claude-code"], input);
  const reply = JSON.parse(output || "{}") as { hookSpecificOutput?: { additionalContext: string } };
  return reply.hookSpecificOutput?.additionalContext ?? "";
}

const prompt = (session: string, text = "go on") =>
  hook(session, { hook_event_name: "UserPromptSubmit", prompt: text });

/** The whole text of the preview, which the editor draws only in part. */
async function previewed(): Promise<string> {
  await bench.page.locator('.monaco-editor[data-uri^="memark-preview"] .view-line').last().click();
  await bench.page.keyboard.press("Control+A");
  await bench.page.keyboard.press("Control+C");
  return bench.page.evaluate(() => navigator.clipboard.readText());
}

async function tick(label: string): Promise<void> {
  await bench.quickInput.getByPlaceholder("Tick what to load").waitFor();
  await bench.choose(label);
}

bench.test("the sidebar counts folders, projects and shelves, and follows other processes", async () => {
  await bench.openSidebar();
  const count = (label: string, value: number) =>
    bench.row(label).locator(".label-description").getByText(String(value), { exact: true }).waitFor();
  await count("All memories", 3);
  await count("Conventions", 1);
  await count("shop", 1);
  await status("3 memories");
  await bench.screenshot("sidebar-no-session");

  const { id } = await machine.op("add", { title: "Short-lived" });
  await count("Unfiled", 2);
  await machine.op("trash", { ids: [id], apply: true });
  await count("Trash", 1);
  await count("All memories", 3);
});

bench.test("the badge counts what waits in the inbox", async () => {
  const badge = bench.page.locator('.activitybar .action-item:has([class*="extension-memark"]) .badge-content');
  const record = (number: number) => `<!-- memory:mem_${String(number).padStart(32, "0")} -->\n## Proposal ${number}\n`;
  machine.write("inbox.md", [1, 2].map(record).join("\n"));
  await badge.getByText("2").waitFor();
  const { items } = await machine.op("list", { shelf: "inbox" });
  await machine.op("trash", { ids: items.map((each) => each.id), apply: true });
  await badge.waitFor({ state: "hidden" });
});

bench.test("a new session is asked about, and gets nothing after the answer none", async () => {
  await prompt("one", TITLE);
  await status("Load memories?");
  await bench.row("Load none").waitFor();
  await bench.screenshot("sidebar-question");
  await bench.row("Load none").click();
  await status("No memories loaded");
  await bench.row("Load none").waitFor({ state: "detached" });
  assert.equal(await prompt("one"), "");
  await bench.statusItem.click();
  await lens("Nothing is sent").waitFor();
});

bench.test("the preview of a choice of folders and memories is what the hook then sends", async () => {
  await lens("Change…").click();
  await bench.choose("Choose folders and memories…");
  await tick("Conventions");
  await tick("The shop runs on port 8123");
  await bench.screenshot("choose");
  await bench.quickInput.getByRole("button", { name: "OK" }).click();
  await status("2 loaded · 1 folder");
  const shown = await eventually(async () => {
    const text = await previewed();
    assert.match(text, /Never push to main[^]*8123/);
    return text;
  });
  assert.doesNotMatch(shown, /Tuesdays/);
  assert.equal(await prompt("one"), shown);
  await bench.screenshot("preview");
});

bench.test("a folder added from the sidebar arrives with the next prompt", async () => {
  await lens("Show the next prompt only").click();
  await lens("Nothing new to send").waitFor();
  await bench.row("Releases").hover();
  await bench.row("Releases").getByRole("button", { name: "Add to This Session" }).click();
  await status("3 loaded · 2 folders");
  const shown = await eventually(async () => {
    const text = await previewed();
    assert.match(text, /Tuesdays/);
    return text;
  });
  assert.doesNotMatch(shown, /8123/);
  assert.equal(await prompt("one"), shown);
});

bench.test("pausing one session or all stops memory, and resuming brings the choice back", async () => {
  for (const [choice, shown] of [
    ["Pause this session only", "Memory paused"],
    ["Pause all sessions", "Memory paused everywhere"],
  ] as const) {
    await bench.command("Memark: Pause Memory...");
    await bench.choose(choice);
    await status(shown);
    assert.equal(await prompt("one"), "");
    await bench.screenshot("paused");
    await bench.command("Memark: Resume Memory");
    await status("3 loaded · 2 folders");
  }
});

bench.test("with a default, a new session is not asked, and an older one can be looked at again", async () => {
  await bench.command("Memark: Set the Default for New Sessions...");
  await bench.choose("Load none");
  await eventually(async () => assert.equal((await machine.op("sessions.list", {})).default.mode, "none"));
  await prompt("two", "$(bug) [x](command:a)");
  await status("No memories loaded");
  await bench.row("$(bug) [x](command:a)").waitFor();
  await bench.row(TITLE).click();
  await status("3 loaded · 2 folders");
  await lens(TITLE).waitFor();
});

bench.test("a row opens its folder in the panel, which runs no other script and is back after a reload", async () => {
  await bench.command("View: Close All Editors");
  await bench.row("Releases").getByText("Releases").click();
  const panel = await bench.panel();
  await panel.getByText("Deploy on Tuesdays").waitFor();
  await panel.getByText("Never push to main").waitFor({ state: "detached" });
  const hasRun = await panel.evaluate(() => {
    document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
    return document.title === "ran";
  });
  assert.equal(hasRun, false);
  await bench.screenshot("sidebar-panel");
  await bench.reload();
  await (await bench.panel()).getByText("Deploy on Tuesdays").waitFor();
  await bench.row(TITLE).getByText(TITLE).click();
  await lens(TITLE).waitFor();
});

bench.test("the language setting changes the extension's words and the server's at once", async () => {
  await machine.op("sessions.default", { mode: "ask" });
  await bench.useTheme("light");
  await bench.screenshot("sidebar-light");
  await machine.memark("config", "set", "language", "zh");
  await status("已加载 3 条 · 2 个文件夹");
  await bench.row("全部记忆").waitFor();
  await bench.page.locator(".view-line").getByText("记忆快照").waitFor();
  await lens("改选…").waitFor();
  await bench.screenshot("sidebar-light-zh");
  await bench.useTheme("contrast");
  await bench.screenshot("sidebar-contrast-zh");
});
