/** Changes to memories. One to several asks first and states the count, and each can be undone from its notice. */

import type { Request } from "../../src/generated/operations.ts";
import type { Panel } from "../core/panel.ts";
import { type Folder, type Project, scopeOf } from "../core/shapes.ts";
import { confirm } from "../ui/questions.tsx";
import { offerUndo } from "./undo.ts";

type Ids = readonly string[];

export function change(panel: Panel, ids: Ids, button: string, fields: Omit<Request<"batch">, "ids">): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Change {count} memories?", { count: ids.length }),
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
    question: request.ids.length > 1 && t("Move {count} memories to {place}?", { count: request.ids.length, place }),
    button: t("Move"),
    run: () => panel.write("move", request),
    done: (count) => t("Moved {count} memory to {place}.|Moved {count} memories to {place}.", { count, place }),
  });
}

export function accept(panel: Panel, ids: Ids, how: Omit<Request<"accept">, "ids"> = {}): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Accept {count} memory?|Accept {count} memories?", { count: ids.length }),
    button: t("Accept"),
    run: () => panel.write("accept", { ids, ...how, apply: true }),
    done: (count) => t("Accepted {count} memory.|Accepted {count} memories.", { count }),
  });
}

/** Accept those of these that need no decision of their own. What arrives meanwhile stays in the inbox. */
export function acceptAll(panel: Panel, ids: Ids, folder?: string): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { skipped } = await panel.host.call("accept", { all: true, folder });
    const left = skipped.filter((each) => ids.includes(each.id));
    const ready = ids.filter((id) => !left.some((each) => each.id === id));
    if (!ready.length) throw new Error(left[0]?.message);
    await perform(panel, {
      question: t("Accept {count} memory?|Accept {count} memories?", { count: ready.length }),
      text: left.length
        ? t(
            "{count} more needs a decision of its own, and stays in the inbox.|{count} more need a decision of their own, and stay in the inbox.",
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
    question: ids.length > 1 && t("Archive {count} memories?", { count: ids.length }),
    button: t("Move to the archive"),
    run: () => panel.write("archive", { ids, apply: true }),
    done: (count) => t("Archived {count} memory.|Archived {count} memories.", { count }),
  });
}

export function restore(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Restore {count} memories?", { count: ids.length }),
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
    const title = t("Delete {count} memory for good?|Delete {count} memories for good?", { count: ids.length });
    const text = t("They are also deleted on every device that syncs. The trash cannot bring them back.");
    if (!(await confirm(panel, { title, text, button: t("Delete for good"), final: true }))) return;
    const { count } = await panel.write("purge", { ids, apply: true });
    panel.say(t("Deleted {count} memory for good.|Deleted {count} memories for good.", { count }));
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
    else panel.say(t("Nothing needed to change."));
  });
}
