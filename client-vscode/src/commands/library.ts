/** Library commands that work without opening the panel. */

import * as vscode from "vscode";

import { undoQuestion } from "../../shared/descriptions.ts";
import type { Call } from "../../shared/protocol.ts";
import { t, withoutLinks } from "../language.ts";
import type { Panel } from "../panel.ts";

export async function syncNow(call: Call, panel: Panel): Promise<void> {
  const { status, received, conflicts } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: t("Syncing memories") },
    () => call("sync", {}),
  );
  if (status === "off") {
    panel.show({ view: "sync" });
  } else if (conflicts === 0) {
    void vscode.window.showInformationMessage(
      t("Synced and received {count} change.|Synced and received {count} changes.", { count: received }),
    );
  } else {
    const message = t(
      "Synced with {count} conflict. The other version is in the inbox.|Synced with {count} conflicts. The other versions are in the inbox.",
      { count: conflicts },
    );
    void vscode.window.showWarningMessage(message, t("Review")).then((answer) => {
      if (answer) panel.show({ view: "inbox" });
    });
  }
}

export async function undo(call: Call): Promise<void> {
  const preview = await call("undo", {});
  const { title, text, items } = undoQuestion(t, preview);
  const detail = [text, "", ...items].join("\n").trim();
  if (await vscode.window.showWarningMessage(withoutLinks(title), { modal: true, detail }, t("Undo"))) {
    await call("undo", { apply: true, plan: preview.plan });
  }
}

/** The server asks the user to confirm, and then edits the text in the editor. */
export async function rewriteOpenFile(call: Call, action: "migrate" | "compact"): Promise<void> {
  // The server's commands exist only once it is running. This call waits for that, or throws the reason why it is not.
  await call("config.get", {});
  const uri = vscode.window.activeTextEditor?.document.uri.toString();
  await vscode.commands.executeCommand(`memark.editor.${action}`, { uri });
}
