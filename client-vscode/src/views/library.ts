/** The sidebar's Library view. Each row opens the inbox, a folder, a project, the archive or the trash in the panel. */

import * as vscode from "vscode";

import type { Destination } from "../../shared/protocol.ts";
import { t, translator } from "../language.ts";
import type { ViewState } from "./model.ts";
import { action, type TreeContent, type Row } from "./tree.ts";

export function libraryTree({ overview }: ViewState): TreeContent {
  const { counts } = overview;
  const folders = overview.folders.map(({ id, name, count, pending, temporary }) => ({
    ...place(name, "symbol-folder", count, temporary ? { view: "inbox", folder: id } : { view: "folder", id }),
    ...(temporary
      ? { description: t("{count} to review", { count: pending }), accessibilityInformation: undefined }
      : { contextValue: "folder", targetId: id }),
  }));
  const projects = overview.projects
    .filter((project) => !project.linkedTo)
    .map(({ key, name, count, root, current, localOnly }) => ({
      ...place(name, localOnly ? "lock" : current ? "root-folder-opened" : "root-folder", count, {
        view: "project",
        project: key,
      }),
      tooltip: [root ?? name, ...(localOnly ? [t("This project is local only and is never synced.")] : [])].join("\n"),
    }));
  return {
    title: t("Library"),
    badge: { value: counts.inbox, tooltip: counts.inbox ? t("{count} to review", { count: counts.inbox }) : "" },
    rows: [
      place(t("All memories"), "library", counts.live, { view: "all" }),
      place(t("Inbox"), "inbox", counts.inbox, { view: "inbox" }),
      ...group("folders", t("Folders"), "folder-library", [
        ...folders,
        place(t("Unfiled"), "files", counts.unfiled, { view: "unfiled" }),
      ]),
      ...group("projects", t("Projects"), "project", projects),
      place(t("Archive"), "archive", counts.archive, { view: "archive" }),
      place(t("Trash"), "trash", counts.trash, { view: "trash" }),
    ],
  };
}

function place(label: string, icon: string, count: number, destination: Destination): Row {
  return {
    ...action(JSON.stringify(destination), label, icon, "open", destination),
    description: translator().number(count),
    accessibilityInformation: { label: `${label}, ${t("{count} memory|{count} memories", { count })}` },
  };
}

function group(id: string, label: string, icon: string, children: Row[]): Row[] {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return children.length ? [{ id, label, iconPath: new vscode.ThemeIcon(icon), children, collapsibleState }] : [];
}
