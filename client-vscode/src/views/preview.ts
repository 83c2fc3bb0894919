/** A read-only document whose text is exactly what the model gets. Its status and actions are code lenses. */

import * as vscode from "vscode";

import type { Result } from "../../shared/generated/operations.ts";
import { t, withoutIcons } from "../language.ts";
import type { Server } from "../server/server.ts";
import { loadSummary, sessionStatus } from "./labels.ts";
import type { ViewModel, ViewState } from "./model.ts";

const SCHEME = "memark-preview";

/** Whether to show a session's whole snapshot, or only what is sent with its next prompt. */
export type Extent = "whole" | "next";

export class Preview implements vscode.TextDocumentContentProvider, vscode.CodeLensProvider {
  private readonly textChanged = new vscode.EventEmitter<vscode.Uri>();
  private readonly lensesChanged = new vscode.EventEmitter<void>();
  readonly onDidChange = this.textChanged.event;
  readonly onDidChangeCodeLenses = this.lensesChanged.event;

  private extent: Extent = "whole";
  private shown: Result<"inject"> | undefined;

  constructor(
    private readonly server: Server,
    private readonly model: ViewModel,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
      this.model.onDidChange(() => this.refresh()),
    );
  }

  /** Opens the preview, which then follows the current session. */
  async show(extent: Extent): Promise<void> {
    this.extent = extent;
    this.refresh();
    const uri = vscode.Uri.from({ scheme: SCHEME, path: t("What the model gets") });
    // A separate language id gives Markdown's colours without other extensions' Markdown decorations.
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, SCHEME));
  }

  async provideTextDocumentContent(): Promise<string> {
    const session = this.model.state?.current?.id;
    this.shown = await this.server.call("inject", { session, fresh: this.extent === "whole" });
    this.lensesChanged.fire();
    return this.shown.text;
  }

  provideCodeLenses(): vscode.CodeLens[] {
    const { state } = this.model;
    if (!state || !this.shown) return [];
    const top = new vscode.Range(0, 0, 0, 0);
    return [{ title: withoutIcons(summary(this.shown, state)), command: "" }, ...this.actions(state)].map(
      (command) => new vscode.CodeLens(top, command),
    );
  }

  private actions(state: ViewState): vscode.Command[] {
    const { current, sessions } = state;
    const link = (title: string, name: string, ...parameters: unknown[]) => ({
      title,
      command: `memark.ui.${name}`,
      arguments: parameters,
    });
    if (current ? sessionStatus(current, state) === "paused" : sessions.paused) return [link(t("Resume"), "resume")];
    if (!current) return [link(t("Connect an agent…"), "connect"), link(t("Default for new sessions…"), "setDefault")];
    return [
      link(t("Change…"), "chooseForSession"),
      ...(current.mode === "all" ? [] : [link(t("Add…"), "addToSession")]),
      link(t("Pause…"), "pause"),
      this.extent === "whole"
        ? link(t("Show only what the next prompt gets"), "preview", undefined, "next")
        : link(t("Show the whole snapshot"), "preview"),
    ];
  }

  private refresh(): void {
    if (!this.model.state) return;
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.textChanged.fire(uri);
  }
}

function summary({ silence, stats, text }: Result<"inject">, state: ViewState): string {
  const { current, sessions } = state;
  const parts = [];
  if (current) parts.push(current.title, loadSummary(current, state));
  else if (sessions.paused) parts.push(t("Memory paused for all sessions"));
  else if (["all", "custom"].includes(sessions.default.mode)) parts.push(t("Preview for a new session"));
  else parts.push(t("Preview with all memories loaded"));
  if (silence === "unchanged") parts.push(t("Nothing new to send"));
  else if (!text) parts.push(t("Nothing is sent"));
  else if (!silence)
    parts.push(
      t("{chars} of {count} character|{chars} of {count} characters", { chars: stats.chars, count: stats.budget }),
    );
  return parts.join(" · ");
}
