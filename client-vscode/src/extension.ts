import * as vscode from "vscode";

import { offerToChat } from "./chat.ts";
import { locale } from "./language.ts";
import { Panel, PANEL } from "./panel.ts";
import { Server } from "./server/server.ts";
import { services } from "./services.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  const log = vscode.window.createOutputChannel("Memark", { log: true });
  const server = (running = new Server(context, log));
  const panel = new Panel(context.extensionUri, services(server), { locale: locale(), session: null });
  void server.restart();
  const status = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  status.text = "$(bookmark) Memark";
  status.command = "memark.ui.open";
  status.show();
  offerToChat(context, server);
  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PANEL, panel),
    vscode.commands.registerCommand("memark.ui.open", () => panel.show()),
    server.onDidChange((changes) => panel.tell(changes)),
  );
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
