/** A small library with enough content to fill every view. */

import { createHash } from "node:crypto";

import { callTool, prompt, runCommand } from "./agent.ts";
import type { Machine } from "./machine.ts";

export interface Note {
  title: string;
  body?: string;
  /** How many days ago it was written. */
  age?: number;
  meta?: object;
}

export function idOf(title: string): string {
  return `mem_${createHash("sha256").update(title).digest("hex").slice(0, 32)}`;
}

export function markdown(...notes: Note[]): string {
  return notes
    .map(({ title, body = "", age = 0, meta }) => {
      const created = new Date(Date.now() - age * 86_400_000).toISOString().replace(/\.\d+/, "");
      return `<!-- memory:${idOf(title)} -->\n<!-- meta: ${JSON.stringify({ created, ...meta })} -->\n## ${title}\n\n${body}\n`;
    })
    .join("\n");
}

/** An inbox whose queue shows these titles in this order. */
export function pending(...titles: string[]): { "inbox.md": string } {
  return { "inbox.md": markdown(...titles.map((title) => ({ title, meta: { home: {} } })).reverse()) };
}

const note = (age: number, title: string, body: string, meta: object = {}): Note => ({ title, body, age, meta });
const PROPOSED = { home: {}, source: "auto" };

export async function showcase(machine: Machine): Promise<void> {
  const folders = {
    Conventions: [
      note(21, "Install with pnpm, never npm", "The lock file is pnpm's, and CI rejects a `package-lock.json`.", {
        tags: ["build"],
        pinned: true,
      }),
      note(
        12,
        "Never push to main",
        "Open a pull request, even for one line. Main is deployed as soon as it is green.",
        { tags: ["git"] },
      ),
      note(5, "Prefer small commits", "One change each, with an imperative subject and a body that says **why**.", {
        tags: ["git"],
      }),
      note(30, "Prefer real databases to mocks in tests", "A mocked query once hid a broken migration for a week.", {
        tags: ["testing"],
      }),
    ],
    Architecture: [
      note(
        9,
        "Money is stored in integer cents",
        "Every amount is a `bigint` with a currency beside it. Rounding happens once, in the invoice.",
        { tags: ["database"] },
      ),
      note(
        3,
        "Orders are written through the outbox",
        "The order and its event share a transaction:\n\n1. write both rows\n2. the relay publishes the event\n\n```sql\nSELECT * FROM outbox WHERE sent_at IS NULL;\n```\n\n> See [the pattern](https://example.com/outbox).",
        { tags: ["database", "queue"] },
      ),
      note(16, "Search is rebuilt every night at 02:00 UTC", "Until then, new products are found only by their SKU."),
    ],
    Releases: [
      note(40, "Releases go out on Tuesdays", "The release branch is cut on Monday evening.", { tags: ["deploy"] }),
      note(2, "Releases go out on Thursdays", "The release branch is cut on Wednesday, after the smoke tests.", {
        tags: ["deploy"],
      }),
      note(
        6,
        "Always migrate before deploying",
        "Run `make migrate` against staging first. The old code has to work with the new schema.",
        { tags: ["deploy", "database"] },
      ),
    ],
  };
  for (const [index, [name, notes]] of Object.entries(folders).entries()) {
    const header = `---\nid: fld_000000000000000${index}\nname: ${name}\norder: ${index + 1}\n---\n\n`;
    machine.write(`folders/${name}.md`, header + markdown(...notes));
  }
  machine.write(
    "MEMORY.md",
    markdown(
      note(8, "I prefer short answers", "Lead with the result. Skip the summary of what was just done.", {
        tags: ["style"],
      }),
      note(60, "The office VPN drops idle connections", "After ten minutes without traffic.", { enabled: false }),
    ),
  );
  machine.write(
    "inbox.md",
    markdown(
      note(
        0.2,
        "Flaky checkout tests come from the shared clock",
        "Freeze time with `useFakeTimers` in each test, and not once for the file.\n\n- `cart.test.ts`\n- `coupon.test.ts`",
        { ...PROPOSED, tags: ["testing"] },
      ),
      note(0.1, "Search is rebuilt every night at 04:00 UTC", "It moved, to keep clear of the backup.", PROPOSED),
    ),
  );
  machine.write(
    "archive.md",
    markdown(note(90, "The API ran on Node 18", "Until the upgrade in spring.", { home: {} })),
  );
  machine.write("trash.md", markdown(note(15, "Staging is down today", "The disk is full.", { home: {} })));
  await machine.op("add", {
    title: "The shop's dev server listens on port 8123",
    body: "Port 3000 belongs to the storybook.",
    project: true,
  });
  await callTool(machine, "memory_revise", {
    id: idOf("Money is stored in integer cents"),
    body: "Every amount is a `bigint` with a currency beside it. Rounding happens once, in the invoice.\n\nYen have no cents, so read the exponent from the currency.",
  });
  await machine.op("sessions.default", { mode: "all" });
  const guard = { title: "Never force a push", commands: ["git push --force"], guard: "deny", project: true } as const;
  const { id } = await machine.op("add", { ...guard, body: "It loses commits." });
  await machine.op("edit", { id, body: "It loses other people's commits. Use `--force-with-lease`." });
  await prompt(machine, "checkout", "Fix the checkout");
  await runCommand(machine, "checkout", "git push --force");
  machine.write(
    `${machine.project}/AGENTS.md`,
    "## Lint with Biome\n\nRun `pnpm lint` before a commit.\n\n## Never push to main\n\nOpen a pull request, even for one line. Main is deployed as soon as it is green.\n",
  );
  machine.write(`${machine.home}/.claude/settings.json`, '{\n  "theme": "dark"\n}\n');
}
