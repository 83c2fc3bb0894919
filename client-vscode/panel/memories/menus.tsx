/** The context menus for one or more memories. */

import { useState } from "preact/hooks";

import type { MenuEntry, MenuItem } from "../core/overlays.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import type { Card, Folder, Shelf } from "../core/types.ts";
import { startEditing, startMerging } from "../editor/draft.ts";
import { createFolder } from "../navigation/menus.tsx";
import { addToSession } from "../navigation/sessions.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { allTags, TagsField, type TagsValue } from "../ui/TagsField.tsx";
import {
  accept,
  acceptShown,
  archive,
  change,
  move,
  purge,
  putIn,
  putInLabel,
  restore,
  toFolder,
  toScope,
  trash,
} from "./actions.ts";
import { share, takeBack } from "./sharing.tsx";
import { strengthNames, strengthReason } from "./strength.ts";
import { offerUndo } from "./undo.ts";

/** The memories that a menu acts on, all from one shelf. For a single memory, `card` lets the menu show its state. */
export interface MenuTarget {
  ids: string[];
  shelf: Shelf;
  card?: Card;
}

export function memoryMenu(panel: Panel, target: MenuTarget): MenuEntry[] {
  const { t } = panel;
  const { ids, shelf, card } = target;
  const set = (label: string, fields: Parameters<typeof change>[3]): MenuItem => ({
    label,
    run: () => change(panel, ids, label, fields),
  });
  const history: MenuEntry = card
    ? { label: t("History…"), run: () => panel.go({ view: "history", memory: card.id }) }
    : false;
  if (card?.team) {
    return [
      { label: t("Edit…"), run: () => panel.attempt(() => startEditing(panel, card.id)) },
      { label: t("Open in file"), run: () => openInFile(panel, card) },
      history,
      addToSession(panel, { memories: ids }),
      "separator",
      card.enabled ? set(t("Mute"), { enabled: false }) : set(t("Unmute"), { enabled: true }),
      { label: t("Take back from the team…"), run: () => takeBack(panel, ids) },
    ];
  }
  const editable = shelf === null || shelf === "inbox";
  return [
    shelf === "inbox" && { label: t("Accept"), run: () => (card ? acceptShown(panel, card) : accept(panel, ids)) },
    shelf === "inbox" &&
      !card?.proposal && { label: t("Accept and share…"), run: () => share(panel, { ids, accept: true }) },
    !editable && { label: t("Restore"), run: () => restore(panel, ids) },
    card ? { label: t("Edit…"), run: () => panel.attempt(() => startEditing(panel, card.id)) } : false,
    card ? { label: t("Open in file"), run: () => openInFile(panel, card) } : false,
    history,
    shelf === null && !card?.journal && addToSession(panel, { memories: ids }),
    shelf === null && !card?.journal && { label: t("Share with the team…"), run: () => share(panel, { ids }) },
    "separator",
    editable && !card?.pinned && set(t("Pin"), { pinned: true }),
    editable && card?.pinned !== false && set(t("Unpin"), { pinned: false }),
    editable && !card?.enabled && set(t("Enable"), { enabled: true }),
    editable && card?.enabled !== false && set(t("Disable"), { enabled: false }),
    editable && { label: t("Strength"), items: strengthEntries(panel, target) },
    editable && { label: t("Add tags…"), run: () => askForTags(panel, ids) },
    "separator",
    {
      label: putInLabel(panel),
      items: folderEntries(panel, (folder) => putIn(panel, ids, toFolder(panel, folder)), card),
    },
    { label: t("Scope"), items: scopeEntries(panel, target) },
    card && editable && !card.proposal ? { label: t("Duplicate"), run: () => duplicate(panel, card) } : false,
    shelf === null &&
      ids.length > 1 && { label: t("Merge…"), run: () => panel.attempt(() => startMerging(panel, ids)) },
    "separator",
    shelf === null && { label: t("Move to the archive"), run: () => archive(panel, ids) },
    shelf === "trash"
      ? { label: t("Delete permanently…"), run: () => purge(panel, ids) }
      : { label: t("Delete…"), run: () => trash(panel, ids, card?.title) },
  ];
}

export function folderEntries(
  panel: Panel,
  choose: (folder: Folder | null) => unknown,
  card?: Pick<Card, "folder">,
): MenuEntry[] {
  const { t } = panel;
  return [
    ...(panel.overview?.folders ?? []).map((folder) => ({
      label: folder.name,
      checked: card && card.folder === folder.name,
      run: () => choose(folder),
    })),
    { label: t("Unfiled"), checked: card && card.folder === null, run: () => choose(null) },
    "separator",
    { label: t("New folder…"), run: () => createFolder(panel, choose) },
  ];
}

export function scopeEntries(panel: Panel, { ids, card }: MenuTarget): MenuEntry[] {
  const projects = panel.overview?.projects.filter((project) => !project.linkedTo) ?? [];
  return [null, ...projects].map((project) => ({
    label: project?.name ?? panel.t("Global"),
    checked: card && card.homed && card.project === (project?.key ?? null),
    run: () => move(panel, ids, toScope(panel, project)),
  }));
}

function strengthEntries(panel: Panel, { ids, card }: MenuTarget): MenuEntry[] {
  const { t } = panel;
  const infer = t("Infer from the text");
  return [
    ...(["rule", "preference", "fact"] as const).map((strength) => ({
      label: strengthNames(t)[strength],
      checked: card && card.strength === strength,
      hint: card?.strength === strength ? strengthReason(card.strengthReason, t) : undefined,
      run: () => change(panel, ids, strengthNames(t)[strength], { strength }),
    })),
    "separator",
    { label: infer, run: () => change(panel, ids, infer, { strength: "auto" }) },
  ];
}

export function openInFile(panel: Panel, { path, line }: { path: string; line?: number }): Promise<void> {
  return panel.attempt(() => panel.bridge.request("openFile", { path, line }));
}

function duplicate(panel: Panel, { id }: Card): Promise<void> {
  return panel.attempt(async () => {
    await panel.write("duplicate", { id });
    offerUndo(panel, panel.t("Made a copy."));
  });
}

export function askForTags(panel: Panel, ids: string[]): Promise<unknown> {
  return panel.overlays.ask((close) => <AddTags ids={ids} close={close} />);
}

function AddTags({ ids, close }: { ids: string[]; close: () => void }) {
  const panel = usePanel();
  const { t } = panel;
  const [tags, setTags] = useState<TagsValue>({ chosen: [], typed: "" });

  async function add() {
    const { count } = await panel.write("tags.add", { ids, tags: allTags(tags) });
    close();
    if (count) offerUndo(panel, t("Changed {count} memory.|Changed {count} memories.", { count }));
  }

  const title = t("Add tags to {count} memory|Add tags to {count} memories", { count: ids.length });
  return (
    <Dialog title={title} submit={t("Add")} canSubmit={allTags(tags).length > 0} onSubmit={add} onCancel={close}>
      <TagsField value={tags} onChange={setTags} autofocus />
      <p class="hint">{t("Existing tags are kept.")}</p>
    </Dialog>
  );
}
