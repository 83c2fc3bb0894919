/** Commands that choose which memories a session loads, and that pause and resume sessions. */

import * as vscode from "vscode";

import { type Call, MemarkError } from "../../shared/protocol.ts";
import { t, withoutIcons, withoutLinks } from "../language.ts";
import { loadSummary, sessionStatus } from "../views/labels.ts";
import type { ViewModel, Session, ViewState } from "../views/model.ts";

interface Choice extends vscode.QuickPickItem {
  run?: () => unknown;
}

interface Candidate extends vscode.QuickPickItem {
  folder?: string;
  memory?: string;
}

interface Selection {
  folders: string[];
  memories: string[];
}

const EMPTY_SELECTION: Selection = { folders: [], memories: [] };
const NO_LIMIT = 1_000_000;

/** Each method's `id` is a session id, and defaults to the current session. */
export class SessionCommands {
  constructor(
    private readonly call: Call,
    private readonly model: ViewModel,
  ) {}

  async choose(id?: string): Promise<void> {
    const state = await this.state();
    if (!id && !state.current) return this.setDefault();
    const session = await this.session(id);
    const option = (mode: "none" | "all" | "custom", label: string) => ({
      label,
      description: session.mode === mode ? t("current") : undefined,
      run: () => this.load(session.id, mode),
    });
    const choices: Choice[] = [
      option("none", `$(circle-slash) ${t("Load none")}`),
      option("all", `$(check-all) ${t("Load all enabled memories")}`),
      option("custom", `$(checklist) ${t("Choose folders and memories…")}`),
      separator(""),
    ];
    if (session.mode === "custom") choices.push({ label: `$(add) ${t("Add…")}`, run: () => this.add(session.id) });
    if (session.decided && !session.inherited) {
      const run = () => this.load(session.id, "default");
      choices.push({ label: `$(discard) ${t("Clear this session's choice")}`, run });
    }
    choices.push(
      sessionStatus(session, state) === "paused"
        ? { label: `$(debug-start) ${t("Resume")}`, run: () => this.resume(session.id) }
        : { label: `$(debug-pause) ${t("Pause…")}`, run: () => this.pause(session.id) },
      { label: `$(gear) ${t("Default for new sessions…")}`, run: () => this.setDefault() },
    );
    await ask(session.title, t("Load memories in this session?"), choices);
  }

  async load(id: string, mode: "none" | "all" | "custom" | "default"): Promise<void> {
    let picked = EMPTY_SELECTION;
    if (mode === "custom") {
      const session = await this.session(id);
      const chosen = await pickMany(session.title, await this.candidates(session), session);
      if (!chosen) return;
      picked = chosen;
    }
    await this.call("sessions.set", { session: id, mode, ...picked });
    await this.model.pick(id);
  }

  /** Adds `folder` to the session. Without a folder, it asks the user what to add. */
  async add(id?: string, folder?: string): Promise<void> {
    const session = await this.session(id);
    let picked: Selection | undefined = folder ? { folders: [folder], memories: [] } : undefined;
    if (!picked) {
      const loaded = new Set([...session.folders, ...session.memories]);
      const others = (await this.candidates(session)).filter(
        (candidate) => !loaded.has(candidate.folder ?? candidate.memory ?? ""),
      );
      picked = await pickMany(session.title, others, EMPTY_SELECTION);
    }
    if (!picked || picked.folders.length + picked.memories.length === 0) return;
    const updated = await this.call("sessions.add", { session: session.id, ...picked });
    const summary = loadSummary(updated, await this.state());
    const message = t("Updated the session “{title}” ({summary}). The change applies from its next prompt.", {
      title: updated.title,
      summary,
    });
    void vscode.window.showInformationMessage(withoutLinks(message));
  }

  async pause(id?: string): Promise<void> {
    const session = id ? await this.session(id) : (await this.state()).current;
    const choices: Choice[] = [
      { label: t("Pause all sessions"), run: () => this.call("sessions.pause", { all: true }) },
    ];
    if (session) {
      const run = () => this.call("sessions.pause", { sessions: [session.id] });
      choices.unshift({ label: t("Pause this session only"), description: withoutIcons(session.title), run });
    }
    await ask("Memark", t("No memories are sent until you resume. Your selection is kept."), choices);
  }

  async resume(id?: string): Promise<void> {
    const { current, sessions } = await this.state();
    if (sessions.paused) await this.call("sessions.resume", { all: true });
    else if (id ?? current) await this.call("sessions.resume", { sessions: [(await this.session(id)).id] });
  }

  async setDefault(): Promise<void> {
    const state = await this.state();
    const current = state.sessions.default;
    const option = (mode: typeof current.mode, label: string): Choice => ({
      label,
      description: current.mode === mode ? t("current") : undefined,
      run: async () => {
        if (mode !== "custom") return this.call("sessions.default", { mode });
        const preselected = current.mode === "custom" ? current : (state.current ?? EMPTY_SELECTION);
        const picked = await pickMany(t("Default for new sessions"), folderCandidates(state), preselected);
        return picked?.folders.length && this.call("sessions.default", { mode, folders: picked.folders });
      },
    });
    await ask(t("Default for new sessions"), t("What should a new session load?"), [
      option("ask", `$(question) ${t("Ask each time")}`),
      option("none", `$(circle-slash) ${t("Load none")}`),
      option("all", `$(check-all) ${t("Load all enabled memories")}`),
      ...(folderCandidates(state).length ? [option("custom", `$(checklist) ${t("Choose folders…")}`)] : []),
    ]);
  }

  private async candidates({ project }: Session): Promise<Candidate[]> {
    const scopes = [...(project ? [{ projectKey: project }] : []), { scope: "global" as const }];
    const [state, ...pages] = await Promise.all([
      this.state(),
      ...scopes.map((scope) => this.call("list", { ...scope, enabled: true, limit: NO_LIMIT }).catch(emptyIfUnknown)),
    ]);
    return [
      separator(t("Folders (including memories added later)")),
      ...folderCandidates(state),
      separator(t("Individual memories")),
      ...pages
        .flatMap((page) => page.items)
        .map(({ id, title, folder }) => ({
          label: withoutIcons(title),
          description: withoutIcons(folder ?? t("Unfiled")),
          memory: id,
        })),
    ];
  }

  private async state(): Promise<ViewState> {
    if (!this.model.state) await this.model.refresh();
    const { state, failure } = this.model;
    if (!state) throw failure ?? new MemarkError("no-server", t("Starting…"));
    return state;
  }

  private async session(id: string | undefined): Promise<Session> {
    const session = id ?? (await this.state()).current?.id;
    if (!session) throw new MemarkError("no-session", t("No agent has started a session in this project yet."));
    return this.call("sessions.show", { session });
  }
}

/** A session can belong to a project that has no memories yet. */
function emptyIfUnknown(error: unknown): { items: never[] } {
  if (error instanceof MemarkError && error.code === "unknown-project") return { items: [] };
  throw error;
}

function folderCandidates({ overview }: ViewState): Candidate[] {
  return overview.folders
    .filter((folder) => !folder.temporary)
    .map(({ id, name, count }) => ({
      label: withoutIcons(name),
      iconPath: new vscode.ThemeIcon("symbol-folder"),
      description: t("{count} memory|{count} memories", { count }),
      folder: id,
    }));
}

function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function ask(title: string, placeHolder: string, choices: Choice[]): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { title, placeHolder }))?.run?.();
}

async function pickMany(
  title: string,
  candidates: Candidate[],
  preselected: Selection,
): Promise<Selection | undefined> {
  const ids = new Set([...preselected.folders, ...preselected.memories]);
  const chosen = await vscode.window.showQuickPick(
    candidates.map((candidate) => ({ ...candidate, picked: ids.has(candidate.folder ?? candidate.memory ?? "") })),
    { title, placeHolder: t("Select what to load"), canPickMany: true, matchOnDescription: true, ignoreFocusOut: true },
  );
  return (
    chosen && {
      folders: chosen.flatMap((candidate) => candidate.folder ?? []),
      memories: chosen.flatMap((candidate) => candidate.memory ?? []),
    }
  );
}
