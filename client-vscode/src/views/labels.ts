/** The texts that describe a session, shared by the sidebar, the status bar and the preview. */

import { lastSent, limitName } from "../../shared/descriptions.ts";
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
      const loaded = sentSummary(session);
      if (folders === 0) return loaded;
      return `${loaded} · ${t("{count} folder|{count} folders", { count: folders })}`;
    }
  }
}

/** Says "loaded" only of memories that the session's model was really sent. */
function sentSummary(session: Session): string {
  const { count, sent } = session;
  if (isWaiting(session)) return t("{count} selected", { count });
  if (sent && sent.whole < count) return t("{whole} of {count} loaded in full", { whole: sent.whole, count });
  return t("{count} loaded", { count });
}

/** Whether some of the selected memories are still to be sent. */
function isWaiting({ count, sent }: Session): boolean {
  return sent !== null && !sent.limit && sent.whole + sent.shortened + sent.titles < count;
}

export function tooltipLines(session: Session, state: ViewState): string[] {
  const project = state.overview.projects.find((known) => known.key === session.project)?.name;
  const lines = [
    session.title,
    [session.hostName, project, translator().ago(session.active)].filter(Boolean).join(" · "),
  ];
  if (session.inherited) lines.push(t("This session uses the default for new sessions."));
  if (session.sent?.limit)
    lines.push(t("The rest did not fit because of {limit}.", { limit: limitName(t, session.sent) }));
  if (isWaiting(session)) lines.push(t("Some of the selected memories have not been sent yet."));
  if (session.last) lines.push(lastSent(translator(), session.last));
  return lines;
}
