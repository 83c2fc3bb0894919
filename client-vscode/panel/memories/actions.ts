/** Actions on memories. An action on several asks first and states the count. Its notice has an Undo button. */

import type { Request } from "../../shared/generated/operations.ts";
import type { Panel } from "../core/panel.ts";
import { type Folder, type Project, scopeOf } from "../core/types.ts";
import { confirm } from "../ui/prompts.tsx";
import { offerUndo } from "./undo.ts";

type Ids = readonly string[];

export function change(panel: Panel, ids: Ids, button: string, fields: Omit<Request<"batch">, "ids">): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Change {count} memory?|Change {count} memories?", { count: ids.length }),
    button,
    run: () => panel.write("batch", { ids, ...fields }),
    done: (count) => t("Changed {count} memory.|Changed {count} memories.", { count }),
  });
}

export function moveToFolder(panel: Panel, ids: Ids, folder: Folder | null): Promise<void> {
  return move(panel, folder?.name ?? panel.t("Unfiled"), { ids, folder: folder?.id ?? "" });
}

export function moveToScope(panel: Panel, ids: Ids, project: Project | null): Promise<void> {
  return move(panel, project?.name ?? panel.t("Global"), { ids, ...scopeOf(project?.key ?? null) });
}

function move(panel: Panel, place: string, request: Request<"move">): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question:
      request.ids.length > 1 &&
      t("Move {count} memory to {place}?|Move {count} memories to {place}?", { count: request.ids.length, place }),
    button: t("Move"),
    run: () => panel.write("move", request),
    done: (count) => t("Moved {count} memory to {place}.|Moved {count} memories to {place}.", { count, place }),
  });
}

export function accept(panel: Panel, ids: Ids, options: Omit<Request<"accept">, "ids"> = {}): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Accept {count} memory?|Accept {count} memories?", { count: ids.length }),
    button: t("Accept"),
    run: () => panel.write("accept", { ids, ...options, apply: true }),
    done: (count) => t("Accepted {count} memory.|Accepted {count} memories.", { count }),
  });
}

/** Accepts the memories in `ids` that need no individual decision. Later arrivals stay in the inbox. */
export function acceptAll(panel: Panel, ids: Ids, folder?: string): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { skipped } = await panel.bridge.call("accept", { all: true, folder });
    const left = skipped.filter((memory) => ids.includes(memory.id));
    const ready = ids.filter((id) => !left.some((memory) => memory.id === id));
    if (!ready.length) throw new Error(left[0]?.message);
    await perform(panel, {
      question: t("Accept {count} memory?|Accept {count} memories?", { count: ready.length }),
      text: left.length
        ? t(
            "{count} other memory must be reviewed on its own and stays in the inbox.|{count} other memories must be reviewed one by one and stay in the inbox.",
            { count: left.length },
          )
        : undefined,
      button: t("Accept"),
      run: () => panel.write("accept", { ids: ready, folder, apply: true }),
      done: (count) => t("Accepted {count} memory.|Accepted {count} memories.", { count }),
    });
  });
}

export function archive(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Archive {count} memory?|Archive {count} memories?", { count: ids.length }),
    button: t("Move to the archive"),
    run: () => panel.write("archive", { ids, apply: true }),
    done: (count) => t("Archived {count} memory.|Archived {count} memories.", { count }),
  });
}

export function restore(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Restore {count} memory?|Restore {count} memories?", { count: ids.length }),
    button: t("Restore"),
    run: () => panel.write("restore", { ids, apply: true }),
    done: (count) => t("Restored {count} memory.|Restored {count} memories.", { count }),
  });
}

export function trash(panel: Panel, ids: Ids, title?: string): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: title
      ? t("Move “{title}” to the trash?", { title })
      : t("Move {count} memory to the trash?|Move {count} memories to the trash?", { count: ids.length }),
    button: t("Move to the trash"),
    run: () => panel.write("trash", { ids, apply: true }),
    done: (count) => t("Moved {count} memory to the trash.|Moved {count} memories to the trash.", { count }),
  });
}

export function purge(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const title = t("Permanently delete {count} memory?|Permanently delete {count} memories?", { count: ids.length });
    const text = t("The deletion also applies to every device that syncs, and cannot be reversed from the trash.");
    if (!(await confirm(panel, { title, text, button: t("Delete permanently"), irreversible: true }))) return;
    const { count } = await panel.write("purge", { ids, apply: true });
    panel.notify(t("Permanently deleted {count} memory.|Permanently deleted {count} memories.", { count }));
  });
}

interface Action {
  question: string | false;
  text?: string;
  button: string;
  run: () => Promise<{ count: number }>;
  done: (count: number) => string;
}

function perform(panel: Panel, { question, text, button, run, done }: Action): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const explanation = [text, t("This can be undone.")].filter(Boolean).join(" ");
    if (question && !(await confirm(panel, { title: question, text: explanation, button }))) return;
    const { count } = await run();
    if (count) offerUndo(panel, done(count));
    else panel.notify(t("Nothing was changed."));
  });
}
