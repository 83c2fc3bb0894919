/** Making a memory of the text that is selected in an editor. */

import * as vscode from "vscode";

import { tr, withoutIcons, withoutLinks } from "../language.ts";
import type { Panel } from "../panel.ts";
import { type Call, Refusal } from "../protocol.ts";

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
  if (!editor || !text) throw new Refusal("no-selection", tr("Select the text to remember first."));

  const { languageId } = editor.document;
  const isProse = PROSE.has(languageId);
  const [first = "", ...rest] = text.split("\n");
  const heading = first.trim().replace(/^(?:#{1,6}|[-*]) +/, "");
  const title = await vscode.window.showInputBox({
    title: tr("Remember the selection"),
    prompt: tr("A title that states the conclusion."),
    value: isProse ? Array.from(heading).slice(0, SUGGESTED_TITLE_CHARS).join("") : "",
    ignoreFocusOut: true,
    validateInput: (value) => (value.trim() ? undefined : tr("A memory needs a title.")),
  });
  if (title === undefined) return;
  const project = await askForScope(call);
  if (project === undefined) return;

  const body = !isProse ? fenced(text, languageId) : title === heading ? rest.join("\n") : text;
  const { id } = await call("add", { title, body, project });
  const message = withoutLinks(tr("Remembered “{title}”.", { title }));
  void vscode.window.showInformationMessage(message, tr("Open")).then((answer) => {
    if (answer) panel.show({ view: "memory", id });
  });
}

/** Whether the memory is this project's, or undefined if the person backs out. */
async function askForScope(call: Call): Promise<boolean | undefined> {
  const here = (await call("projects.list", {})).projects.find((each) => each.current);
  if (!here) return false;
  const choices = [
    { label: `$(root-folder) ${tr("This project")}`, description: withoutIcons(here.name), project: true },
    { label: `$(globe) ${tr("Every project")}`, project: false },
  ];
  const options = { title: tr("Remember the selection"), placeHolder: tr("Where does it hold?"), ignoreFocusOut: true };
  return (await vscode.window.showQuickPick(choices, options))?.project;
}

function fenced(code: string, language: string): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const fence = "`".repeat(longest + 1);
  return `${fence}${language}\n${code}\n${fence}`;
}
