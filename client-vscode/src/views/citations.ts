/** Shows the memories that cite a piece of code, in a lens above it and in a hover on its first line. */

import * as vscode from "vscode";

import type { Result } from "../../shared/generated/operations.ts";
import { t, withoutIcons } from "../language.ts";
import type { Server } from "../server/server.ts";

type Place = Result<"citations">["items"][number];

const TITLE_CHARS = 80;

export function showCitations(server: Server): vscode.Disposable {
  const changes = new vscode.EventEmitter<void>();
  /** The places that each document's lenses show. */
  const shown = new WeakMap<vscode.TextDocument, Place[]>();

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    const text = document.isDirty && shown.get(document)?.length ? document.getText() : undefined;
    // A failing server is reported elsewhere.
    const found = await server.call("citations", { path: document.uri.fsPath, text }).catch(() => undefined);
    shown.set(document, found?.items ?? []);
    return found?.items.map(lensOf) ?? [];
  }

  async function provideHover(document: vscode.TextDocument, { line }: vscode.Position) {
    if (!shown.has(document)) await provideCodeLenses(document); // lenses can be turned off
    const places = shown.get(document)?.filter((place) => place.line === line + 1) ?? [];
    return places.length ? new vscode.Hover(places.map(hoverOf)) : undefined;
  }

  const files = { scheme: "file" };
  return vscode.Disposable.from(
    changes,
    vscode.languages.registerCodeLensProvider(files, { provideCodeLenses, onDidChangeCodeLenses: changes.event }),
    vscode.languages.registerHoverProvider(files, { provideHover }),
    server.onDidChange((kinds) => kinds.includes("library") && changes.fire()),
    vscode.workspace.onDidSaveTextDocument(() => changes.fire()),
  );
}

function labelOf({ status, title }: Place): string {
  const short = Array.from(title).slice(0, TITLE_CHARS).join("");
  return status === "changed"
    ? t("Memory (may be out of date): {title}", { title: short })
    : t("Memory: {title}", { title: short });
}

function lensOf(place: Place): vscode.CodeLens {
  const isStale = place.status === "changed";
  return new vscode.CodeLens(new vscode.Range(place.line - 1, 0, place.line - 1, 0), {
    title: `$(${isStale ? "warning" : "bookmark"}) ${withoutIcons(labelOf(place))}`,
    command: "memark.ui.open",
    arguments: [isStale ? { view: "stale" } : { view: "memory", id: place.id }],
  });
}

/** The text is added as plain text, so that a memory cannot put an image or a command in the hover. */
function hoverOf(place: Place): vscode.MarkdownString {
  return new vscode.MarkdownString().appendText(labelOf(place)).appendCodeblock(place.excerpt, "text");
}
