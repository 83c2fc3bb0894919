import { undoQuestion } from "../../shared/descriptions.ts";
import type { Panel } from "../core/panel.ts";
import { confirm } from "../ui/prompts.tsx";

/** Shows a notice about the last change. Its Undo button fails if another change has been made since. */
export function offerUndo(panel: Panel, text: string): void {
  const preview = panel.bridge.call("undo", {});
  preview.catch(() => null);
  const run = () => panel.attempt(async () => undo(panel, (await preview).plan));
  panel.overlays.notify({ severity: "info", text, action: { label: panel.t("Undo"), run } });
}

export function undoLast(panel: Panel): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const preview = await panel.bridge.call("undo", {});
    if (await confirm(panel, { ...undoQuestion(t, preview), button: t("Undo") })) await undo(panel, preview.plan);
  });
}

async function undo(panel: Panel, plan: string): Promise<void> {
  const { t } = panel;
  const count = (await panel.write("undo", { plan, apply: true })).skipped.length;
  panel.notify(
    count
      ? t(
          "Undone, except for {count} memory that has changed since.|Undone, except for {count} memories that have changed since.",
          { count },
        )
      : t("Undone."),
  );
}
