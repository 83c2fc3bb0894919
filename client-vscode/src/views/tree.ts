import * as vscode from "vscode";

import { t } from "../language.ts";
import type { ViewModel, ViewState } from "./model.ts";

export interface Row extends Omit<vscode.TreeItem, "id"> {
  /** VS Code uses the id to remember whether the row is selected and expanded. */
  id: string;
  children?: Row[];
  /** The id of the session or folder that the row's menu acts on. */
  targetId?: string;
}

export interface TreeContent {
  title: string;
  rows: Row[];
  message?: string;
  badge?: vscode.ViewBadge;
}

/** Creates a sidebar view that is rebuilt whenever the model changes. */
export function showTree(id: string, model: ViewModel, build: (state: ViewState) => TreeContent): vscode.Disposable {
  const changed = new vscode.EventEmitter<undefined>();
  let rows: Row[] = [];
  const view = vscode.window.createTreeView<Row>(id, {
    treeDataProvider: {
      onDidChangeTreeData: changed.event,
      getTreeItem: (row) => Object.assign(new vscode.TreeItem(""), row),
      getChildren: (row) => (row ? row.children : rows),
    },
  });
  view.message = t("Starting…");
  const subscription = model.onDidChange(() => {
    const content: Partial<TreeContent> = model.state
      ? build(model.state)
      : { message: model.failure?.message ?? t("Starting…"), rows: model.failure ? failureActions() : [] };
    view.title = content.title ?? view.title;
    view.message = content.message;
    view.badge = content.badge ?? { value: 0, tooltip: "" };
    // An unnecessary refresh would close a tooltip and make a screen reader start again.
    if (JSON.stringify(content.rows) === JSON.stringify(rows)) return;
    rows = content.rows ?? [];
    changed.fire(undefined);
  });
  return vscode.Disposable.from(view, changed, subscription);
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

function failureActions(): Row[] {
  return [action("restart", t("Try Again"), "refresh", "restart"), action("log", t("Show Log"), "output", "showLog")];
}
