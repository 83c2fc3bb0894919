// The panel on a large library, in real VS Code: npm run package && node benchmarks/panel.ts [memories]

import { setTimeout } from "node:timers/promises";

import type { Frame } from "playwright-core";

import { PYTHON, REPOSITORY } from "../tests/support/machine.ts";
import { Workbench } from "../tests/support/workbench.ts";

const QUERIES = ["deploy cache", "database migration", "staging timeout", "retry the queue"];
const FILL = `import sys, pathlib
sys.path.insert(0, sys.argv[1])
from benchmarks import corpus
corpus.write_library(pathlib.Path(sys.argv[2]), corpus.notes(int(sys.argv[3])))`;

/** The time from choosing the command to the first card, measured from outside the browser. */
async function opening(workbench: Workbench): Promise<number> {
  const click = await workbench.page.evaluateHandle(() => {
    const last = { at: 0 };
    addEventListener("click", (event) => (last.at = performance.timeOrigin + event.timeStamp), true);
    return last;
  });
  await workbench.command("Memark: Open Memories");
  for (;;) {
    const frames = workbench.page.frames().filter((frame) => frame.parentFrame()?.url().includes("memark.memark"));
    for (const frame of frames) {
      const rendered = await frame.evaluate(() => document.querySelector(".card-title") !== null).catch(() => false);
      if (rendered) return Date.now() - (await click.jsonValue()).at;
    }
    await setTimeout(20);
  }
}

/** For each key, the time from its event to the frame that shows its results. */
async function typing(frame: Frame): Promise<number[]> {
  const times = await frame.evaluateHandle(() => {
    const found: number[] = [];
    const status = document.querySelector(".list-count") as Element;
    let pressed = 0;
    addEventListener("keydown", (event) => (pressed = event.timeStamp), true);
    new MutationObserver(() => {
      const start = pressed;
      if (status.ariaBusy === "false") requestAnimationFrame(() => found.push(performance.now() - start));
    }).observe(status, { attributeFilter: ["aria-busy"] });
    return found;
  });
  const { keyboard } = frame.page();
  await frame.getByRole("searchbox").click();
  for (const query of QUERIES) {
    for (const key of [...Array.from(query), "Escape"]) {
      await keyboard.press(key);
      await setTimeout(150);
      await frame.waitForFunction(() => document.querySelector(".list-count")?.ariaBusy === "false");
    }
  }
  return times.jsonValue();
}

/** The time between frames at 2,400 pixels a second, and the number of frames in which a visible card was still blank. */
function scrolling(frame: Frame): Promise<{ gaps: number[]; blank: number }> {
  return frame.getByRole("grid").evaluate(async (grid) => {
    const next = () => new Promise<number>(requestAnimationFrame);
    const { top, bottom } = grid.getBoundingClientRect();
    const gaps = [];
    let blank = 0;
    for (let last = await next(); gaps.length < 400;) {
      const now = await next();
      const loading = [...grid.querySelectorAll(".loading")].map((card) => card.getBoundingClientRect());
      if (loading.some((card) => card.bottom > top && card.top < bottom)) blank++;
      grid.scrollTop += 2.4 * (now - last);
      gaps.push(now - last);
      last = now;
    }
    return { gaps, blank };
  });
}

function spread(times: number[]): string {
  const sorted = times.toSorted((a, b) => a - b);
  const at = (share: number) => sorted[Math.ceil(share * sorted.length) - 1]?.toFixed(0) ?? "?";
  return `median ${at(0.5)} ms, 95th percentile ${at(0.95)} ms, worst ${at(1)} ms (${times.length})`;
}

const count = process.argv[2] ?? "10000";
const workbench = new Workbench({
  async prepare({ machine }) {
    await machine.run(PYTHON, ["-c", FILL, REPOSITORY, machine.library, count]);
    await machine.op("overview", {});
  },
});
try {
  await workbench.start();
  await workbench.openSidebar();
  await workbench.row("All memories").waitFor();
  console.log(`${count} memories, indexed, with the server running`);
  console.log(`First cards, first opening: ${(await opening(workbench)).toFixed(0)} ms`);
  console.log(`A key in search, just after that: ${spread(await typing(await workbench.panel()))}`);
  const again = [];
  while (again.length < 5) {
    await workbench.command("View: Close All Editors");
    await setTimeout(1000);
    again.push(await opening(workbench));
  }
  console.log(`First cards, later openings: ${spread(again)}`);
  const frame = await workbench.panel();
  await frame.locator(".navigation .meter").waitFor();
  console.log(`A key in search, later: ${spread(await typing(frame))}`);
  const { gaps, blank } = await scrolling(frame);
  console.log(`Between frames while scrolling: ${spread(gaps)}, ${blank} with a blank card`);
} finally {
  await workbench.stop();
}
