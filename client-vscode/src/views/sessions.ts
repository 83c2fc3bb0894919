/** The sidebar's recent sessions, with the question for one that is undecided. */

import * as vscode from "vscode";

import { tr } from "../language.ts";
import type { Session, Snapshot } from "../model.ts";
import { action, type Drawing, type Row } from "./tree.ts";
import { about, hostOf, loadOf, standing } from "./wording.ts";

const ICONS = { paused: "debug-pause", undecided: "question", none: "circle-slash", loaded: "pass" };

export function drawSessions(snapshot: Snapshot): Drawing {
  const { sessions, paused } = snapshot.sessions;
  const rows = sessions.map((session) => row(session, snapshot));
  const title = tr("Sessions");
  if (paused) {
    const resume = action("resume", tr("Resume"), "debug-start", "resume");
    return { title, message: tr("No session gets any memory until you resume."), rows: [resume, ...rows] };
  }
  if (rows.length) return { title, rows };
  return {
    title,
    message: tr("Conversations with your agents appear here."),
    rows: [action("connect", tr("Connect an agent…"), "plug", "connect")],
  };
}

function row(session: Session, snapshot: Snapshot): Row {
  const state = standing(session, snapshot);
  const isCurrent = session.id === snapshot.current?.id;
  const { title, id } = session;
  const base: Row = {
    ...action(id, title, ICONS[state], "preview", { subject: id }),
    description: [loadOf(session, snapshot), hostOf(session)].filter(Boolean).join(" · "),
    tooltip: [...about(session, snapshot), loadOf(session, snapshot)].join("\n"),
    contextValue: state === "paused" ? "session-paused" : "session",
    subject: id,
  };
  if (isCurrent) base.iconPath = new vscode.ThemeIcon(ICONS[state], new vscode.ThemeColor("list.highlightForeground"));
  if (state !== "undecided") return base;
  const { Expanded, Collapsed } = vscode.TreeItemCollapsibleState;
  const answer = (mode: string, label: string, icon: string) => action(`${id}/${mode}`, label, icon, "load", id, mode);
  return {
    ...base,
    // A new id opens the question again when the session becomes the current one.
    id: `${id}/${isCurrent ? "asking" : "waiting"}`,
    command: undefined,
    collapsibleState: isCurrent ? Expanded : Collapsed,
    children: [
      answer("none", tr("Load none"), "circle-slash"),
      answer("all", tr("Load all enabled memories"), "check-all"),
      answer("custom", tr("Choose folders and memories…"), "checklist"),
    ],
  };
}
