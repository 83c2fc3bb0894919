/** Actions on memories. An action on several asks first and states the count. Its notice has an Undo button. */

import { titleLines } from "../../shared/descriptions.ts";
import type { Request, Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import type { Panel } from "../core/panel.ts";
import { shelfOf } from "../core/place.ts";
import { type Folder, type Project, scopeOf } from "../core/types.ts";
import { confirm } from "../ui/prompts.tsx";
import { offerUndo } from "./undo.ts";

type Ids = readonly string[];

/** A folder or a scope to move memories to. */
export interface MoveTarget {
  name: string;
  request: Pick<Request<"move">, "folder" | "scope" | "projectKey">;
}

export function toFolder({ t }: Panel, folder: Folder | null): MoveTarget {
  return { name: folder?.name ?? t("Unfiled"), request: { folder: folder?.id ?? "" } };
}

export function toScope({ t }: Panel, project: Project | null): MoveTarget {
  return { name: project?.name ?? t("Global"), request: scopeOf(project?.key ?? null) };
}

export function change(panel: Panel, ids: Ids, button: string, fields: Omit<Request<"batch">, "ids">): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Change {count} memory?|Change {count} memories?", { count: ids.length }),
    button,
    run: () => panel.write("batch", { ids, ...fields }),
    done: ({ count }) => t("Changed {count} memory.|Changed {count} memories.", { count }),
  });
}

/** Puts memories from the open list in a folder or a scope. From the archive or the trash, that restores them. */
export function putIn(panel: Panel, ids: Ids, target: MoveTarget): Promise<void> {
  return isRestorable(panel) ? restore(panel, ids, target) : move(panel, ids, target);
}

/** The label of a menu whose entries call `putIn`. */
export function putInLabel(panel: Panel): string {
  return isRestorable(panel) ? panel.t("Restore to") : panel.t("Move to");
}

/** Changes the folder or the scope of memories, and leaves them on their shelf. */
export function move(panel: Panel, ids: Ids, { name: place, request }: MoveTarget): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question:
      ids.length > 1 &&
      t("Move {count} memory to {place}?|Move {count} memories to {place}?", { count: ids.length, place }),
    button: t("Move"),
    run: () => panel.write("move", { ids, ...request }),
    done: (result) =>
      describePlaces(t, result, place, (count) =>
        t("Moved {count} memory to {place}.|Moved {count} memories to {place}.", { count, place }),
      ),
  });
}

export function restore(panel: Panel, ids: Ids, target?: MoveTarget): Promise<void> {
  const { t } = panel;
  const place = target?.name;
  return perform(panel, {
    question: ids.length > 1 && t("Restore {count} memory?|Restore {count} memories?", { count: ids.length }),
    button: t("Restore"),
    run: () => panel.write("restore", { ids, ...target?.request, apply: true }),
    done: (result) =>
      describePlaces(t, result, place, (count) =>
        place === undefined
          ? t("Restored {count} memory.|Restored {count} memories.", { count })
          : t("Restored {count} memory to {place}.|Restored {count} memories to {place}.", { count, place }),
      ),
  });
}

/** Accepts the version of a memory that is on screen. */
export function acceptShown(
  panel: Panel,
  { id, version }: { id: string; version: string },
  options: Omit<Request<"accept">, "ids" | "versions"> = {},
): Promise<void> {
  return perform(panel, { ...acceptance(panel, { ids: [id], versions: [version], ...options }), question: false });
}

/** Accepts memories that may not be on screen. The question names them, and holds only for their present text. */
export function accept(panel: Panel, ids: Ids, folder?: string, text?: string): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { count, titles, versions, warnings } = await panel.bridge.call("accept", { ids, folder });
    await perform(panel, {
      ...acceptance(panel, { ids, folder, versions }),
      question: t("Accept {count} memory?|Accept {count} memories?", { count }),
      text,
      items: [...titleLines(t, titles, count), ...warnings],
    });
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
    const text = t(
      "{count} other memory must be reviewed on its own and stays in the inbox.|{count} other memories must be reviewed one by one and stay in the inbox.",
      { count: left.length },
    );
    await accept(panel, ready, folder, left.length ? text : undefined);
  });
}

export function archive(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return perform(panel, {
    question: ids.length > 1 && t("Archive {count} memory?|Archive {count} memories?", { count: ids.length }),
    button: t("Move to the archive"),
    run: () => panel.write("archive", { ids, apply: true }),
    done: ({ count }) => t("Archived {count} memory.|Archived {count} memories.", { count }),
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
    done: ({ count }) => t("Moved {count} memory to the trash.|Moved {count} memories to the trash.", { count }),
  });
}

export function purge(panel: Panel, ids: Ids): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const preview = await panel.bridge.call("purge", { ids });
    const question = {
      title: t("Permanently delete {count} memory?|Permanently delete {count} memories?", { count: preview.count }),
      text: t("The deletion also applies to every device that syncs, and cannot be reversed from the trash."),
      items: titleLines(t, preview.titles, preview.count),
      button: t("Delete permanently"),
      irreversible: true,
    };
    if (!(await confirm(panel, question))) return;
    const { count } = await panel.write("purge", { ids, apply: true });
    panel.notify(t("Permanently deleted {count} memory.|Permanently deleted {count} memories.", { count }));
  });
}

interface Action<R> {
  /** The title of the confirmation, or false to act without asking. */
  question: string | false;
  text?: string;
  items?: string[];
  button: string;
  run: () => Promise<R>;
  /** Returns the text of the notice. */
  done: (result: R) => string;
}

function perform<R extends { count: number }>(panel: Panel, action: Action<R>): Promise<void> {
  const { t } = panel;
  const { question, items, button } = action;
  return panel.attempt(async () => {
    const text = [action.text, t("This can be undone.")].filter(Boolean).join(" ");
    if (question && !(await confirm(panel, { title: question, text, items, button }))) return;
    const result = await action.run();
    if (result.count) offerUndo(panel, action.done(result));
    else panel.notify(t("Nothing was changed."));
  });
}

function acceptance(panel: Panel, request: Request<"accept">): Omit<Action<Result<"accept">>, "question"> {
  const { t } = panel;
  return {
    button: t("Accept"),
    run: () => panel.write("accept", { ...request, apply: true }),
    done: ({ count }) => t("Accepted {count} memory.|Accepted {count} memories.", { count }),
  };
}

function isRestorable(panel: Panel): boolean {
  const shelf = shelfOf(panel.place.value);
  return shelf === "archive" || shelf === "trash";
}

/** Says where memories are after a move or a restore. `live` describes the ones that are on no shelf. */
function describePlaces(
  t: Translate,
  { count, inInbox, inArchive, inTrash }: Result<"move">,
  place: string | undefined,
  live: (count: number) => string,
): string {
  const liveCount = count - inInbox - inArchive - inTrash;
  const sentences =
    place === undefined
      ? [
          inInbox &&
            t("{count} memory is back in the inbox.|{count} memories are back in the inbox.", { count: inInbox }),
          inArchive &&
            t("{count} memory is back in the archive.|{count} memories are back in the archive.", { count: inArchive }),
        ]
      : [
          inInbox &&
            t(
              "{count} memory is in the inbox, and goes to {place} when you accept it.|{count} memories are in the inbox, and go to {place} when you accept them.",
              { count: inInbox, place },
            ),
          inArchive &&
            t(
              "{count} memory is in the archive, and goes to {place} when you restore it.|{count} memories are in the archive, and go to {place} when you restore them.",
              { count: inArchive, place },
            ),
          inTrash &&
            t(
              "{count} memory is in the trash, and goes to {place} when you restore it.|{count} memories are in the trash, and go to {place} when you restore them.",
              { count: inTrash, place },
            ),
        ];
  return [liveCount && live(liveCount), ...sentences].filter(Boolean).join(" ");
}
