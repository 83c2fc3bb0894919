/** Shows the questions that the server asks through `window/showMessageRequest`. */

import * as vscode from "vscode";
import type { MessageActionItem, ShowMessageRequestParams } from "vscode-languageclient/node";

import { withoutIcons } from "../language.ts";

/** A notification has no room for more buttons than this. */
const MAX_BUTTONS = 3;

export async function askUser({ message, actions = [] }: ShowMessageRequestParams): Promise<MessageActionItem | null> {
  if (actions.length <= MAX_BUTTONS) return (await vscode.window.showInformationMessage(message, ...actions)) ?? null;
  const items = actions.map((action) => ({ label: withoutIcons(action.title), action }));
  return (await vscode.window.showQuickPick(items, { title: "Memark", placeHolder: message }))?.action ?? null;
}
