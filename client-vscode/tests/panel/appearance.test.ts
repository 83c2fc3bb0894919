// Every view is checked with axe and for overflow, and saves a screenshot in screenshots/.
// MEMARK_TEST_VARIANTS=all does so in every theme, language and width.

import assert from "node:assert/strict";

import axe from "axe-core";
import type { Frame } from "playwright-core";

import { Screen } from "../support/screen.ts";
import { showcase } from "../support/showcase.ts";
import { tour } from "../support/tour.ts";
import { sharedWorkbench } from "../support/workbench.ts";

const DEFAULT_VARIANTS = ["dark-en-wide", "light-zh-wide", "contrast-en-narrow"];
const WIDTHS = { wide: 1400, narrow: 420 };

const workbench = sharedWorkbench({
  async prepare({ machine }) {
    Object.assign(machine.environment, { MEMARK_COMPRESS_RATIO: "0.8", MEMARK_RECYCLE_DAYS: "30" });
    await showcase(machine);
  },
});
let opened: Promise<Frame> | undefined;

async function open(): Promise<Frame> {
  await workbench.command("View: Toggle Primary Side Bar Visibility");
  const frame = await workbench.openPanel();
  await frame.evaluate(axe.source);
  return frame;
}

async function problems(frame: Frame): Promise<string[]> {
  return frame.evaluate(async () => {
    const { violations } = await (window as unknown as { axe: typeof axe }).axe.run({ resultTypes: ["violations"] });
    const serious = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
    const overflowing = [
      ...document.querySelectorAll("body, main, .toolbar, .page, .dialog-body, .review-body"),
    ].filter((element) => element.scrollWidth > element.clientWidth + 1);
    return [
      ...serious.flatMap(({ id, nodes }) =>
        nodes.map((node) => `${id}: ${node.html.slice(0, 120)} ${node.failureSummary ?? ""}`),
      ),
      ...overflowing.map((element) => `too wide: ${element.tagName} ${element.className}`),
    ];
  });
}

workbench.test("a setting that comes from an environment variable is read-only, and names the variable", async () => {
  const screen = new Screen(await (opened ??= open()));
  await screen.go("Capacity");
  await screen.text("Set by the environment variable MEMARK_COMPRESS_RATIO.").waitFor();
  assert.ok(await screen.frame.getByRole("slider", { name: "Budget" }).isDisabled());
  assert.ok(await screen.frame.getByRole("slider", { name: "Hard limit" }).isEnabled());
  await screen.go("Trash");
  await screen.text("Set by the environment variable MEMARK_RECYCLE_DAYS.").waitFor();
  assert.ok(await screen.frame.getByLabel("How long the trash is kept").isDisabled());
});

for (const theme of ["dark", "light", "contrast"] as const) {
  for (const locale of ["en", "zh"] as const) {
    for (const width of ["wide", "narrow"] as const) {
      const name = `${theme}-${locale}-${width}`;
      if (process.env.MEMARK_TEST_VARIANTS !== "all" && !DEFAULT_VARIANTS.includes(name)) continue;

      workbench.test(`every view is accessible and fits: ${name}`, async () => {
        const frame = await (opened ??= open());
        await workbench.useTheme(theme);
        await workbench.machine.op("config.set", { key: "language", value: locale });
        await workbench.page.setViewportSize({ width: WIDTHS[width], height: 860 });
        await frame
          .locator(`html[lang^=${locale}] body.vscode-${theme === "contrast" ? "high-contrast" : theme}`)
          .waitFor();
        await frame.waitForFunction((narrow) => innerWidth < 640 === narrow, width === "narrow");
        const found: string[] = [];
        await tour(new Screen(frame, locale), async (view) => {
          await workbench.screenshot(`${name}-${view}`);
          found.push(...(await problems(frame)).map((problem) => `${view}: ${problem}`));
        });
        assert.deepEqual(found, []);
      });
    }
  }
}
