import { setTimeout } from "node:timers/promises";

import * as vscode from "vscode";

const RETRIES = 3;
const WAIT_MS = 1500;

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
  const { tabGroups } = vscode.window;
  const open = () => vscode.commands.executeCommand("workbench.action.openWalkthrough", `${extension}#start`);
  await open();
  for (let retry = 0; retry < RETRIES; retry++) {
    const opened = tabGroups.activeTabGroup.activeTab;
    await setTimeout(WAIT_MS);
    const tab = tabGroups.activeTabGroup.activeTab;
    const hasMovedOn = !tab || tab.input !== undefined || (opened && opened !== tab);
    if (hasMovedOn || tab.label.includes("Memark")) return;
    await tabGroups.close(tab);
    await open();
  }
}
