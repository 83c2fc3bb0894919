/** The status bar item, which shows what the current session loads. */

import * as vscode from "vscode";

import { t, withoutIcons } from "../language.ts";
import { tooltipLines, loadSummary, sessionStatus } from "./labels.ts";
import type { ViewModel } from "./model.ts";

interface Appearance {
  icon: string;
  text: string;
  tooltip: string[];
  command: string;
  background?: "warning" | "error";
}

export function showStatus(model: ViewModel): vscode.Disposable {
  const item = vscode.window.createStatusBarItem("status", vscode.StatusBarAlignment.Right);
  item.name = "Memark";
  const update = () => {
    const { icon, text, tooltip, command, background } = appearance(model);
    item.text = `$(${icon}) ${text}`;
    item.tooltip = withoutIcons(tooltip.join("\n"));
    item.command = `memark.ui.${command}`;
    item.accessibilityInformation = { label: `Memark: ${text}`, role: "button" };
    item.backgroundColor = background && new vscode.ThemeColor(`statusBarItem.${background}Background`);
  };
  update();
  item.show();
  return vscode.Disposable.from(item, model.onDidChange(update));
}

function appearance({ state, failure }: ViewModel): Appearance {
  if (failure) {
    const tooltip = [failure.message, t("Click to try again.")];
    return { icon: "error", text: t("Memark stopped"), tooltip, command: "restart", background: "error" };
  }
  if (!state) return { icon: "loading~spin", text: "Memark", tooltip: [t("Starting…")], command: "showLog" };
  const { current, sessions, overview } = state;
  const hint = t("Click to see what the model gets.");
  if (!current) {
    return {
      icon: sessions.paused ? "debug-pause" : "bookmark",
      text: sessions.paused
        ? t("Memory paused for all sessions")
        : t("{count} memory|{count} memories", { count: overview.counts.live }),
      tooltip: [t("No agent has started a session in this project yet."), hint],
      command: "preview",
    };
  }
  const [status, text, lines] = [
    sessionStatus(current, state),
    loadSummary(current, state),
    tooltipLines(current, state),
  ];
  return status === "undecided"
    ? { icon: "bookmark", text, tooltip: lines, command: "chooseForSession", background: "warning" }
    : { icon: status === "paused" ? "debug-pause" : "bookmark", text, tooltip: [...lines, hint], command: "preview" };
}
