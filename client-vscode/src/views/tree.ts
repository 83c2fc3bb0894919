import * as vscode from "vscode";

import { tr } from "../language.ts";
import type { Model, Snapshot } from "../model.ts";

export interface Row extends Omit<vscode.TreeItem, "id"> {
  /** VS Code keeps a row's selection and folding by it. */
  id: string;
  children?: Row[];
  /** The session or folder that the row's menu acts on. */
  subject?: string;
}

export interface Drawing {
  title: string;
  rows: Row[];
  message?: string;
  badge?: vscode.ViewBadge;
}

/** A view of the sidebar that is drawn afresh whenever the model changes. */
export function showTree(id: string, model: Model, draw: (snapshot: Snapshot) => Drawing): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  let rows: Row[] = [];
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => Object.assign(new vscode.TreeItem(""), row),
      getChildren: (row) => (row ? row.children : rows),
    },
  });
  view.message = tr("Starting…");
  const listening = model.onDidChange(() => {
    const drawing: Partial<Drawing> = model.snapshot
      ? draw(model.snapshot)
      : { message: model.failure?.message ?? tr("Starting…"), rows: model.failure ? waysOut() : [] };
    view.title = drawing.title ?? view.title;
    view.message = drawing.message;
    view.badge = drawing.badge ?? { value: 0, tooltip: "" };
    // Redrawing closes a tooltip, and makes a screen reader start again.
    if (JSON.stringify(drawing.rows) === JSON.stringify(rows)) return;
    rows = drawing.rows ?? [];
    changed.fire(undefined);
  });
  return vscode.Disposable.from(view, changed, listening);
}

/** A row that runs one of the extension's commands. */
export function action(id: string, label: string, icon: string, command: string, ...parameters: unknown[]): Row {
  return {
    id,
    label,
    iconPath: new vscode.ThemeIcon(icon),
    command: { title: label, command: `memark.ui.${command}`, arguments: parameters },
  };
}

function waysOut(): Row[] {
  return [action("restart", tr("Try Again"), "refresh", "restart"), action("log", tr("Show Log"), "output", "showLog")];
}
