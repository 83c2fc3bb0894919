/** What the timeline and the health page share. */

import type { Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import { usePanel } from "../core/panel.ts";

export type LoggedEvent = Result<"sessions.log">["events"][number];

const COLOURS = {
  snapshot: "blue",
  update: "purple",
  prompt: "green",
  tool: "green",
  subagent: "blue",
  note: "lines",
  ask: "yellow",
  deny: "red",
};

export function eventColour(event: LoggedEvent["event"]) {
  return { "--colour": `var(--vscode-charts-${COLOURS[event]})` };
}

export function eventName(t: Translate, event: LoggedEvent["event"]): string {
  return {
    snapshot: t("Snapshot"),
    update: t("Update"),
    prompt: t("With a prompt"),
    tool: t("With a tool call"),
    subagent: t("Rules for a subagent"),
    note: t("A note for the agent"),
    ask: t("A call needed approval"),
    deny: t("A call was refused"),
  }[event];
}

/** A memory's title, which opens its history. */
export function MemoryLink({ id, title }: { id: string; title: string }) {
  const panel = usePanel();
  return (
    <button type="button" class="label" title={title} onClick={() => panel.go({ view: "history", memory: id })}>
      <bdi>{title}</bdi>
    </button>
  );
}
