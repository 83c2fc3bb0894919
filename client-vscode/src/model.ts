/** What the sidebar and the status bar draw, kept in step with the server. */

import * as vscode from "vscode";

import type { Result } from "./generated/operations.ts";
import { useLanguage } from "./language.ts";
import { Refusal } from "./protocol.ts";
import type { Server } from "./server/server.ts";

export type Session = Result<"sessions.show">;

export interface Snapshot {
  /** The `language` setting. */
  language: string;
  overview: Result<"overview">;
  sessions: Result<"sessions.list">;
  /** The session that the person picked, or else the latest in this window's project. */
  current: Session | undefined;
}

const SESSIONS_SHOWN = 12;
/** A burst of changes, such as an import, then leaves the server free for the person's own requests. */
const REST_MS = 150;

export class Model {
  /** Undefined until the server has answered, and while there is a `failure`. */
  snapshot: Snapshot | undefined;
  failure: Refusal | undefined;

  private readonly changed = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;

  private picked: { id: string; among: Set<string> } | undefined;
  private reading = Promise.resolve();
  private readIsQueued = false;

  constructor(private readonly server: Server) {}

  /** Read everything again. Requests made during a read become one more read. */
  refresh(): Promise<void> {
    if (!this.readIsQueued) {
      this.readIsQueued = true;
      this.reading = this.reading.then(async () => {
        this.readIsQueued = false;
        try {
          [this.snapshot, this.failure] = [await this.read(), undefined];
        } catch (error) {
          [this.snapshot, this.failure] = [undefined, Refusal.from(error)];
        }
        this.changed.fire();
        await new Promise((resolve) => setTimeout(resolve, REST_MS));
      });
    }
    return this.reading;
  }

  forgetFailure(): void {
    this.failure = undefined;
    this.changed.fire();
  }

  /** Make a session the current one, until a new one starts in this project. */
  pick(id: string): Promise<void> {
    this.picked = { id, among: new Set(this.snapshot?.sessions.sessions.map((each) => each.id)) };
    return this.refresh();
  }

  private async read(): Promise<Snapshot> {
    const { call } = this.server;
    const [config, overview, sessions, here] = await Promise.all([
      call("config.get", { key: "language" }),
      call("overview", {}),
      call("sessions.list", { limit: SESSIONS_SHOWN }),
      call("sessions.list", { limit: 1, here: true }),
    ]);
    useLanguage(config.values.language);
    const latest = (overview.projects.some((each) => each.current) ? here : sessions).sessions[0];
    if (latest && this.picked && !this.picked.among.has(latest.id)) this.picked = undefined;
    if (latest && !sessions.sessions.some((each) => each.id === latest.id)) sessions.sessions.push(latest);
    const current = sessions.sessions.find((each) => each.id === this.picked?.id) ?? latest;
    return { language: config.values.language, overview, sessions, current };
  }
}
