/** The editor tab that holds the panel's webview. What it draws is in ../panel. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";

import { tr } from "./language.ts";
import type { Change, Context, Destination, FromPanel, ToPanel } from "./protocol.ts";
import { failureOf } from "./refusal.ts";
import type { Handlers } from "./services.ts";

export const PANEL = "memark.panel";

interface Tab {
  view: vscode.WebviewPanel;
  isListening: boolean;
  /** Where to go once the page listens. */
  destination?: Destination;
}

export class Panel implements vscode.WebviewPanelSerializer {
  /**
   * Usually one. After a reload VS Code hands over a tab only once it is looked at, and another can
   * be open by then. Either may hold unsaved text, so both stay.
   */
  private tabs: Tab[] = [];

  constructor(
    private readonly extension: vscode.Uri,
    private readonly services: Handlers,
    private context: Context,
  ) {}

  show(destination?: Destination): void {
    const options = { retainContextWhenHidden: true };
    const tab =
      this.tabs.find((each) => each.view.visible) ??
      this.tabs[0] ??
      this.adopt(vscode.window.createWebviewPanel(PANEL, tr("Memories"), vscode.ViewColumn.Active, options));
    tab.view.reveal();
    tab.destination = destination;
    this.navigate(tab);
  }

  /** VS Code brings the tab back after a reload, with the state that the page saved. */
  deserializeWebviewPanel(view: vscode.WebviewPanel): Promise<void> {
    this.adopt(view);
    return Promise.resolve();
  }

  tell(changes: Change[]): void {
    for (const tab of this.tabs) this.post(tab, { type: "changed", changes });
  }

  setContext(context: Context): void {
    if (context.locale === this.context.locale && context.session === this.context.session) return;
    this.context = context;
    for (const tab of this.tabs) {
      tab.view.title = tr("Memories");
      this.post(tab, { type: "context", context });
    }
  }

  private adopt(view: vscode.WebviewPanel): Tab {
    const tab = { view, isListening: false };
    this.tabs.push(tab);
    view.title = tr("Memories");
    view.iconPath = vscode.Uri.joinPath(this.extension, "media", "icon.png");
    view.onDidDispose(() => {
      tab.isListening = false;
      this.tabs = this.tabs.filter((each) => each !== tab);
    });
    view.webview.onDidReceiveMessage((message: FromPanel) => this.receive(tab, message));
    this.load(view.webview);
    return tab;
  }

  private load(webview: vscode.Webview): void {
    const files = vscode.Uri.joinPath(this.extension, "dist", "panel");
    const values: Record<string, string> = {
      lang: this.context.locale === "zh" ? "zh-CN" : "en",
      nonce: randomBytes(16).toString("hex"),
      source: webview.cspSource,
      files: webview.asWebviewUri(files).toString(),
    };
    const page = readFileSync(vscode.Uri.joinPath(this.extension, "media", "panel.html").fsPath, "utf8");
    webview.options = { enableScripts: true, localResourceRoots: [files] };
    webview.html = page.replace(/\{\{(\w+)\}\}/g, (whole, name: string) => values[name] ?? whole);
  }

  private async receive(tab: Tab, message: FromPanel): Promise<void> {
    if (message.type === "ready") {
      tab.isListening = true;
      this.post(tab, { type: "context", context: this.context });
      this.navigate(tab);
      return;
    }
    const { id, service, request } = message;
    try {
      this.post(tab, { type: "result", id, result: await this.services[service](request as never) });
    } catch (error) {
      this.post(tab, { type: "failure", id, failure: failureOf(error) });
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
