/** The status bar item: what the current session loads. */

import * as vscode from "vscode";

import { tr, withoutIcons } from "../language.ts";
import type { Model } from "../model.ts";
import { about, loadOf, memories, standing } from "./wording.ts";

interface Look {
  icon: string;
  text: string;
  tooltip: string[];
  command: string;
  background?: "warning" | "error";
}

export function showStatus(model: Model): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Memark";
  const draw = () => {
    const { icon, text, tooltip, command, background } = look(model);
    item.text = `$(${icon}) ${text}`;
    item.tooltip = withoutIcons(tooltip.join("\n"));
    item.command = `memark.ui.${command}`;
    item.accessibilityInformation = { label: `Memark: ${text}`, role: "button" };
    item.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
  };
  draw();
  item.show();
  return vscode.Disposable.from(item, model.onDidChange(draw));
}

function look({ snapshot, failure }: Model): Look {
  if (failure) {
    const tooltip = [failure.message, tr("Click to try again.")];
    return { icon: "error", text: tr("Memark stopped"), tooltip, command: "restart", background: "error" };
  }
  if (!snapshot) return { icon: "loading~spin", text: "Memark", tooltip: [tr("Starting…")], command: "showLog" };
  const { current, sessions, overview } = snapshot;
  const hint = tr("Click to see what the model gets.");
  if (!current) {
    return {
      icon: sessions.paused ? "debug-pause" : "bookmark",
      text: sessions.paused ? tr("Memory paused everywhere") : memories(overview.counts.live),
      tooltip: [tr("No agent has started a session in this project yet."), hint],
      command: "preview",
    };
  }
  const [state, text, lines] = [standing(current, snapshot), loadOf(current, snapshot), about(current, snapshot)];
  return state === "undecided"
    ? { icon: "bookmark", text, tooltip: lines, command: "chooseForSession", background: "warning" }
    : { icon: state === "paused" ? "debug-pause" : "bookmark", text, tooltip: [...lines, hint], command: "preview" };
}
