/** The context menus for folders, projects and tags. */

import { useState } from "preact/hooks";

import type { MenuEntry } from "../core/overlays.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import type { Folder, Project } from "../core/types.ts";
import { offerUndo } from "../memories/undo.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { askForName, confirm } from "../ui/prompts.tsx";
import { addToSession } from "./sessions.ts";

/** Asks for a name and creates the folder, and then calls `then` with it. */
export async function createFolder(panel: Panel, then?: (folder: Folder) => unknown): Promise<void> {
  const { t } = panel;
  const folder = await askForName(panel, {
    title: t("New folder"),
    label: t("Name"),
    button: t("Create"),
    save: (name) => panel.write("folders.create", { name }),
  });
  if (folder) then?.(folder);
}

export function folderMenu(panel: Panel, folder: Folder): MenuEntry[] {
  const { t } = panel;
  const order = panel.overview?.folders.filter((other) => !other.temporary).map((other) => other.id) ?? [];
  const shift = (by: number) => () => panel.attempt(() => panel.write("folders.move", { folder: folder.id, by }));
  const rename = () =>
    askForName(panel, {
      title: t("Rename the folder"),
      label: t("Name"),
      button: t("Rename"),
      initial: folder.name,
      save: (name) => panel.write("folders.rename", { folder: folder.id, name }),
    });
  return [
    !folder.temporary && addToSession(panel, { folders: [folder.id] }),
    "separator",
    { label: t("Rename…"), run: rename },
    { label: t("Move up"), disabled: folder.temporary || order[0] === folder.id, run: shift(-1) },
    { label: t("Move down"), disabled: folder.temporary || order.at(-1) === folder.id, run: shift(1) },
    "separator",
    {
      label: t("Delete the folder…"),
      run: () => panel.overlays.ask((close) => <DeleteFolder folder={folder} close={close} />),
    },
  ];
}

function DeleteFolder({ folder, close }: { folder: Folder; close: () => void }) {
  const panel = usePanel();
  const { t } = panel;
  const [contents, setContents] = useState<"keep" | "trash">("keep");
  const count = folder.count + folder.pending;

  async function remove() {
    await panel.write("folders.delete", { folder: folder.id, contents, apply: true });
    close();
    offerUndo(panel, t("Deleted the folder {name}.", { name: folder.name }));
  }

  return (
    <Dialog
      title={t("Delete the folder {name}?", { name: folder.name })}
      submit={t("Delete")}
      onSubmit={remove}
      onCancel={close}
    >
      {count > 0 && (
        <SelectField
          label={t("The {count} memory in this folder|The {count} memories in this folder", { count })}
          value={contents}
          onChange={setContents}
          options={[
            ["keep", t("Move to Unfiled")],
            ["trash", t("Move to the trash")],
          ]}
        />
      )}
      <p>{t("This can be undone.")}</p>
    </Dialog>
  );
}

export function linkProject(panel: Panel, { key, name, count }: Project, to: Project): Promise<void> {
  const { t } = panel;
  const title = t("Link {name} to {other}?", { name, other: to.name });
  const text = `${t("The project's {count} memory moves to {other}, along with its daily logs, inbox, archive and trash.|The project's {count} memories move to {other}, along with its daily logs, inbox, archive and trash.", { count, other: to.name })} ${t("This can be undone.")}`;
  return panel.attempt(async () => {
    if (!(await confirm(panel, { title, text, button: t("Link") }))) return;
    await panel.write("projects.link", { key, to: to.key, apply: true });
    offerUndo(panel, t("Linked {name} to {other}.", { name, other: to.name }));
  });
}

export function projectMenu(panel: Panel, project: Project): MenuEntry[] {
  const { t } = panel;
  const { key, name, localOnly, linkedTo } = project;
  const others = panel.overview?.projects.filter((other) => other.key !== key && !other.linkedTo) ?? [];
  if (linkedTo)
    return [{ label: t("Unlink"), run: () => panel.attempt(() => panel.write("projects.unlink", { key })) }];

  async function toggleLocalOnly() {
    const question = {
      title: t("Allow {name} to sync?", { name }),
      text: t("The project's memories will be uploaded whenever sync is on."),
      button: t("Allow sync"),
    };
    if (!localOnly || (await confirm(panel, question)))
      await panel.write("projects.set", { key, localOnly: !localOnly });
  }

  const save = (next: string) => panel.write("projects.set", { key, name: next });
  return [
    {
      label: t("Rename…"),
      run: () =>
        askForName(panel, {
          title: t("Rename the project"),
          label: t("Name"),
          button: t("Rename"),
          initial: name,
          save,
        }),
    },
    { label: t("Local only"), hint: t("never synced"), checked: localOnly, run: () => panel.attempt(toggleLocalOnly) },
    others.length > 0 && {
      label: t("Same project as"),
      items: others.map((to) => ({ label: to.name, run: () => linkProject(panel, project, to) })),
    },
  ];
}

export function tagMenu(panel: Panel, tag: string): MenuEntry[] {
  const { t } = panel;

  async function remove() {
    const { count } = await panel.bridge.call("tags.delete", { tag });
    const text = `${t("The tag is removed from {count} memory.|The tag is removed from {count} memories.", { count })} ${t("This can be undone.")}`;
    if (!(await confirm(panel, { title: t("Delete the tag {tag}?", { tag }), text, button: t("Delete") }))) return;
    await panel.write("tags.delete", { tag, apply: true });
    offerUndo(panel, t("Deleted the tag {tag}.", { tag }));
  }

  async function rename() {
    // Unlike the count in the navigation, this count includes the inbox, the archive and the trash.
    const { count } = await panel.bridge.call("tags.delete", { tag });
    const title = t("Rename the tag on {count} memory|Rename the tag on {count} memories", { count });
    await askForName(panel, { title, label: t("Name"), button: t("Rename"), initial: tag, save });
  }

  async function save(typed: string) {
    const { name, merges } = await panel.bridge.call("tags.rename", { tag, name: typed });
    const question = {
      title: t("Merge the tag {tag} into {name}?", { tag, name }),
      text: `${t("The tag {name} already exists, so the two tags become one.", { name })} ${t("This can be undone.")}`,
      button: t("Merge"),
    };
    if (merges && !(await confirm(panel, question))) return false;
    const place = panel.place.value;
    const { count } = await panel.write("tags.rename", { tag, name, apply: true });
    if (place.view === "tag" && place.name === tag) panel.go({ view: "tag", name });
    if (count) offerUndo(panel, t("Changed {count} memory.|Changed {count} memories.", { count }));
    return true;
  }

  return [
    { label: t("Rename…"), run: () => panel.attempt(rename) },
    { label: t("Delete the tag…"), run: () => panel.attempt(remove) },
  ];
}
