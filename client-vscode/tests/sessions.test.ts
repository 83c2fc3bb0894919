import assert from "node:assert/strict";

import { eventually } from "./support/eventually.ts";
import { sharedWorkbench } from "./support/workbench.ts";

const TITLE = "Fix the checkout";

const workbench = sharedWorkbench({
  async prepare({ machine }) {
    await machine.op("add", { title: "Never push to main", body: "Open a pull request.", folder: "Conventions" });
    await machine.op("add", { title: "Deploy on Tuesdays", folder: "Releases" });
    await machine.op("add", { title: "The shop runs on port 8123", project: true });
  },
});
const { machine } = workbench;

const status = (text: string) => workbench.statusItem.getByText(text).waitFor();
const lens = (text: string) => workbench.page.locator(".codelens-decoration").getByText(text);

/** Returns the text that a host's hook gives the model for one event of a session. */
async function hook(session: string, event: object, host = "claude-code"): Promise<string> {
  const input = JSON.stringify({ session_id: session, cwd: machine.project, ...event });
  const output = await machine.run(machine.executable, ["hook", host], input);
  const reply = JSON.parse(output || "{}") as { hookSpecificOutput?: { additionalContext: string } };
  return reply.hookSpecificOutput?.additionalContext ?? "";
}

const prompt = (session: string, text = "go on") =>
  hook(session, { hook_event_name: "UserPromptSubmit", prompt: text });

/** Returns the whole text of the preview. It is copied, because the editor renders only the visible lines. */
async function previewed(): Promise<string> {
  await workbench.page.locator('.monaco-editor[data-uri^="memark-preview"] .view-line').last().click();
  await workbench.page.keyboard.press("Control+A");
  await workbench.page.keyboard.press("Control+C");
  return workbench.page.evaluate(() => navigator.clipboard.readText());
}

async function select(label: string): Promise<void> {
  await workbench.quickInput.getByPlaceholder("Select what to load").waitFor();
  await workbench.choose(label);
}

workbench.test("the sidebar counts folders, projects and shelves, and follows other processes", async () => {
  await workbench.openSidebar();
  const count = (label: string, value: number) =>
    workbench.row(label).locator(".label-description").getByText(String(value), { exact: true }).waitFor();
  await count("All memories", 3);
  await count("Conventions", 1);
  await count("shop", 1);
  await status("3 memories");
  await workbench.screenshot("sidebar-no-session");

  const { id } = await machine.op("add", { title: "Short-lived" });
  await count("Unfiled", 2);
  await machine.op("trash", { ids: [id], apply: true });
  await count("Trash", 1);
  await count("All memories", 3);
});

workbench.test("the badge counts the memories in the inbox", async () => {
  const badge = workbench.page.locator('.activitybar .action-item:has([class*="extension-memark"]) .badge-content');
  const record = (number: number) => `<!-- memory:mem_${String(number).padStart(32, "0")} -->\n## Proposal ${number}\n`;
  machine.write("inbox.md", [1, 2].map(record).join("\n"));
  await badge.getByText("2").waitFor();
  const { items } = await machine.op("list", { shelf: "inbox" });
  await machine.op("trash", { ids: items.map((item) => item.id), apply: true });
  await badge.waitFor({ state: "hidden" });
});

workbench.test("the user is asked about a new session, which gets nothing after Load none", async () => {
  await prompt("one", TITLE);
  await status("Load memories?");
  await workbench.row("Load none").waitFor();
  await workbench.screenshot("sidebar-question");
  await workbench.row("Load none").click();
  await status("No memories loaded");
  await workbench.row("Load none").waitFor({ state: "detached" });
  assert.equal(await prompt("one"), "");
  await workbench.statusItem.click();
  await lens("Nothing is sent").waitFor();
});

workbench.test("the preview of a choice of folders and memories is what the hook then sends", async () => {
  await lens("Change…").click();
  await workbench.choose("Choose folders and memories…");
  await select("Conventions");
  await select("The shop runs on port 8123");
  await workbench.screenshot("choose");
  await workbench.quickInput.getByRole("button", { name: "OK" }).click();
  await status("2 selected · 1 folder");
  const shown = await eventually(async () => {
    const text = await previewed();
    assert.match(text, /Never push to main[^]*8123/);
    return text;
  });
  assert.doesNotMatch(shown, /Tuesdays/);
  assert.equal(await prompt("one"), shown);
  await status("2 loaded · 1 folder");
  await workbench.screenshot("preview");
});

workbench.test("a folder added from the sidebar arrives with the next prompt", async () => {
  await lens("Show only what the next prompt gets").click();
  await lens("Nothing new to send").waitFor();
  await workbench.row("Releases").hover();
  await workbench.row("Releases").getByRole("button", { name: "Add to This Session" }).click();
  await status("3 selected · 2 folders");
  const shown = await eventually(async () => {
    const text = await previewed();
    assert.match(text, /Tuesdays/);
    return text;
  });
  assert.doesNotMatch(shown, /8123/);
  assert.equal(await prompt("one"), shown);
});

workbench.test("pausing one session or all stops memory, and resuming brings the choice back", async () => {
  for (const [choice, shown] of [
    ["Pause this session only", "Memory paused"],
    ["Pause all sessions", "Memory paused for all sessions"],
  ] as const) {
    await workbench.command("Memark: Pause Memory...");
    await workbench.choose(choice);
    await status(shown);
    assert.equal(await prompt("one"), "");
    await workbench.screenshot("paused");
    await workbench.command("Memark: Resume Memory");
    await status("3 selected · 2 folders");
  }
});

workbench.test("with a default, a new session is not asked, and an older one can be looked at again", async () => {
  await workbench.command("Memark: Set the Default for New Sessions...");
  await workbench.choose("Load none");
  await eventually(async () => assert.equal((await machine.op("sessions.list", {})).default.mode, "none"));
  await prompt("two", "$(bug) [x](command:a)");
  await status("No memories loaded");
  await workbench.row("$(bug) [x](command:a)").waitFor();
  await workbench.row(TITLE).click();
  await status("3 selected · 2 folders");
  await lens(TITLE).waitFor();
});

workbench.test(
  "a row opens its folder in the panel, which runs no other script and is back after a reload",
  async () => {
    await workbench.command("View: Close All Editors");
    await workbench.row("Releases").getByText("Releases").click();
    const panel = await workbench.panel();
    await panel.getByText("Deploy on Tuesdays").waitFor();
    await panel.getByText("Never push to main").waitFor({ state: "detached" });
    const hasRun = await panel.evaluate(() => {
      document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      return document.title === "ran";
    });
    assert.equal(hasRun, false);
    await workbench.screenshot("sidebar-panel");
    await workbench.reload();
    await (await workbench.panel()).getByText("Deploy on Tuesdays").waitFor();
    await workbench.row(TITLE).getByText(TITLE).click();
    await lens(TITLE).waitFor();
  },
);

workbench.test("the language setting changes the extension's texts and the server's at once", async () => {
  await machine.op("sessions.default", { mode: "ask" });
  await workbench.useTheme("light");
  await workbench.screenshot("sidebar-light");
  await machine.memark("config", "set", "language", "zh");
  await status("已选 3 条 · 2 个文件夹");
  await workbench.row("全部记忆").waitFor();
  await workbench.page
    .locator(".view-line")
    .getByText(/\p{Script=Han}/u)
    .first()
    .waitFor();
  await lens("改选…").waitFor();
  await workbench.screenshot("sidebar-light-zh");
  await workbench.useTheme("contrast");
  await workbench.screenshot("sidebar-contrast-zh");
});

workbench.test("the status bar and the panel show how many memories fit a host's cap", async () => {
  await machine.memark("config", "set", "language", "en");
  const record = (number: number) =>
    `<!-- memory:mem_${String(number).padStart(32, "a")} -->\n## 约定 ${number}\n${number} ${"提交之前先运行全部测试".repeat(22)}\n`;
  machine.write("folders/zh.md", Array.from({ length: 25 }, (_, number) => record(number)).join("\n"));
  await machine.op("sessions.set", { session: "three", mode: "all" });
  const sent = await hook("three", { hook_event_name: "UserPromptSubmit", prompt: "Use Codex" }, "codex");
  const whole = /(\d+) of 28 in full/.exec(sent)?.[1] ?? "no count";
  await workbench.openSidebar();
  await workbench.row("Use Codex").click();
  await status(`${whole} of 28 loaded in full`);
  await workbench.command("Memark: Show Capacity");
  const panel = await workbench.panel();
  await panel
    .getByText(`Codex gets ${whole} of 28 memories in full, because of Codex's cap of 10,000 bytes.`)
    .waitFor();
  await workbench.screenshot("capacity-by-host");
});
