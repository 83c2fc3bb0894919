/** Visits every view of the showcase library without changing anything. */

import type { Screen } from "./screen.ts";

export async function tour(screen: Screen, check: (view: string) => Promise<void>): Promise<void> {
  const { t, frame } = screen;
  const escape = () => frame.page().keyboard.press("Escape");
  const cancel = () => screen.answer(t("Cancel"));
  const fromMenu = async (label: string) => {
    await screen.button(t("Library actions")).click();
    await screen.choose(label);
  };
  const see = async (view: string, text: string | RegExp) => {
    await screen.text(text).waitFor();
    await check(view);
  };

  await screen.go(t("All memories"));
  await screen.button(t("Cards")).click();
  await frame.locator(".navigation .meter").waitFor({ state: "attached" });
  await see("cards", "Install with pnpm");

  await screen.rightClick(screen.card("Never push to main"), t("Strength"));
  await see("menu", t("Infer from the text"));
  await escape();
  await escape();

  await screen.button(t("List")).click();
  await screen.select("Never push to main", "Prefer small commits");
  await see("list", t("{count} selected", { count: 2 }));
  await screen.grid.press("Delete");
  await see("confirmation", t("This can be undone."));
  await cancel();
  await screen.button(t("Cards")).click();

  await screen.search.fill("release branch");
  await see("search", t("Best match first"));
  await screen.search.fill("zebra");
  await see("no-results", t("Search the archive"));

  await screen.go("Architecture");
  await screen.card("Orders are written through the outbox").click();
  await see("editor", t("Open in file"));
  await screen.button(t("Preview"), screen.dialog).click();
  await see("preview", "the pattern");
  await cancel();

  await screen.go(t("Inbox"));
  await screen.card("Money is stored in integer cents").click();
  await see("revision", t("Accept as a separate memory"));
  await screen.card("Search is rebuilt every night at 04:00 UTC").click();
  await see("inbox", t("Accept as its replacement"));

  await screen.go(t("Archive"));
  await see("archive", "The API ran on Node 18");
  await screen.go(t("Trash"));
  await see("trash", "Staging is down today");
  await screen.go(t("Capacity"));
  await see("capacity", t("The longest memories"));
  await screen.go(t("Health"));
  await see("health", t("The costliest memories"));
  await screen.text(t("Select all but guards")).scrollIntoViewIfNeeded();
  await see("health-unused", t("Select all but guards"));
  await screen.go(t("Timeline"));
  await see("timeline", t("A call was refused"));
  await screen.button("Never force a push").click();
  await see("history", t("Version {number}", { number: 2 }));

  await screen.go(t("Agents"));
  await see("agents", "Claude Code");
  await screen.button(t("Connect"), frame.getByRole("group", { name: "Claude Code" })).click();
  await see("connect", "settings.json");
  await cancel();

  await screen.go(t("Sync"));
  await frame.getByLabel(t("Sync through")).selectOption("git");
  await see("sync", t("Password or token"));
  await screen.go(t("Settings"));
  await see("settings", t("Storage location"));

  await fromMenu(t("Import"));
  await see("import", "AGENTS.md");
  await screen.button(t("Preview…")).click();
  await see("import-preview", "Lint with Biome");
  await cancel();
  await fromMenu(t("Export"));
  await see("export", t("Include the trash"));
  await cancel();
}
