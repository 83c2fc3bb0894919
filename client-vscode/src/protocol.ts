/** The messages between the panel's webview and the extension. Both sides import this file. */

import type { OperationName, Request, Result } from "./generated/operations.ts";

/**
 * What the server or the extension would not do, with a message that names the cause and the way out.
 * The code is the server's own, or `no-server` while it is not running.
 */
export class Refusal extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  static from(error: unknown): Refusal {
    if (error instanceof Refusal) return error;
    return new Refusal("unexpected", error instanceof Error ? error.message : String(error));
  }
}

/** What the server can report as changed. */
export type Change = "library" | "sessions" | "settings" | "sync" | "errors";

/** The pages that commands open directly. */
export type Page =
  | "all"
  | "unfiled"
  | "inbox"
  | "archive"
  | "trash"
  | "search"
  | "new"
  | "capacity"
  | "import"
  | "export"
  | "sync"
  | "agents"
  | "settings";

/** A place in the panel. A `project` is a project's key. */
export type Destination =
  | { view: Page }
  | { view: "inbox"; folder: string }
  | { view: "folder"; id: string }
  | { view: "project"; project: string }
  | { view: "memory"; id: string };

export interface Context {
  /** The language to draw in: the `language` setting, or under `auto` the editor's. */
  locale: "en" | "zh";
  /** The id of the session that "add to this session" means, if there is one. */
  session: string | null;
}

/** What the webview can have the extension do. */
export interface Services {
  /** Run an operation of the server's table. Use `Call` to tie the three together. */
  call(request: { name: OperationName; request: object }): unknown;
  /** Lines count from 1. */
  openFile(request: { path: string; line?: number }): null;
  /** The path that was chosen, or null. */
  pick(request: { kind: "file" | "folder"; title: string }): string | null;
  /** Offer `name` in a save dialog and write the text. The path that was written, or null. */
  save(request: { name: string; text: string }): string | null;
  copy(request: { text: string }): null;
  /** Refused as `bad-link` unless it is http, https or mailto. */
  openLink(request: { url: string }): null;
  /** Run one of the extension's own commands about the current session. */
  command(request: { name: "chooseForSession" | "preview" }): null;
}

export type Service = keyof Services;
export type ServiceRequest<S extends Service> = Parameters<Services[S]>[0];
export type ServiceResult<S extends Service> = ReturnType<Services[S]>;
export type Call = <N extends OperationName>(name: N, request: Request<N>) => Promise<Result<N>>;

export type FromPanel =
  /** Sent once the page listens. Nothing is posted to it before. */
  | { type: "ready" }
  /** A value to store for the next page that opens in this workspace. */
  | { type: "keep"; key: string; value: unknown }
  | { [S in Service]: { type: "request"; id: number; service: S; request: ServiceRequest<S> } }[Service];

export type ToPanel =
  /** The first answer to `ready`: all that `keep` has stored. */
  | { type: "start"; kept: Record<string, unknown> }
  /** The second, and again whenever it changes. */
  | { type: "context"; context: Context }
  | { type: "result"; id: number; result: unknown }
  | { type: "failure"; id: number; code: string; message: string }
  /** Also sent, with every kind, when the server has started again. */
  | { type: "changed"; changes: Change[] }
  | { type: "navigate"; destination: Destination };
