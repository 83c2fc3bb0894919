/** Creates a memory from the text that is selected in an editor. The memory cites selected code. */

import * as vscode from "vscode";

import { type Call, MemarkError } from "../../shared/protocol.ts";
import { t, withoutIcons, withoutLinks } from "../language.ts";
import type { Panel } from "../panel.ts";

const PROSE = new Set(["markdown", "plaintext", "instructions", "prompt", "git-commit", "scminput"]);
const SUGGESTED_TITLE_CHARS = 80;

export async function rememberSelection(call: Call, panel: Panel): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  const text = editor?.selections
    .toSorted((one, other) => one.start.compareTo(other.start))
    .map((selection) => editor.document.getText(selection))
    .join("\n")
    .replaceAll("\r\n", "\n")
    .replace(/^\s*\n/, "")
    .trimEnd();
  if (!editor || !text) throw new MemarkError("no-selection", t("Select the text to remember first."));

  const { languageId, isDirty } = editor.document;
  const isProse = PROSE.has(languageId);
  const cites = isProse || isDirty ? [] : citationsOf(editor);
  const [first = "", ...rest] = text.split("\n");
  const heading = first.trim().replace(/^(?:#{1,6}|[-*]) +/, "");
  const title = await vscode.window.showInputBox({
    title: t("Remember the selection"),
    prompt: t("Enter a title that sums up the memory."),
    value: isProse ? Array.from(heading).slice(0, SUGGESTED_TITLE_CHARS).join("") : "",
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : t("A memory needs a title.")),
  });
  if (title === undefined) return;
  const project = await askForScope(call);
  if (project === undefined) return;

  const body = !isProse ? fenced(text, languageId) : title === heading ? rest.join("\n") : text;
  const { id } = await call("add", { title, body, project, cites }).catch((error: unknown) => {
    // Code outside the project cannot be cited.
    if (!["bad-citation", "no-project"].includes(MemarkError.from(error).code)) throw error;
    return call("add", { title, body, project });
  });
  const note = !isProse && isDirty ? ` ${t("It does not cite the code, because the file has unsaved changes.")}` : "";
  const message = withoutLinks(t("Remembered “{title}”.", { title })) + note;
  void vscode.window.showInformationMessage(message, t("Open")).then((answer) => {
    if (answer) panel.show({ view: "memory", id });
  });
}

/** The server cites the symbol around each range of lines. */
function citationsOf({ document, selections }: vscode.TextEditor): string[] {
  return selections
    .filter((selection) => document.uri.scheme === "file" && !selection.isEmpty)
    .map(({ start, end }) => `${document.uri.fsPath}#L${start.line + 1}-L${end.line + Math.sign(end.character)}`);
}

/** Returns whether the memory belongs to this project, or undefined if the user cancels. */
async function askForScope(call: Call): Promise<boolean | undefined> {
  const current = (await call("projects.list", {})).projects.find((project) => project.current);
  if (!current) return false;
  const choices = [
    { label: `$(root-folder) ${t("This project")}`, description: withoutIcons(current.name), project: true },
    { label: `$(globe) ${t("All projects")}`, project: false },
  ];
  const options = {
    title: t("Remember the selection"),
    placeHolder: t("Which projects does the memory apply to?"),
    ignoreFocusOut: true,
  };
  return (await vscode.window.showQuickPick(choices, options))?.project;
}

function fenced(code: string, language: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
