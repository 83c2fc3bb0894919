/** The editor tab that holds the panel's webview. What it draws is in ../panel. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";

import { tr } from "./language.ts";
import { type Change, type Context, type Destination, type FromPanel, type ToPanel, Refusal } from "./protocol.ts";
import type { Handlers } from "./services.ts";

export const PANEL = "memark.panel";

interface Tab {
  view: vscode.WebviewPanel;
  isListening: boolean;
  /** Where to go once the page listens. */
  destination?: Destination;
}

export class Panel implements vscode.WebviewPanelSerializer {
  private tab: Tab | undefined;

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly services: Handlers,
    private context: Context,
  ) {}

  /** Without a destination, an open tab stays where it is. */
  show(destination: Destination | undefined = this.tab ? this.tab.destination : { view: "all" }): void {
    const options = { retainContextWhenHidden: true };
    const tab =
      this.tab ??
      this.adopt(vscode.window.createWebviewPanel(PANEL, tr("Memories"), vscode.ViewColumn.Active, options));
    tab.view.reveal();
    tab.destination = destination;
    this.navigate(tab);
  }

  /** After a reload VS Code hands over a tab only once it is looked at, and another can be open by then. */
  deserializeWebviewPanel(view: vscode.WebviewPanel): Promise<void> {
    if (this.tab) {
      view.dispose();
      this.show();
    } else {
      this.adopt(view);
    }
    return Promise.resolve();
  }

  tell(changes: Change[]): void {
    if (this.tab) this.post(this.tab, { type: "changed", changes });
  }

  setContext(context: Context): void {
    if (context.locale === this.context.locale && context.session === this.context.session) return;
    this.context = context;
    if (!this.tab) return;
    this.tab.view.title = tr("Memories");
    this.post(this.tab, { type: "context", context });
  }

  private adopt(view: vscode.WebviewPanel): Tab {
    const tab = (this.tab = { view, isListening: false });
    view.title = tr("Memories");
    view.iconPath = vscode.Uri.joinPath(this.extension.extensionUri, "media", "icon.png");
    view.onDidDispose(() => {
      tab.isListening = false;
      this.tab = undefined;
    });
    view.webview.onDidReceiveMessage((message: FromPanel) => this.receive(tab, message));
    this.load(view.webview);
    return tab;
  }

  private load(webview: vscode.Webview): void {
    const files = vscode.Uri.joinPath(this.extension.extensionUri, "dist", "panel");
    const values: Record<string, string> = {
      lang: this.context.locale === "zh" ? "zh-CN" : "en",
      nonce: randomBytes(16).toString("hex"),
      source: webview.cspSource,
      files: webview.asWebviewUri(files).toString(),
    };
    const page = readFileSync(this.extension.asAbsolutePath("media/panel.html"), "utf8");
    webview.options = { enableScripts: true, localResourceRoots: [files] };
    webview.html = page.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values[name] ?? whole);
  }

  private async receive(tab: Tab, message: FromPanel): Promise<void> {
    const storage = this.extension.workspaceState;
    const kept = storage.get<Record<string, unknown>>(PANEL, {});
    if (message.type === "keep") return storage.update(PANEL, { ...kept, [message.key]: message.value });
    if (message.type === "ready") {
      tab.isListening = true;
      this.post(tab, { type: "start", kept });
      this.post(tab, { type: "context", context: this.context });
      this.navigate(tab);
      return;
    }
    const { id, service, request } = message;
    try {
      this.post(tab, { type: "result", id, result: await this.services[service](request as never) });
    } catch (error) {
      const { code, message } = Refusal.from(error);
      this.post(tab, { type: "failure", id, code, message });
    }
  }

  private navigate(tab: Tab): void {
    if (tab.isListening && tab.destination) {
      this.post(tab, { type: "navigate", destination: tab.destination });
      tab.destination = undefined;
    }
  }

  private post(tab: Tab, message: ToPanel): void {
    if (tab.isListening) void tab.view.webview.postMessage(message);
  }
}
