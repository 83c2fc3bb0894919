/** The data that the sidebar and the status bar show. It is reloaded whenever the server reports a change. */

import * as vscode from "vscode";

import type { Result } from "../../shared/generated/operations.ts";
import { MemarkError } from "../../shared/protocol.ts";
import { useLanguage } from "../language.ts";
import type { Server } from "../server/server.ts";

export type Session = Result<"sessions.show">;

export interface ViewState {
  /** The `language` setting. */
  language: string;
  overview: Result<"overview">;
  sessions: Result<"sessions.list">;
  /** The session that the user picked, or else the latest in this window's project. */
  current: Session | undefined;
}

const SESSIONS_SHOWN = 12;
/** The pause between reloads, so that a burst of changes such as an import leaves the server free for the user. */
const THROTTLE_MS = 150;

export class ViewModel {
  /** Undefined until the server has answered, and while there is a `failure`. */
  state: ViewState | undefined;
  failure: MemarkError | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private picked: { id: string; knownIds: Set<string> } | undefined;
  private reading = Promise.resolve();
  private readIsQueued = false;

  constructor(private readonly server: Server) {}

  /** Reloads everything. All calls made during a reload are combined into one more reload. */
  refresh(): Promise<void> {
    if (!this.readIsQueued) {
      this.readIsQueued = true;
      this.reading = this.reading.then(async () => {
        this.readIsQueued = false;
        try {
          [this.state, this.failure] = [await this.read(), undefined];
        } catch (error) {
          [this.state, this.failure] = [undefined, MemarkError.from(error)];
        }
        this.changed.fire();
        await new Promise((resolve) => setTimeout(resolve, THROTTLE_MS));
      });
    }
    return this.reading;
  }

  clearFailure(): void {
    this.failure = undefined;
    this.changed.fire();
  }

  /** Makes a session the current one until a new one starts in this project. */
  pick(id: string): Promise<void> {
    this.picked = { id, knownIds: new Set(this.state?.sessions.sessions.map((session) => session.id)) };
    return this.refresh();
  }

  private async read(): Promise<ViewState> {
    const { call } = this.server;
    const [config, overview, sessions, inProject] = await Promise.all([
      call("config.get", { key: "language" }),
      call("overview", {}),
      call("sessions.list", { limit: SESSIONS_SHOWN }),
      call("sessions.list", { limit: 1, here: true }),
    ]);
    useLanguage(config.values.language);
    const latest = (overview.projects.some((project) => project.current) ? inProject : sessions).sessions[0];
    if (latest && this.picked && !this.picked.knownIds.has(latest.id)) this.picked = undefined;
    if (latest && !sessions.sessions.some((session) => session.id === latest.id)) sessions.sessions.push(latest);
    const current = sessions.sessions.find((session) => session.id === this.picked?.id) ?? latest;
    return { language: config.values.language, overview, sessions, current };
  }
}
