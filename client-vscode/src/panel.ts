/** The editor tab that holds the panel's webview. The webview's own code is in ../panel. */

import { randomBytes } from "node:crypto";
import { readFileSync } from "node:fs";

import * as vscode from "vscode";

import {
  type Change,
  type Context,
  type Destination,
  type FromPanel,
  type ToPanel,
  MemarkError,
} from "../shared/protocol.ts";
import { t } from "./language.ts";
import type { Handlers } from "./services.ts";

export const PANEL = "memark.panel";

interface Tab {
  view: vscode.WebviewPanel;
  isListening: boolean;
  /** The place to open once the page is listening. */
  destination?: Destination;
}

export class Panel implements vscode.WebviewPanelSerializer {
  private tab: Tab | undefined;

  constructor(
    private readonly extension: vscode.ExtensionContext,
    private readonly services: Handlers,
    private context: Context,
  ) {}

  /** Without a destination, an open tab keeps showing its current place. */
  show(destination: Destination | undefined = this.tab ? this.tab.destination : { view: "all" }): void {
    const options = { retainContextWhenHidden: true };
    const tab =
      this.tab ??
      this.attach(vscode.window.createWebviewPanel(PANEL, t("Memories"), vscode.ViewColumn.Active, options));
    tab.view.reveal();
    tab.destination = destination;
    this.navigate(tab);
  }

  /** After a reload, VS Code restores a tab only when the user views it. Another panel tab can be open by then. */
  deserializeWebviewPanel(view: vscode.WebviewPanel): Promise<void> {
    if (this.tab) {
      view.dispose();
      this.show();
    } else {
      this.attach(view);
    }
    return Promise.resolve();
  }

  notifyChanged(changes: Change[]): void {
    if (this.tab) this.post(this.tab, { type: "changed", changes });
  }

  setContext(context: Context): void {
    if (context.locale === this.context.locale && context.session === this.context.session) return;
    this.context = context;
    if (!this.tab) return;
    this.tab.view.title = t("Memories");
    this.post(this.tab, { type: "context", context });
  }

  private attach(view: vscode.WebviewPanel): Tab {
    const tab = (this.tab = { view, isListening: false });
    view.title = t("Memories");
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
    const persisted = storage.get<Record<string, unknown>>(PANEL, {});
    if (message.type === "persist") return storage.update(PANEL, { ...persisted, [message.key]: message.value });
    if (message.type === "ready") {
      tab.isListening = true;
      this.post(tab, { type: "start", persisted });
      this.post(tab, { type: "context", context: this.context });
      this.navigate(tab);
      return;
    }
    const { id, service, request } = message;
    try {
      this.post(tab, { type: "result", id, result: await this.services[service](request as never) });
    } catch (error) {
      const { code, message } = MemarkError.from(error);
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
