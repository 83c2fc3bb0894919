/** The texts that describe a session, shared by the sidebar, the status bar and the preview. */

import { lastSent } from "../../shared/descriptions.ts";
import { t, translator } from "../language.ts";
import type { Session, ViewState } from "./model.ts";

export type SessionStatus = "paused" | "undecided" | "none" | "loaded";

export function sessionStatus(session: Session, { sessions }: ViewState): SessionStatus {
  if (session.paused || sessions.paused) return "paused";
  if (!session.decided) return "undecided";
  return session.mode === "none" ? "none" : "loaded";
}

export function loadSummary(session: Session, state: ViewState): string {
  switch (sessionStatus(session, state)) {
    case "paused":
      return state.sessions.paused ? t("Memory paused for all sessions") : t("Memory paused");
    case "undecided":
      return t("Load memories?");
    case "none":
      return t("No memories loaded");
    case "loaded": {
      const folders = session.folderCount;
      const loaded = t("{count} loaded", { count: session.count });
      if (folders === 0) return loaded;
      return `${loaded} · ${t("{count} folder|{count} folders", { count: folders })}`;
    }
  }
}

export function tooltipLines(session: Session, state: ViewState): string[] {
  const project = state.overview.projects.find((known) => known.key === session.project)?.name;
  const lines = [
    session.title,
    [session.hostName, project, translator().ago(session.active)].filter(Boolean).join(" · "),
  ];
  if (session.inherited) lines.push(t("This session uses the default for new sessions."));
  if (session.last) lines.push(lastSent(translator(), session.last));
  return lines;
}
