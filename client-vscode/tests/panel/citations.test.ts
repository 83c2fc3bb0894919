/** Citing code, the lens and hover on it, and the review of memories whose code has changed. */

import assert from "node:assert/strict";
import path from "node:path";

import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { Screen } from "../support/screen.ts";
import { idOf, markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

const CART = `TAX = 0.2


def total(items, discount=0):
    subtotal = sum(item.price * item.quantity for item in items)
    return round(subtotal * (1 + TAX) - discount, 2)


def count(items):
    return len(items)
`;
const TOTALS = "The discount is taken off after tax";
const COUNTS = "A count is of lines, not of units";
const FILES = {
  "MEMORY.md": markdown(
    { title: TOTALS, body: "Finance asked for this, so that invoices show the full tax.", age: 1 },
    { title: COUNTS, body: "The badge on the cart shows it.", age: 2 },
  ),
};

const writeCart = (text: string) => machine.write(path.join(machine.project, "src/cart.py"), text);
const citesOf = async (id: string) => (await machine.op("show", { id })).cites.map(({ symbol }) => symbol);

test("code is cited in the editor, and the citation opens it under a lens", FILES, async (screen) => {
  writeCart(CART);
  await screen.card(TOTALS).click();
  await screen.dialog.getByText("Cited code", { exact: true }).click();
  const field = screen.dialog.getByLabel("Files and symbols");
  await field.fill("src/cart.py#totl");
  await screen.button("Save", screen.dialog).click();
  await screen.error.getByText("totl").waitFor();
  await field.fill("src/cart.py#total");
  await screen.answer("Save");
  assert.deepEqual(await citesOf(idOf(TOTALS)), ["total"]);

  await screen.card(TOTALS).click();
  await screen.button("src/cart.py#total").scrollIntoViewIfNeeded();
  await workbench.screenshot("citations-editor");
  await screen.button("src/cart.py#total").click();
  const { page } = workbench;
  await page.locator(".codelens-decoration").getByText(`Memory: ${TOTALS}`).waitFor();
  await page.locator(".view-line").getByText("discount").first().hover();
  await page.locator(".monaco-hover").getByText("Finance asked").waitFor();
  await workbench.screenshot("citations-lens");

  await page.locator(".view-line").getByText("len", { exact: true }).dblclick();
  await workbench.command("Memark: Remember Selection");
  await workbench.answer("Counting is cheap");
  await workbench.choose("This project");
  await page.locator(".codelens-decoration").getByText("Memory: Counting is cheap").waitFor();
  const { items } = await machine.op("list", { text: "Counting is cheap" });
  assert.deepEqual(await citesOf(items[0]?.id ?? ""), ["count"]);
});

test("changed code is shown as a diff, and one key confirms or archives its memory", FILES, async (screen) => {
  writeCart(CART);
  await machine.op("batch", { ids: [idOf(TOTALS)], cites: ["src/cart.py#total"] });
  writeCart(CART.replace("subtotal * (1 + TAX) - discount", "(subtotal - discount) * (1 + TAX)"));
  await machine.op("batch", { ids: [idOf(COUNTS)], cites: ["src/cart.py#count"] });
  await screen.card(TOTALS).getByText("Code changed").waitFor();
  await screen.go("May be out of date");
  await screen.frame.locator("ins").getByText("subtotal - discount").waitFor();

  for (const [theme, language] of [
    ["dark", "en"],
    ["light", "zh"],
    ["light", "en"],
  ] as const) {
    await workbench.useTheme(theme);
    await machine.op("config.set", { key: "language", value: language });
    await screen.text(new Screen(screen.frame, language).t("Still true")).waitFor();
    await screen.text(language === "zh" ? "已改动" : "has changed").waitFor();
    await workbench.screenshot(`stale-${theme}-${language}`);
  }

  const { keyboard } = workbench.page;
  await screen.frame.locator(".diff").click();
  await keyboard.press("e");
  await screen.answer("Cancel");
  writeCart(CART.replace("discount, 2", "discount, 3").replace("len(items)", "sum(items)"));
  await keyboard.press("c");
  await screen.text("has changed again").waitFor();
  await screen.text("1 / 2").waitFor();
  await keyboard.press("c");
  await screen.text(COUNTS).waitFor();
  await keyboard.press("a");
  await screen.text("No memory is waiting to be checked.").waitFor();
  await eventually(async () => assert.deepEqual(await stored({ shelf: "archive" }), [COUNTS]));
});
