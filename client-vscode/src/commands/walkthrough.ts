import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";

const WAIT_MS = 1500;

/** VS Code opens a walkthrough by itself only for an extension that is installed while it runs. */
export async function welcome({ globalState, extension }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get("welcomed")) return;
  await globalState.update("welcomed", true);
  if (!vscode.workspace.getConfiguration("workbench.welcomePage").get<boolean>("walkthroughs.openOnInstall")) return;

  // VS Code loads extensions' walkthroughs only after the first request for one, and shows its own in the meantime.
  await openWalkthrough(extension.id);
  for (let repeat = 0; repeat < 3; repeat++) {
    await setTimeout(WAIT_MS);
    // A tab with an input shows a file or similar, which means that the user has moved on.
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    if (!tab || tab.input) return;
    await openWalkthrough(extension.id);
  }
}

export async function openWalkthrough(extension: string): Promise<void> {
  await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extension}#start`);
}
