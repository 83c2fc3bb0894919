/** Team memory is a scope of its own, which counts only once it is trusted. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { markdown } from "../support/showcase.ts";

const { workbench, machine, test, stored } = sharedPanel();

// This comes first, since only a project without Git can be mistaken for a new one.
test("a renamed folder is offered its project", {}, async (screen, library) => {
  machine.write(path.join(library, "workspaces/old-1/MEMORY.md"), markdown({ title: "Ash" }));
  const seen = { remote: null, clone: null, key: "old-1" };
  machine.write(path.join(library, ".state/checkouts.json"), JSON.stringify({ [`${machine.project}-old`]: seen }));
  await machine.op("add", { title: "Elm" });
  await screen.button("Link…").click();
  await screen.answer("Link");
  await eventually(async () => assert.deepEqual(await stored({ scope: "project" }), ["Ash"]));
  await screen.button("Link…").waitFor({ state: "hidden" });
});

test("a repository is trusted, exported, a memory muted, and the trust ended", {}, async (screen) => {
  const git = (...words: string[]) =>
    machine.run("git", ["-c", "user.name=Teammate", "-c", "user.email=team@example.invalid", ...words]);
  fs.mkdirSync(path.join(machine.project, ".memark"));
  fs.writeFileSync(path.join(machine.project, ".memark", "oak.md"), markdown({ title: "Oak" }));
  const meta = { when: { paths: ["gen/"] }, cites: [{ path: "cart.py" }], expires: "2999-01-31" };
  machine.write(path.join(machine.project, ".memark", "yew.md"), `<!-- meta: ${JSON.stringify(meta)} -->\n## Yew\n`);
  await git("init", "--quiet", "--initial-branch=main");
  await git("add", ".memark");
  await git("commit", "--quiet", "--message=Add a memory");
  await git("remote", "add", "origin", machine.project);
  await git("fetch", "--quiet");
  await machine.op("add", { title: "Elm" });

  await screen.button("Do not show again").click();
  await screen.button("Review and trust…").waitFor({ state: "hidden" });
  await screen.go("Team");
  await screen.button("Review and trust…").click();
  await screen.dialog.getByText(/Cites cart\.py · Expires .*2999/).waitFor();
  await screen.dialog.getByText(".memark/oak.md · Teammate").waitFor();
  assert.deepEqual(await stored({ team: true }), []);
  await screen.answer("Trust");
  await screen.card("Oak").getByText("Teammate").waitFor();

  await screen.button("Export to AGENTS.md…").click();
  await screen.dialog.getByLabel("Also write path rules for Cursor").check();
  await screen.dialog.getByRole("heading", { name: ".cursor/rules/memark-yew-" }).waitFor();
  assert.ok(!fs.existsSync(path.join(machine.project, "AGENTS.md")));
  await screen.answer("Export");
  assert.match(fs.readFileSync(path.join(machine.project, "AGENTS.md"), "utf8"), /rules=cursor[^]*## Oak/);
  await workbench.command("Memark: Export Team Memory to AGENTS.md...");
  await screen.dialog.getByText("The export is up to date.").waitFor();
  await screen.closeDialogs();

  await screen.rightClick(screen.card("Oak"), "Mute");
  await screen.card("Oak").getByText("Muted").waitFor();

  await screen.button("Stop trusting…").click();
  await screen.answer("Stop trusting");
  await eventually(async () => assert.deepEqual(await stored({ team: true }), []));
});
