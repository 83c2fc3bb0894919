/** The sidebar's shelves, folders and projects. Each row opens its place in the panel. */

import * as vscode from "vscode";

import { locale, tr } from "../language.ts";
import type { Snapshot } from "../model.ts";
import type { Destination } from "../protocol.ts";
import { action, type Drawing, type Row } from "./tree.ts";
import { memories } from "./wording.ts";

export function drawLibrary({ overview }: Snapshot): Drawing {
  const { counts } = overview;
  const folders = overview.folders.map(({ id, name, count, pending, temporary }) => ({
    ...place(name, "symbol-folder", count, temporary ? { view: "inbox", folder: id } : { view: "folder", id }),
    ...(temporary
      ? { description: tr("{count} to review", { count: pending }), accessibilityInformation: undefined }
      : { contextValue: "folder", subject: id }),
  }));
  const projects = overview.projects
    .filter((project) => !project.linkedTo)
    .map(({ key, name, count, root, current, localOnly }) => ({
      ...place(name, localOnly ? "lock" : current ? "root-folder-opened" : "root-folder", count, {
        view: "project",
        project: key,
      }),
      tooltip: [root ?? name, ...(localOnly ? [tr("Local only: it is never synced.")] : [])].join("\n"),
    }));
  return {
    title: tr("Library"),
    badge: { value: counts.inbox, tooltip: counts.inbox ? tr("{count} to review", { count: counts.inbox }) : "" },
    rows: [
      place(tr("All memories"), "library", counts.live, { view: "all" }),
      place(tr("Inbox"), "inbox", counts.inbox, { view: "inbox" }),
      ...group("folders", tr("Folders"), "folder-library", [
        ...folders,
        place(tr("Unfiled"), "files", counts.unfiled, { view: "unfiled" }),
      ]),
      ...group("projects", tr("Projects"), "project", projects),
      place(tr("Archive"), "archive", counts.archive, { view: "archive" }),
      place(tr("Trash"), "trash", counts.trash, { view: "trash" }),
    ],
  };
}

function place(label: string, icon: string, count: number, destination: Destination): Row {
  return {
    ...action(JSON.stringify(destination), label, icon, "open", destination),
    description: count.toLocaleString(locale()),
    accessibilityInformation: { label: `${label}, ${memories(count)}` },
  };
}

function group(id: string, label: string, icon: string, children: Row[]): Row[] {
  const collapsibleState = vscode.TreeItemCollapsibleState.Expanded;
  return children.length ? [{ id, label, iconPath: new vscode.ThemeIcon(icon), children, collapsibleState }] : [];
}
