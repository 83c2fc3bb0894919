/** A read-only document whose text is exactly what the model gets. All else is in lenses above it. */

import * as vscode from "vscode";

import type { Result } from "../generated/operations.ts";
import { tr, withoutIcons } from "../language.ts";
import type { Model, Snapshot } from "../model.ts";
import type { Server } from "../server/server.ts";
import { loadOf, standing } from "./wording.ts";

const SCHEME = "memark-preview";

/** A session's whole snapshot, or only what its next prompt brings. */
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
    private readonly model: Model,
  ) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      vscode.workspace.registerTextDocumentContentProvider(SCHEME, this),
      vscode.languages.registerCodeLensProvider({ scheme: SCHEME }, this),
      this.model.onDidChange(() => this.redraw()),
    );
  }

  /** Open it. It follows the current session from then on. */
  async show(extent: Extent): Promise<void> {
    this.extent = extent;
    this.redraw();
    const uri = vscode.Uri.from({ scheme: SCHEME, path: tr("What the model gets") });
    // As a language of its own it is coloured like Markdown, and no tool for Markdown draws in it.
    const document = await vscode.workspace.openTextDocument(uri);
    await vscode.window.showTextDocument(await vscode.languages.setTextDocumentLanguage(document, SCHEME));
  }

  async provideTextDocumentContent(): Promise<string> {
    const session = this.model.snapshot?.current?.id;
    this.shown = await this.server.call("inject", { session, fresh: this.extent === "whole" });
    this.lensesChanged.fire();
    return this.shown.text;
  }

  provideCodeLenses(): vscode.CodeLens[] {
    const { snapshot } = this.model;
    if (!snapshot || !this.shown) return [];
    const top = new vscode.Range(0, 0, 0, 0);
    return [{ title: withoutIcons(summary(this.shown, snapshot)), command: "" }, ...this.actions(snapshot)].map(
      (command) => new vscode.CodeLens(top, command),
    );
  }

  private actions(snapshot: Snapshot): vscode.Command[] {
    const { current, sessions } = snapshot;
    const link = (title: string, name: string, ...parameters: unknown[]) => ({
      title,
      command: `memark.ui.${name}`,
      arguments: parameters,
    });
    if (current ? standing(current, snapshot) === "paused" : sessions.paused) return [link(tr("Resume"), "resume")];
    if (!current)
      return [link(tr("Connect an agent…"), "connect"), link(tr("Default for new sessions…"), "setDefault")];
    return [
      link(tr("Change…"), "chooseForSession"),
      ...(current.mode === "all" ? [] : [link(tr("Add…"), "addToSession")]),
      link(tr("Pause…"), "pause"),
      this.extent === "whole"
        ? link(tr("Show the next prompt only"), "preview", undefined, "next")
        : link(tr("Show the whole snapshot"), "preview"),
    ];
  }

  private redraw(): void {
    if (!this.model.snapshot) return;
    for (const { uri } of vscode.workspace.textDocuments) if (uri.scheme === SCHEME) this.textChanged.fire(uri);
  }
}

function summary({ silence, stats, text }: Result<"inject">, snapshot: Snapshot): string {
  const { current, sessions } = snapshot;
  const parts = [];
  if (current) parts.push(current.title, loadOf(current, snapshot));
  else if (sessions.paused) parts.push(tr("Memory paused everywhere"));
  else if (["all", "custom"].includes(sessions.default.mode)) parts.push(tr("A new session"));
  else parts.push(tr("A session that loads all"));
  if (silence === "unchanged") parts.push(tr("Nothing new to send"));
  else if (!text) parts.push(tr("Nothing is sent"));
  else if (!silence) parts.push(tr("{chars} of {budget} characters", { chars: stats.chars, budget: stats.budget }));
  return parts.join(" · ");
}
