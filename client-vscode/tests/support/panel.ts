/** Tests that share one panel, each with a library of its own. */

import assert from "node:assert/strict";
import path from "node:path";

import type { Request } from "../../shared/generated/operations.ts";
import { eventually } from "./eventually.ts";
import { Screen } from "./screen.ts";
import { sharedWorkbench } from "./workbench.ts";

export function sharedPanel() {
  const workbench = sharedWorkbench();
  const { machine } = workbench;
  let libraries = 0;

  /** `files` are written into a new library, which the server then switches to. */
  function test(name: string, files: Record<string, string>, body: (screen: Screen, library: string) => Promise<void>) {
    workbench.test(name, async () => {
      const library = path.join(machine.home, `library ${++libraries}`);
      machine.write(path.join(library, ".state/config.json"), '{"seeded": true}');
      for (const [file, text] of Object.entries(files)) machine.write(path.join(library, file), text);
      await workbench.command("View: Close All Editors");
      await machine.op("location.set", { path: library, apply: true });
      const screen = new Screen(await workbench.openPanel());
      await screen.frame.getByTitle(library, { exact: true }).waitFor();
      // A draft outlives its tab, so a failed test could leave one open.
      await screen.closeDialogs();
      await body(screen, library);
    });
  }

  /** Returns the titles that another process finds in the library. */
  async function stored(request: Request<"list"> = {}): Promise<string[]> {
    return (await machine.op("list", { sort: "title", ...request })).items.map((card) => card.title);
  }

  return { workbench, machine, test, stored };
}

/** Waits until the cards have these titles, in this order. */
export function shows(screen: Screen, ...titles: string[]): Promise<void> {
  return eventually(async () => assert.deepEqual(await screen.titles(), titles));
}
