import * as vscode from "vscode";

import { offerToChat } from "./chat.ts";
import { registerCommands } from "./commands/table.ts";
import { welcome } from "./commands/walkthrough.ts";
import { locale, useLanguage } from "./language.ts";
import { Model } from "./model.ts";
import { Panel, PANEL } from "./panel.ts";
import { Server } from "./server/server.ts";
import { services } from "./services.ts";
import { drawLibrary } from "./views/library.ts";
import { Preview } from "./views/preview.ts";
import { drawSessions } from "./views/sessions.ts";
import { showStatus } from "./views/status.ts";
import { showTree } from "./views/tree.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  // Until the server has said which language is set, the last one is the best guess.
  useLanguage(context.globalState.get("language", "auto"));
  const log = vscode.window.createOutputChannel("Memark", { log: true });
  const server = (running = new Server(context, log));
  const model = new Model(server);
  const panel = new Panel(context, services(server), { locale: locale(), session: null });
  const preview = new Preview(server, model);

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PANEL, panel),
    showTree("memark.library", model, drawLibrary),
    showTree("memark.sessions", model, drawSessions),
    showStatus(model),
    preview.register(),
    ...registerCommands({ id: context.extension.id, server, model, panel, preview, log }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.reconsider()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.reconsider()),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration("memark") && server.reconsider()),
    server.onWillStart(() => model.forgetFailure()),
    server.onDidChange((changes) => {
      panel.tell(changes);
      if (changes.some((change) => change !== "sync" && change !== "errors")) void model.refresh();
    }),
    model.onDidChange(() => {
      if (!model.snapshot) return;
      const { language, current } = model.snapshot;
      if (language !== context.globalState.get("language", "auto"))
        void context.globalState.update("language", language);
      panel.setContext({ locale: locale(), session: current?.id ?? null });
    }),
  );
  void server.restart();
  offerToChat(context, server);
  void welcome(context);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
