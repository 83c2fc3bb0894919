import { titleLines } from "../../shared/descriptions.ts";
import type { Panel } from "../core/panel.ts";
import { confirm } from "../ui/prompts.tsx";
import { offerUndo } from "./undo.ts";

/** Resolves a sync service's conflict copy, or a file with Git's conflict markers, after showing what that does. */
export function resolveConflict(panel: Panel, path: string): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const [file] = (await panel.bridge.call("resolve", { paths: [path] })).files;
    if (!file) return;
    const { copyOf, count, titles } = file;
    const text = [
      copyOf
        ? t("The copy is deleted, and {path} is kept.", { path: copyOf })
        : t("The file keeps the first version of each conflict."),
      count
        ? t(
            "{count} memory from the other version goes to the inbox.|{count} memories from the other version go to the inbox.",
            { count },
          )
        : t("The other version has nothing new."),
      t("This can be undone."),
    ].join(" ");
    const title = t("Resolve the conflict in {path}?", { path });
    if (!(await confirm(panel, { title, text, items: titleLines(t, titles, count), button: t("Resolve") }))) return;
    await panel.write("resolve", { paths: [path], apply: true });
    offerUndo(panel, t("Resolved the conflict."));
  });
}
