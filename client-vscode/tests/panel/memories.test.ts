import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually } from "../support/eventually.ts";
import { sharedPanel, shows } from "../support/panel.ts";
import { Screen } from "../support/screen.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const FRUIT = {
  "MEMORY.md": markdown(
    { title: "Cherry", body: "Ripe in June.", age: 1, meta: { tags: ["stone"] } },
    { title: "Apple", body: "Keeps all winter.", age: 3 },
    { title: "Banana", body: "Green at first.", age: 2 },
  ),
};

test("a memory is written, previewed, edited and found in its file", {}, async (screen, library) => {
  await screen.text("No memories yet").waitFor();
  await workbench.screenshot("empty-library");
  await screen.button("New memory").click();
  await screen.dialog.getByLabel("Title").fill("Never push to main");
  await screen.dialog.getByLabel("Text").fill("Open a **pull request**:\n\n1. branch\n2. push");
  await screen.dialog.getByLabel("Tags").pressSequentially("git,review");
  await screen.text("inferred from “never”").waitFor();
  await screen.button("Preview", screen.dialog).click();
  assert.equal(await screen.dialog.locator(".markdown strong").textContent(), "pull request");
  assert.equal(await screen.dialog.locator("ol").evaluate((list: HTMLOListElement) => list.start), 1);
  await screen.answer("Save");
  await screen.card("Never push to main").getByText("Rule").waitFor();
  const file = path.join(library, "MEMORY.md");
  assert.match(machine.read(file), /"tags":\["git","review"\].*\n## Never push to main\n\nOpen a \*\*pull/);

  await screen.card("Never push to main").click();
  await screen.dialog.getByLabel("Strength").selectOption("preference");
  await screen.dialog.getByLabel("Title").fill("Never force-push");
  await workbench.page.keyboard.press("Control+Enter");
  await screen.card("Never force-push").getByText("Preference").waitFor();
  await screen.rightClick(screen.card("Never force-push"), "Strength", "Infer from the text");
  await screen.card("Never force-push").getByText("Rule").waitFor();

  await screen.rightClick(screen.card("Never force-push"), "Open in file");
  await workbench.page.locator('.monaco-editor[data-uri$="MEMORY.md"]').waitFor();
});

test("the editor says when its memory is archived, and closes when the file is opened", FRUIT, async (screen) => {
  await screen.card("Cherry").click();
  await screen.dialog.getByLabel("Title").waitFor();
  const { hits } = await machine.op("search", { query: "Cherry" });
  await machine.op("archive", { ids: hits.map((hit) => hit.id), apply: true });
  await screen.text("This memory is in the archive. Saving does not restore it.").waitFor();
  await screen.answer("Open in file");
  await workbench.page.locator('.monaco-editor[data-uri*="archive"]').waitFor();
  await workbench.openPanel();
  assert.equal(await screen.frame.getByRole("dialog").count(), 0);
});

test("folders are made, renamed, reordered and deleted, and take dragged cards", FRUIT, async (screen) => {
  for (const name of ["Red", "Yellow"]) {
    await screen.button("New folder").click();
    await screen.dialog.getByLabel("Name").fill(name);
    await screen.answer("Create");
  }
  await screen.card("Cherry").dragTo(screen.place("Red"));
  await screen.text("Moved 1 memory to Red.").waitFor();
  assert.deepEqual(await stored({ folder: "Red" }), ["Cherry"]);
  await screen.rightClick(screen.card("Banana"), "Move to", "Yellow");
  await screen.go("Yellow");
  await shows(screen, "Banana");
  await screen.card("Banana").dragTo(screen.place("Unfiled"));
  await screen.text("This folder is empty").waitFor();

  await screen.rightClick(screen.place("Yellow"), "Rename…");
  await screen.dialog.getByLabel("Name").fill("Red");
  await screen.button("Rename", screen.dialog).click();
  await screen.text(await machine.errorOf("folders.rename", { folder: "Yellow", name: "Red" })).waitFor();
  await screen.dialog.getByLabel("Name").fill("黄 a/b");
  await screen.answer("Rename");
  await screen.place("黄 a/b").press("Shift+F10");
  await screen.choose("Move up");
  await eventually(async () => {
    const rows = screen.frame.getByRole("list", { name: "Folders" }).locator(".label");
    assert.deepEqual(await rows.allTextContents(), ["黄 a/b", "Red", "Unfiled"]);
  });

  await screen.go("Red");
  await screen.rightClick(screen.place("Red"), "Delete the folder…");
  await screen.dialog.getByLabel("The 1 memory in this folder").selectOption("keep");
  await screen.answer("Delete");
  await screen.frame.getByRole("heading", { name: "All memories" }).waitFor();
  assert.deepEqual(await stored({ folder: "" }), ["Apple", "Banana", "Cherry"]);
});

test(
  "a bulk action states its count, changes nothing when cancelled, and can be undone",
  FRUIT,
  async (screen, library) => {
    await screen.select("Apple", "Cherry");
    await screen.button("Delete…").click();
    await screen.text("Move 2 memories to the trash?").waitFor();
    await screen.answer("Cancel");
    assert.equal(machine.read(path.join(library, "MEMORY.md")), FRUIT["MEMORY.md"]);

    await screen.button("Delete…").click();
    await screen.answer("Move to the trash");
    await shows(screen, "Banana");
    await screen.text("2 selected").waitFor({ state: "hidden" });
    await screen.button("Undo").click();
    await screen.text("Undone.").waitFor();
    assert.deepEqual(await stored(), ["Apple", "Banana", "Cherry"]);

    await screen.card("Apple").waitFor();
    await screen.frame.getByLabel("Select all").click();
    await screen.button("More", screen.frame.getByRole("region", { name: "Selected memories" })).click();
    await screen.choose("Add tags…");
    await screen.dialog.getByLabel("Tags", { exact: true }).fill("fruit");
    await screen.answer("Add");
    assert.deepEqual((await machine.op("show", { id: idOf("Cherry") })).tags, ["stone", "fruit"]);
    assert.equal((await stored({ tags: ["fruit"] })).length, 3);
  },
);

test("a tag is renamed while it is open, and one project is linked to another", FRUIT, async (screen) => {
  await screen.go("stone");
  await screen.rightClick(screen.place("stone"), "Rename…");
  await screen.text("Rename the tag on 1 memory").waitFor();
  await screen.dialog.getByLabel("Name").fill("核果");
  await screen.answer("Rename");
  await screen.frame.getByRole("heading", { name: "#核果" }).waitFor();
  await shows(screen, "Cherry");

  const orchard = path.dirname(machine.write(path.join(machine.folder, "orchard/README"), ""));
  await machine.run("env", ["-C", orchard, machine.executable, "add", "Prune in March", "--project"]);
  await screen.rightClick(screen.place("orchard"), "Same project as", "shop");
  await screen.answer("Link");
  await screen.text("Linked orchard to shop.").waitFor();
  await screen.go("shop");
  await shows(screen, "Prune in March");
});

test("undo in a notice never reverses something that was done later", FRUIT, async (screen) => {
  await screen.rightClick(screen.card("Apple"), "Move to the archive");
  await shows(screen, "Cherry", "Banana");
  await screen.button("Undo").hover();
  await machine.op("add", { title: "Damson" });
  await screen.button("Undo").click();
  await screen.frame.locator(".notice.error").waitFor();
  assert.deepEqual(await stored(), ["Banana", "Cherry", "Damson"]);
});

test("memories are merged, restored from the archive, purged, and recovered from a backup", FRUIT, async (screen) => {
  await screen.select("Apple", "Banana");
  await screen.rightClick(screen.card("Apple"), "Merge…");
  assert.match(await screen.dialog.getByLabel("Text").inputValue(), /all winter[^]*Green at first/);
  await screen.dialog.getByLabel("Title").fill("Lunch");
  await screen.answer("Merge");
  await shows(screen, "Lunch", "Cherry");

  await screen.go("Archive");
  await screen.rightClick(screen.card("Apple"), "Restore");
  await shows(screen, "Banana");
  await screen.rightClick(screen.card("Banana"), "Delete…");
  await screen.answer("Move to the trash");
  await screen.text("The archive is empty").waitFor();

  await screen.go("Trash");
  await screen.frame.getByLabel("How long the trash is kept").selectOption("7");
  await eventually(async () => assert.equal((await machine.op("trash.status", {})).days, 7));
  await screen.button("Empty the trash…").click();
  await screen.text("Permanently delete 1 memory?").waitFor();
  await screen.answer("Delete permanently");
  await screen.text("The trash is empty").waitFor();
  await screen.button("Clear all…").click();
  await screen.answer("Clear");
  await screen.text("0 deletion records").waitFor();

  await screen.go("Settings");
  const backups = screen.frame.getByRole("listitem").filter({ hasText: "Before a permanent deletion" });
  await screen.button("Recover", backups).click();
  await screen.frame.getByRole("menuitem").first().click();
  await screen.answer("Recover");
  await shows(screen, "Banana");
  await screen.go("Settings");
  await screen.button("Delete…", backups).click();
  await screen.answer("Delete");
  await backups.waitFor({ state: "detached" });
  assert.deepEqual((await machine.op("backups.list", { kind: "pre-purge" })).backups, []);
});

test("each order keeps pinned memories first, as cards and as a list", FRUIT, async (screen) => {
  const sort = (order: string) => screen.frame.getByLabel("Sort").selectOption(order);
  await machine.op("edit", { id: idOf("Apple"), body: "Always keep it cool." });
  await sort("title");
  await shows(screen, "Apple", "Banana", "Cherry");
  await sort("created");
  await shows(screen, "Cherry", "Banana", "Apple");
  await sort("updated");
  await shows(screen, "Apple", "Cherry", "Banana");
  await screen.button("List").click();
  await screen.rightClick(screen.card("Banana"), "Pin");
  await shows(screen, "Banana", "Apple", "Cherry");
  assert.equal(await screen.grid.getByRole("row").count(), 3);

  await workbench.command("View: Close All Editors");
  const again = new Screen(await workbench.openPanel());
  await shows(again, "Banana", "Apple", "Cherry");
  assert.equal(await again.button("List").getAttribute("aria-pressed"), "true");
  await again.button("Cards").click();
  await again.frame.getByLabel("Sort").selectOption("default");
});

const WORDS = {
  "MEMORY.md": markdown(
    { title: "🍒🍒 Cherry season", body: "🌞 Picking starts in June." },
    { title: "检查账号权限配置" },
  ),
};

test("search marks what it found as it is typed, also through an input method", WORDS, async (screen) => {
  await screen.search.pressSequentially("cherry pick");
  await eventually(async () =>
    assert.deepEqual(await screen.frame.locator("mark").allTextContents(), ["Cherry", "Picking"]),
  );
  await screen.search.fill("zebra");
  await screen.text("Nothing matches “zebra”").waitFor();
  await workbench.page.keyboard.press("Escape");
  await screen.text("2 memories").waitFor();

  await workbench.compose("quanxian");
  await machine.op("add", { title: "Arrives meanwhile" });
  await screen.text("3 memories").waitFor();
  assert.equal(await screen.search.inputValue(), "quanxian");
  await workbench.page.keyboard.insertText("权限");
  await shows(screen, "检查账号权限配置");
  assert.equal(await screen.search.inputValue(), "权限");
});

test(
  "typed text survives a hand edit, a reload and closing the tab, and overwrites nothing unasked",
  FRUIT,
  async (screen, library) => {
    const file = path.join(library, "MEMORY.md");
    await screen.card("Apple").click();
    await screen.dialog.getByLabel("Text").fill("Mine, half written");
    fs.writeFileSync(file, machine.read(file).replace("Keeps all winter.", "Edited by hand."));
    await screen.dialog.locator("del").getByText("Edited by hand.").waitFor();
    await workbench.screenshot("changed-elsewhere");
    await screen.button("Save", screen.dialog).click();
    await screen.error.waitFor();
    await workbench.page.keyboard.press("Escape");
    await screen.text("Discard your changes?").waitFor();
    await screen.answer("Cancel");

    await workbench.reload();
    const reloaded = new Screen(await workbench.panel());
    assert.equal(await reloaded.dialog.getByLabel("Text").inputValue(), "Mine, half written");
    await workbench.page.locator(".tab.active .codicon-close").click();
    await eventually(() => assert.ok(reloaded.frame.isDetached()));
    const again = new Screen(await workbench.openPanel());
    assert.equal(await again.dialog.getByLabel("Text").inputValue(), "Mine, half written");
    await again.button("Keep my changes").click();
    await again.answer("Save");
    assert.match(machine.read(file), /## Apple\n\nMine, half written\n/);
  },
);

const MARKUP = `<b>bold</b> <img src="x.png"> <script>document.title = "ran"</script>

![logo](https://example.com/logo.png) [disk](file:///notes.txt) [code](javascript:void(0)) [run](command:workbench.action.closeAllEditors) [near](../a.md) <ftp://example.com>

[web](https://example.com/) [plain](http://example.com/) [mail](mailto:team@example.com)`;

test(
  "memory text stays text, and only web and mail links are links",
  { "MEMORY.md": markdown({ title: "<i>Markup</i>", body: MARKUP }) },
  async (screen) => {
    await screen.card("<i>Markup</i>").click();
    await screen.button("Preview", screen.dialog).click();
    const preview = screen.dialog.locator(".markdown");
    const elements = await preview
      .locator("*")
      .evaluateAll((all) => all.map((element) => element.getAttribute("href") ?? element.localName));
    assert.deepEqual(elements, [
      "p",
      "p",
      "p",
      "https://example.com/",
      "http://example.com/",
      "mailto:team@example.com",
    ]);
    assert.match((await preview.textContent()) ?? "", /<b>bold<\/b>.*<script>.*\[disk\]\(file:/s);
    assert.equal(await screen.frame.locator("#root :is(img, script, i)").count(), 0);
    await screen.answer("Cancel");
  },
);

const MANY = {
  "MEMORY.md": markdown(
    ...Array.from({ length: 600 }, (_, n) => ({ title: `Note ${String(n).padStart(3, "0")}`, age: n + 1 })),
  ),
};

test("a long list renders only the visible cards, and works from the keyboard alone", MANY, async (screen) => {
  const press = async (...keys: string[]) => {
    for (const key of keys) await workbench.page.keyboard.press(key);
  };
  await screen.card("Note 000").waitFor();
  await screen.search.focus();
  await press("ArrowDown", "End");
  await screen.card("Note 599").waitFor();
  assert.ok((await screen.titles()).length < 60);
  await press("Space", "Shift+Home");
  await screen.text("600 selected").waitFor();
  await screen.card("Note 000").waitFor();
  await press("Escape", "ArrowRight", "Shift+F10");
  await screen.frame.getByRole("menu", { name: "Note 001" }).waitFor();
  await press("End", "Enter");
  await screen.text("Move “Note 001” to the trash?").waitFor();
  await press("Enter");
  await screen.text("599 memories").waitFor();
  await press("Enter");
  assert.equal(await screen.dialog.getByLabel("Title").inputValue(), "Note 002");
  await press("Escape");
});
