/** Commands on the library that need no page of the panel. */

import * as vscode from "vscode";

import { tr, withoutLinks } from "../language.ts";
import type { Panel } from "../panel.ts";
import type { Call } from "../protocol.ts";

export async function syncNow(call: Call, panel: Panel): Promise<void> {
  const { status, received, conflicts } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: tr("Syncing memories") },
    () => call("sync", {}),
  );
  if (status === "off") {
    panel.show({ view: "sync" });
  } else if (conflicts === 0) {
    void vscode.window.showInformationMessage(tr("Synced. Changes received: {received}.", { received }));
  } else {
    const message = tr("Synced. Conflicts: {conflicts}. The other versions are in the inbox.", { conflicts });
    void vscode.window.showWarningMessage(message, tr("Review")).then((answer) => {
      if (answer) panel.show({ view: "inbox" });
    });
  }
}

export async function undo(call: Call): Promise<void> {
  const { label, plan, reversed, skipped } = await call("undo", {});
  const detail = [tr("Memories and files that go back: {count}.", { count: reversed })];
  if (skipped.length) detail.push(tr("Changed since, and left as they are: {count}.", { count: skipped.length }));
  const question = withoutLinks(tr("Undo “{label}”?", { label }));
  if (await vscode.window.showWarningMessage(question, { modal: true, detail: detail.join("\n") }, tr("Undo"))) {
    await call("undo", { apply: true, plan });
  }
}

/** The server asks its own question, and edits the text in the editor. */
export async function rewriteOpenFile(call: Call, how: "migrate" | "compact"): Promise<void> {
  // The server's commands exist only once it is up, and this waits for that or says why it is not.
  await call("config.get", {});
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  await vscode.commands.executeCommand(`memark.editor.${how}`, { uri });
}
