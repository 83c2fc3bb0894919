import * as vscode from "vscode";

import { registerMcpServer } from "./chat.ts";
import { registerCommands } from "./commands/table.ts";
import { welcome } from "./commands/walkthrough.ts";
import { translator, useLanguage } from "./language.ts";
import { Panel, PANEL } from "./panel.ts";
import { Server } from "./server/server.ts";
import { services } from "./services.ts";
import { showCitations } from "./views/citations.ts";
import { libraryTree } from "./views/library.ts";
import { ViewModel } from "./views/model.ts";
import { Preview } from "./views/preview.ts";
import { sessionsTree } from "./views/sessions.ts";
import { showStatus } from "./views/status.ts";
import { showTree } from "./views/tree.ts";

let running: Server | undefined;

export function activate(context: vscode.ExtensionContext): void {
  // Use the last known language until the server reports the setting.
  useLanguage(context.globalState.get("language", "auto"));
  const log = vscode.window.createOutputChannel("Memark", { log: true });
  const server = (running = new Server(context, log));
  const model = new ViewModel(server);
  const panel = new Panel(context, services(server), { locale: translator().locale, session: null });
  const preview = new Preview(server, model);

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PANEL, panel),
    showTree("memark.library", model, libraryTree),
    showTree("memark.sessions", model, sessionsTree),
    showStatus(model),
    showCitations(server),
    preview.register(),
    ...registerCommands({ id: context.extension.id, server, model, panel, preview, log }),
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restartIfNeeded()),
    vscode.workspace.onDidChangeWorkspaceFolders(() => server.restartIfNeeded()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration("memark") && server.restartIfNeeded(),
    ),
    server.onWillStart(() => model.clearFailure()),
    server.onDidChange((changes) => {
      panel.notifyChanged(changes);
      if (changes.some((change) => change !== "sync" && change !== "errors")) void model.refresh();
    }),
    model.onDidChange(() => {
      if (!model.state) return;
      const { language, current } = model.state;
      if (language !== context.globalState.get("language", "auto"))
        void context.globalState.update("language", language);
      panel.setContext({ locale: translator().locale, session: current?.id ?? null });
    }),
  );
  void server.restart();
  registerMcpServer(context, server);
  void welcome(context);
}

export async function deactivate(): Promise<void> {
  await running?.stop();
}
