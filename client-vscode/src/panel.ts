/** The editor tab that holds the panel's webview. What it draws is in ../panel. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";

import { tr } from "./language.ts";
import type { Change, Context, Destination, FromPanel, ToPanel } from "./protocol.ts";
import { failureOf } from "./refusal.ts";
import type { Handlers } from "./services.ts";

export const PANEL = "memark.panel";

export class Panel implements vscode.WebviewPanelSerializer {
  private tab: vscode.WebviewPanel | undefined;
  private isListening = false;
  private destination: Destination | undefined;

  constructor(
    private readonly extension: vscode.Uri,
    private readonly services: Handlers,
    private context: Context,
  ) {}

  show(destination?: Destination): void {
    this.destination = destination;
    if (this.tab) {
      this.tab.reveal();
      this.navigate();
    } else {
      const options = { retainContextWhenHidden: true };
      this.adopt(vscode.window.createWebviewPanel(PANEL, tr("Memories"), vscode.ViewColumn.Active, options));
    }
  }

  /** VS Code brings the tab back after a reload, with the state that the page saved. */
  deserializeWebviewPanel(tab: vscode.WebviewPanel): Promise<void> {
    // It does so only once the tab is looked at. The restored one may hold unsaved text, so it wins.
    this.tab?.dispose();
    this.adopt(tab);
    return Promise.resolve();
  }

  tell(changes: Change[]): void {
    this.post({ type: "changed", changes });
  }

  setContext(context: Context): void {
    if (context.locale === this.context.locale && context.session === this.context.session) return;
    this.context = context;
    if (this.tab) this.tab.title = tr("Memories");
    this.post({ type: "context", context });
  }

  private adopt(tab: vscode.WebviewPanel): void {
    const files = vscode.Uri.joinPath(this.extension, "dist", "panel");
    this.tab = tab;
    this.isListening = false;
    tab.title = tr("Memories");
    tab.iconPath = vscode.Uri.joinPath(this.extension, "media", "icon.png");
    tab.onDidDispose(() => {
      if (this.tab === tab) this.tab = undefined;
    });
    tab.webview.onDidReceiveMessage((message: FromPanel) => this.receive(tab, message));
    tab.webview.options = { enableScripts: true, localResourceRoots: [files] };
    const values: Record<string, string> = {
      lang: this.context.locale === "zh" ? "zh-CN" : "en",
      nonce: randomBytes(16).toString("hex"),
      source: tab.webview.cspSource,
      files: tab.webview.asWebviewUri(files).toString(),
    };
    const page = readFileSync(vscode.Uri.joinPath(this.extension, "media", "panel.html").fsPath, "utf8");
    tab.webview.html = page.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values[name] ?? whole);
  }

  private async receive(tab: vscode.WebviewPanel, message: FromPanel): Promise<void> {
    if (message.type === "ready") {
      this.isListening = true;
      this.post({ type: "context", context: this.context });
      this.navigate();
      return;
    }
    const { id, service, request } = message;
    let reply: ToPanel;
    try {
      reply = { type: "result", id, result: await this.services[service](request as never) };
    } catch (error) {
      reply = { type: "failure", id, failure: failureOf(error) };
    }
    if (this.tab === tab) this.post(reply);
  }

  private navigate(): void {
    if (this.isListening && this.destination) {
      this.post({ type: "navigate", destination: this.destination });
      this.destination = undefined;
    }
  }

  private post(message: ToPanel): void {
    if (this.isListening) void this.tab?.webview.postMessage(message);
  }
}
