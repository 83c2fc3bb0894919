import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";

const ATTEMPTS = 8;

/** VS Code opens a walkthrough by itself only for an extension that is installed while it runs. */
export async function welcome({ globalState, extension }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get("welcomed")) return;
  await globalState.update("welcomed", true);
  if (vscode.workspace.getConfiguration("workbench.welcomePage").get<boolean>("walkthroughs.openOnInstall", true)) {
    await openWalkthrough(extension.id);
  }
}

/** VS Code learns of walkthroughs some time after it is first asked for one, and until then shows its own. */
export async function openWalkthrough(extension: string): Promise<void> {
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    await vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extension}#start`);
    await setTimeout(1000);
    const tab = vscode.window.tabGroups.activeTabGroup.activeTab;
    // A tab with an input is a file or the like, which the person has moved on to.
    if (tab?.input || tab?.label.includes("Memark")) return;
  }
}
