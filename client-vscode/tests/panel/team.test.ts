/** Team memory is a scope of its own, which counts only once it is trusted. */

import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";

import { eventually } from "../support/eventually.ts";
import { sharedPanel } from "../support/panel.ts";
import { markdown } from "../support/showcase.ts";

const { machine, test, stored } = sharedPanel();

test("a repository is trusted, a memory muted, and the trust ended", {}, async (screen) => {
  const git = (...words: string[]) =>
    machine.run("git", ["-c", "user.name=Teammate", "-c", "user.email=team@example.invalid", ...words]);
  fs.mkdirSync(path.join(machine.project, ".memark"));
  fs.writeFileSync(path.join(machine.project, ".memark", "oak.md"), markdown({ title: "Oak" }));
  await git("init", "--quiet", "--initial-branch=main");
  await git("add", ".memark");
  await git("commit", "--quiet", "--message=Add a memory");
  await git("remote", "add", "origin", machine.project);
  await git("fetch", "--quiet");
  await machine.op("add", { title: "Elm" });

  await screen.go("Team");
  await screen.button("Review and trust…").click();
  await screen.dialog.getByText(".memark/oak.md · Teammate").waitFor();
  assert.deepEqual(await stored({ team: true }), []);
  await screen.answer("Trust");
  await screen.card("Oak").getByText("Teammate").waitFor();

  await screen.rightClick(screen.card("Oak"), "Mute");
  await screen.card("Oak").getByText("Muted").waitFor();

  await screen.button("Stop trusting…").click();
  await screen.answer("Stop trusting");
  await eventually(async () => assert.deepEqual(await stored({ team: true }), []));
});
