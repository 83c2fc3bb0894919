/** Choosing what sessions load. */

import * as vscode from "vscode";

import { tr, withoutIcons, withoutLinks } from "../language.ts";
import type { Model, Session, Snapshot } from "../model.ts";
import { type Call, Refusal } from "../protocol.ts";
import { loadOf, memories, standing } from "../views/wording.ts";

interface Choice extends vscode.QuickPickItem {
  run?: () => unknown;
}

interface Candidate extends vscode.QuickPickItem {
  folder?: string;
  memory?: string;
}

interface Picked {
  folders: string[];
  memories: string[];
}

const NOTHING: Picked = { folders: [], memories: [] };
const EVERY = 1_000_000;

/** A method's `id` names a session, and by default it is the current one. */
export class Steering {
  constructor(
    private readonly call: Call,
    private readonly model: Model,
  ) {}

  async choose(id?: string): Promise<void> {
    const snapshot = await this.snapshot();
    if (!id && !snapshot.current) return this.setDefault();
    const session = await this.session(id);
    const option = (mode: "none" | "all" | "custom", label: string) => ({
      label,
      description: session.mode === mode ? tr("current") : undefined,
      run: () => this.load(session.id, mode),
    });
    const choices: Choice[] = [
      option("none", `$(circle-slash) ${tr("Load none")}`),
      option("all", `$(check-all) ${tr("Load all enabled memories")}`),
      option("custom", `$(checklist) ${tr("Choose folders and memories…")}`),
      separator(""),
    ];
    if (session.mode === "custom") choices.push({ label: `$(add) ${tr("Add…")}`, run: () => this.add(session.id) });
    if (session.decided && !session.inherited) {
      const run = () => this.load(session.id, "default");
      choices.push({ label: `$(discard) ${tr("Clear this session's choice")}`, run });
    }
    choices.push(
      standing(session, snapshot) === "paused"
        ? { label: `$(debug-start) ${tr("Resume")}`, run: () => this.resume(session.id) }
        : { label: `$(debug-pause) ${tr("Pause…")}`, run: () => this.pause(session.id) },
      { label: `$(gear) ${tr("Default for new sessions…")}`, run: () => this.setDefault() },
    );
    await ask(session.title, tr("Load memories in this session?"), choices);
  }

  async load(id: string, mode: "none" | "all" | "custom" | "default"): Promise<void> {
    let picked = NOTHING;
    if (mode === "custom") {
      const session = await this.session(id);
      const chosen = await pickMany(session.title, await this.candidates(session), session);
      if (!chosen) return;
      picked = chosen;
    }
    await this.call("sessions.set", { session: id, mode, ...picked });
    await this.model.pick(id);
  }

  /** Add a folder or, without one, ask what to add. */
  async add(id?: string, folder?: string): Promise<void> {
    const session = await this.session(id);
    let picked: Picked | undefined = folder ? { folders: [folder], memories: [] } : undefined;
    if (!picked) {
      const loaded = new Set([...session.folders, ...session.memories]);
      const others = (await this.candidates(session)).filter((each) => !loaded.has(each.folder ?? each.memory ?? ""));
      picked = await pickMany(session.title, others, NOTHING);
    }
    if (!picked || picked.folders.length + picked.memories.length === 0) return;
    const after = await this.call("sessions.add", { session: session.id, ...picked });
    const load = loadOf(after, await this.snapshot());
    const message = tr("“{title}”, from its next prompt on: {load}", { title: after.title, load });
    void vscode.window.showInformationMessage(withoutLinks(message));
  }

  async pause(id?: string): Promise<void> {
    const session = id ? await this.session(id) : (await this.snapshot()).current;
    const choices: Choice[] = [
      { label: tr("Pause all sessions"), run: () => this.call("sessions.pause", { all: true }) },
    ];
    if (session) {
      const run = () => this.call("sessions.pause", { sessions: [session.id] });
      choices.unshift({ label: tr("Pause this session only"), description: withoutIcons(session.title), run });
    }
    await ask("Memark", tr("No memory is sent until you resume. Your choices are kept."), choices);
  }

  async resume(id?: string): Promise<void> {
    const { current, sessions } = await this.snapshot();
    if (sessions.paused) await this.call("sessions.resume", { all: true });
    else if (id ?? current) await this.call("sessions.resume", { sessions: [(await this.session(id)).id] });
  }

  async setDefault(): Promise<void> {
    const snapshot = await this.snapshot();
    const now = snapshot.sessions.default;
    const option = (mode: typeof now.mode, label: string): Choice => ({
      label,
      description: now.mode === mode ? tr("current") : undefined,
      run: async () => {
        if (mode !== "custom") return this.call("sessions.default", { mode });
        const ticked = now.mode === "custom" ? now : (snapshot.current ?? NOTHING);
        const picked = await pickMany(tr("Default for new sessions"), folderCandidates(snapshot), ticked);
        return picked?.folders.length && this.call("sessions.default", { mode, folders: picked.folders });
      },
    });
    await ask(tr("Default for new sessions"), tr("What should a new session load?"), [
      option("ask", `$(question) ${tr("Ask each time")}`),
      option("none", `$(circle-slash) ${tr("Load none")}`),
      option("all", `$(check-all) ${tr("Load all enabled memories")}`),
      ...(folderCandidates(snapshot).length ? [option("custom", `$(checklist) ${tr("Choose folders…")}`)] : []),
    ]);
  }

  private async candidates({ project }: Session): Promise<Candidate[]> {
    const scopes = [...(project ? [{ projectKey: project }] : []), { scope: "global" as const }];
    const [snapshot, ...pages] = await Promise.all([
      this.snapshot(),
      ...scopes.map((scope) => this.call("list", { ...scope, enabled: true, limit: EVERY }).catch(emptyIfUnknown)),
    ]);
    return [
      separator(tr("Folders, with all that is filed in them later")),
      ...folderCandidates(snapshot),
      separator(tr("Single memories")),
      ...pages
        .flatMap((page) => page.items)
        .map(({ id, title, folder }) => ({
          label: withoutIcons(title),
          description: withoutIcons(folder ?? tr("Unfiled")),
          memory: id,
        })),
    ];
  }

  private async snapshot(): Promise<Snapshot> {
    if (!this.model.snapshot) await this.model.refresh();
    const { snapshot, failure } = this.model;
    if (!snapshot) throw failure ?? new Refusal("no-server", tr("Starting…"));
    return snapshot;
  }

  private async session(id: string | undefined): Promise<Session> {
    const session = id ?? (await this.snapshot()).current?.id;
    if (!session) throw new Refusal("no-session", tr("No agent has started a session in this project yet."));
    return this.call("sessions.show", { session });
  }
}

/** A session can be in a project that the library has no memory of yet. */
function emptyIfUnknown(error: unknown): { items: never[] } {
  if (error instanceof Refusal && error.code === "unknown-project") return { items: [] };
  throw error;
}

function folderCandidates({ overview }: Snapshot): Candidate[] {
  return overview.folders
    .filter((folder) => !folder.temporary)
    .map(({ id, name, count }) => ({
      label: withoutIcons(name),
      iconPath: new vscode.ThemeIcon("symbol-folder"),
      description: memories(count),
      folder: id,
    }));
}

function separator(label: string): vscode.QuickPickItem {
  return { label, kind: vscode.QuickPickItemKind.Separator };
}

async function ask(title: string, placeHolder: string, choices: Choice[]): Promise<void> {
  await (await vscode.window.showQuickPick(choices, { title, placeHolder }))?.run?.();
}

async function pickMany(title: string, candidates: Candidate[], ticked: Picked): Promise<Picked | undefined> {
  const ids = new Set([...ticked.folders, ...ticked.memories]);
  const chosen = await vscode.window.showQuickPick(
    candidates.map((each) => ({ ...each, picked: ids.has(each.folder ?? each.memory ?? "") })),
    { title, placeHolder: tr("Tick what to load"), canPickMany: true, matchOnDescription: true, ignoreFocusOut: true },
  );
  return (
    chosen && {
      folders: chosen.flatMap((each) => each.folder ?? []),
      memories: chosen.flatMap((each) => each.memory ?? []),
    }
  );
}
