import type { Panel } from "../core/panel.ts";
import { confirm } from "../ui/questions.tsx";

/** Say what was just done, with a button that undoes that and nothing done since. */
export function offerUndo(panel: Panel, text: string): void {
  const preview = panel.host.call("undo", {});
  preview.catch(() => null);
  const run = () => panel.attempt(async () => undo(panel, (await preview).plan));
  panel.overlays.notify({ severity: "info", text, action: { label: panel.t("Undo"), run } });
}

export function undoLast(panel: Panel): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { label, plan, reversed } = await panel.host.call("undo", {});
    const text = t(
      "{count} memory or file goes back to how it was.|{count} memories or files go back to how they were.",
      { count: reversed },
    );
    if (await confirm(panel, { title: t("Undo “{label}”?", { label }), text, button: t("Undo") }))
      await undo(panel, plan);
  });
}

async function undo(panel: Panel, plan: string): Promise<void> {
  const { t } = panel;
  const count = (await panel.write("undo", { plan, apply: true })).skipped.length;
  panel.say(
    count
      ? t(
          "Undone, except for {count} memory that has changed since.|Undone, except for {count} memories that have changed since.",
          { count },
        )
      : t("Undone."),
  );
}
