/** The sidebar's Sessions view. A session with no selection yet lists the choices of what to load. */

import * as vscode from "vscode";

import { t } from "../language.ts";
import { tooltipLines, loadSummary, sessionStatus } from "./labels.ts";
import type { Session, ViewState } from "./model.ts";
import { action, type TreeContent, type Row } from "./tree.ts";

const ICONS = { paused: "debug-pause", undecided: "question", none: "circle-slash", loaded: "pass" };

export function sessionsTree(state: ViewState): TreeContent {
  const { sessions, paused } = state.sessions;
  const rows = sessions.map((session) => row(session, state));
  const title = t("Sessions");
  if (paused) {
    const resume = action("resume", t("Resume"), "debug-start", "resume");
    return { title, message: t("Memory is paused for all sessions until you resume."), rows: [resume, ...rows] };
  }
  if (rows.length) return { title, rows };
  return {
    title,
    message: t("Sessions with your connected agents appear here."),
    rows: [action("connect", t("Connect an agent…"), "plug", "connect")],
  };
}

function row(session: Session, state: ViewState): Row {
  const status = sessionStatus(session, state);
  const isCurrent = session.id === state.current?.id;
  const { title, id } = session;
  const base: Row = {
    ...action(id, title, ICONS[status], "preview", { targetId: id }),
    description: [loadSummary(session, state), session.hostName].filter(Boolean).join(" · "),
    tooltip: [...tooltipLines(session, state), loadSummary(session, state)].join("\n"),
    contextValue: status === "paused" ? "session-paused" : "session",
    targetId: id,
  };
  if (isCurrent) base.iconPath = new vscode.ThemeIcon(ICONS[status], new vscode.ThemeColor("list.highlightForeground"));
  if (status !== "undecided") return base;
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const answer = (mode: string, label: string, icon: string) => action(`${id}/${mode}`, label, icon, "load", id, mode);
  return {
    ...base,
    // Changing the id makes VS Code expand the choices again when the session becomes the current one.
    id: `${id}/${isCurrent ? "asking" : "waiting"}`,
    command: undefined,
    collapsibleState: isCurrent ? Expanded : Collapsed,
    children: [
      answer("none", t("Load none"), "circle-slash"),
      answer("all", t("Load all enabled memories"), "check-all"),
      answer("custom", t("Choose folders and memories…"), "checklist"),
    ],
  };
}
