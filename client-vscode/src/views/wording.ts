/** How a session is put into words, the same in every view. */

import { locale, tr } from "../language.ts";
import type { Session, Snapshot } from "../model.ts";

const HOSTS: Record<string, string> = {
  "claude-code": "Claude Code",
  codex: "Codex",
  gemini: "Gemini CLI",
  cursor: "Cursor",
  vscode: "VS Code",
};

const UNITS = [
  ["day", 86_400_000],
  ["hour", 3_600_000],
  ["minute", 60_000],
] as const;

export type Standing = "paused" | "undecided" | "none" | "loaded";

export function standing(session: Session, { sessions }: Snapshot): Standing {
  if (session.paused || sessions.paused) return "paused";
  if (!session.decided) return "undecided";
  return session.mode === "none" ? "none" : "loaded";
}

export function loadOf(session: Session, snapshot: Snapshot): string {
  switch (standing(session, snapshot)) {
    case "paused":
      return snapshot.sessions.paused ? tr("Memory paused everywhere") : tr("Memory paused");
    case "undecided":
      return tr("Load memories?");
    case "none":
      return tr("No memories loaded");
    case "loaded": {
      const folders = session.folderCount;
      const loaded = tr("{count} loaded", { count: session.count });
      if (folders === 0) return loaded;
      return `${loaded} · ${folders === 1 ? tr("1 folder") : tr("{count} folders", { count: folders })}`;
    }
  }
}

/** Lines about a session, for a tooltip. */
export function about(session: Session, snapshot: Snapshot): string[] {
  const project = snapshot.overview.projects.find((each) => each.key === session.project)?.name;
  const lines = [session.title, [hostOf(session), project, ago(session.active)].filter(Boolean).join(" · ")];
  if (session.inherited) lines.push(tr("It follows the default for new sessions."));
  const { last } = session;
  if (last?.kind === "delta") {
    const saving = Math.round(last.saving * 100);
    lines.push(tr("Last sent: an update of {chars} characters, {saving}% saved", { chars: last.chars, saving }));
  } else if (last?.kind === "full") {
    lines.push(tr("Last sent: a snapshot of {chars} characters", { chars: last.chars }));
  }
  return lines;
}

export function hostOf({ host }: Session): string | undefined {
  return host ? (HOSTS[host] ?? host) : undefined;
}

export function memories(count: number): string {
  return count === 1 ? tr("1 memory") : tr("{count} memories", { count });
}

function ago(stamp: string): string {
  const elapsed = Date.now() - Date.parse(stamp);
  const [unit, size] = UNITS.find(([, each]) => elapsed >= each) ?? [];
  return unit ? new Intl.RelativeTimeFormat(locale()).format(-Math.floor(elapsed / size), unit) : tr("just now");
}
