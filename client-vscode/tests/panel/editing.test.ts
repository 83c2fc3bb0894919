/** The panel's editor never loses text, whether it was typed here or written elsewhere in the meantime. */

import assert from "node:assert/strict";

import { eventually } from "../support/eventually.ts";
import { sharedPanel, shows } from "../support/panel.ts";
import type { Screen } from "../support/screen.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const FRUIT = {
  "MEMORY.md": markdown(
    { title: "Apple", body: "Keeps all winter.", age: 1, meta: { tags: ["autumn", "red"] } },
    { title: "Banana", body: "Green at first.", age: 2 },
    { title: "Quince", body: "Too sour.", age: 3, meta: { enabled: false } },
  ),
};
const APPLE = idOf("Apple");

async function startMerging(screen: Screen, first: string, second: string): Promise<void> {
  await screen.select(first, second);
  await screen.rightClick(screen.card(first), "Merge…");
  await screen.dialog.getByLabel("Title").waitFor();
}

async function memory(title: string) {
  const { items } = await machine.op("list", {});
  return machine.op("show", { id: items.find((card) => card.title === title)?.id ?? assert.fail(title) });
}

test("Keep my changes also keeps the body, tag and pin that were changed elsewhere", FRUIT, async (screen) => {
  await screen.card("Apple").click();
  await screen.dialog.getByLabel("Title").fill("Winter apple");
  await screen.button("Remove the tag red").click();
  await machine.op("edit", { id: APPLE, body: "Store it cold.", tags: ["autumn", "red", "cellar"], pinned: true });
  await screen.button("Keep my changes").click();
  await screen.dialog.getByLabel("Text").press("Control+End");
  await workbench.page.keyboard.type(" And dry.");
  await screen.dialog.getByLabel("Tags", { exact: true }).fill("crisp");
  await screen.answer("Save");
  const { title, body, tags, pinned } = await machine.op("show", { id: APPLE });
  assert.deepEqual(
    { title, body, tags, pinned },
    { title: "Winter apple", body: "Store it cold. And dry.", tags: ["autumn", "cellar", "crisp"], pinned: true },
  );
});

test("a merge includes an edit that is made while its dialog is open", FRUIT, async (screen) => {
  await startMerging(screen, "Apple", "Banana");
  await screen.dialog.getByLabel("Title").fill("Lunch");
  await machine.op("edit", { id: idOf("Banana"), body: "Yellow when ripe." });
  await screen.button("Keep my changes").click();
  await screen.answer("Merge");
  assert.match((await memory("Lunch")).body, /all winter[^]*Yellow when ripe/);
});

test("a merge whose text was rewritten shows a later edit, and waits for a decision", FRUIT, async (screen) => {
  await startMerging(screen, "Apple", "Banana");
  await screen.dialog.getByLabel("Text").fill("Both are fruit.");
  await machine.op("edit", { id: idOf("Banana"), body: "Yellow when ripe." });
  await screen.dialog.locator("del").getByText("Yellow when ripe.").waitFor();
  await screen.button("Merge", screen.dialog).click();
  await screen.error.waitFor();
  assert.deepEqual(await stored({ shelf: "archive" }), []);
  await screen.button("Keep my changes").click();
  await screen.answer("Merge");
  assert.equal((await memory("Apple")).body, "Both are fruit.");
});

test("merging a disabled memory names it, and does not make its text live", FRUIT, async (screen) => {
  await startMerging(screen, "Apple", "Quince");
  await screen.dialog.locator(".banner").getByText("Quince").waitFor();
  await workbench.screenshot("merge-disabled");
  await screen.answer("Merge");
  assert.equal((await memory("Apple")).enabled, false);
  assert.doesNotMatch(await machine.memark("inject", "--all"), /Too sour/);
});

test("merging a global memory with a project's makes the user choose the scope", FRUIT, async (screen) => {
  await machine.op("add", { title: "Pears sell well", project: true });
  await startMerging(screen, "Apple", "Pears sell well");
  assert.ok(await screen.button("Merge", screen.dialog).isDisabled());
  await screen.dialog.getByLabel("Scope").selectOption({ label: "shop" });
  await screen.dialog
    .locator(".banner")
    .getByText(/Apple.*shop/)
    .waitFor();
  await screen.dialog.getByLabel("Scope").selectOption({ label: "Global" });
  await screen.dialog.locator(".banner").getByText("Pears sell well").waitFor();
  await screen.answer("Merge");
  assert.equal((await memory("Apple")).project, null);
});

test("Chinese is typed through an input method, whose keys and text the editor leaves alone", FRUIT, async (screen) => {
  const { keyboard } = workbench.page;
  const field = (label: string) => screen.dialog.getByLabel(label, { exact: true });
  /** Chromium reports a key that the input method handles with its own name, but with the key code 229. */
  async function pressForInputMethod(key: string) {
    const input = await workbench.page.context().newCDPSession(workbench.page);
    await input.send("Input.dispatchKeyEvent", { type: "rawKeyDown", key, code: key, windowsVirtualKeyCode: 229 });
    await input.detach();
  }

  await screen.button("New memory").click();
  await field("Title").focus();
  await workbench.compose("fabu");
  await pressForInputMethod("Escape");
  await workbench.compose("fabuliucheng");
  await keyboard.insertText("发布流程");

  await field("Text").focus();
  await workbench.compose("xian");
  await machine.op("add", { title: "Arrives meanwhile" });
  await screen.card("Arrives meanwhile").waitFor();
  await workbench.compose("xianpaoceshi");
  assert.equal(await field("Text").inputValue(), "xianpaoceshi");
  await keyboard.insertText("先跑测试");

  await field("Tags").focus();
  await workbench.compose("bushu");
  await pressForInputMethod("Enter");
  await keyboard.insertText("部署，");
  await screen.button("Remove the tag 部署").waitFor();
  await workbench.compose("ceshi");
  await keyboard.insertText("测试");

  assert.equal(await screen.frame.getByRole("dialog").count(), 1);
  await screen.answer("Save");
  const { body, tags } = await memory("发布流程");
  assert.deepEqual({ body, tags }, { body: "先跑测试", tags: ["部署", "测试"] });
});

test("a composition goes on while the same memory is changed elsewhere", FRUIT, async (screen) => {
  await screen.card("Apple").click();
  await screen.dialog.getByLabel("Text").press("Control+End");
  await workbench.compose("leng");
  await machine.op("edit", { id: APPLE, title: "苹果" });
  await eventually(async () => assert.equal(await screen.dialog.getByLabel("Title").inputValue(), "苹果"));
  await workbench.compose("lengcang");
  await workbench.page.keyboard.insertText("冷藏");
  await screen.button("Keep my changes").click();
  await screen.answer("Save");
  await shows(screen, "苹果", "Banana", "Quince");
  assert.equal((await memory("苹果")).body, "Keeps all winter.冷藏");
});
