import * as vscode from "vscode";

import { offerToChat } from "./chat.ts";
import { registerCommands } from "./commands/table.ts";
import { locale, useLanguage } from "./language.ts";
import { Model } from "./model.ts";
import { Panel, PANEL } from "./panel.ts";
import { projectFolder } from "./server/program.ts";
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
  const panel = new Panel(context.extensionUri, services(server), { locale: locale(), session: null });
  const preview = new Preview(server, model);

  context.subscriptions.push(
    vscode.window.registerWebviewPanelSerializer(PANEL, panel),
    showTree("memark.library", model, drawLibrary),
    showTree("memark.sessions", model, drawSessions),
    showStatus(model),
    preview.register(),
    ...registerCommands({ id: context.extension.id, server, model, panel, preview, log }),
    ...restartWhenNeeded(server),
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

function restartWhenNeeded(server: Server): vscode.Disposable[] {
  let folder = projectFolder()?.uri.fsPath;
  return [
    vscode.workspace.onDidGrantWorkspaceTrust(() => server.restart()),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration("memark.path") || change.affectsConfiguration("memark.python")) {
        void server.restart();
      }
    }),
    vscode.workspace.onDidChangeWorkspaceFolders(() => {
      if (folder === projectFolder()?.uri.fsPath) return;
      folder = projectFolder()?.uri.fsPath;
      void server.restart();
    }),
  ];
}

/** VS Code opens a walkthrough by itself only for an extension that is installed while it runs. */
async function welcome({ globalState }: vscode.ExtensionContext): Promise<void> {
  if (globalState.get("welcomed")) return;
  await globalState.update("welcomed", true);
  if (vscode.workspace.getConfiguration("workbench.welcomePage").get<boolean>("walkthroughs.openOnInstall", true)) {
    await vscode.commands.executeCommand("memark.ui.getStarted");
  }
}
