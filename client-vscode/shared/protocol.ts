/** The messages between the panel's webview and the extension. Both sides import this file. */

import type { Locale } from "./translator.ts";
import type { OperationName, Request, Result } from "./generated/operations.ts";

/**
 * An error from the server or the extension. Its message names the cause and says what to do next.
 * The code is the server's error code, or `no-server` while the server is not running.
 */
export class MemarkError extends Error {
  readonly code: string;

  constructor(code: string, message: string) {
    super(message);
    this.code = code;
  }

  static from(error: unknown): MemarkError {
    if (error instanceof MemarkError) return error;
    return new MemarkError("unexpected", error instanceof Error ? error.message : String(error));
  }
}

/** The kinds of change that the server reports. */
export type Change = "library" | "sessions" | "settings" | "sync" | "errors";

/** The pages that commands open directly. */
export type Page =
  | "all"
  | "unfiled"
  | "inbox"
  | "stale"
  | "team"
  | "archive"
  | "trash"
  | "search"
  | "new"
  | "capacity"
  | "import"
  | "export"
  | "exportTeam"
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
  /** The display language: the `language` setting, or the editor's language if that setting is `auto`. */
  locale: Locale;
  /** The id of the current session, which "Add to this session" acts on. */
  session: string | null;
}

/** The services that the extension offers to the webview. */
export interface Services {
  /** Runs a server operation. The `Call` type checks that the name, request and result match. */
  call(request: { name: OperationName; request: object }): unknown;
  /** Lines count from 1. */
  openFile(request: { path: string; line?: number }): null;
  /** Returns the chosen path, or null if the user cancels. */
  pick(request: { kind: "file" | "folder"; title: string }): string | null;
  /** Writes the text after a save dialog that suggests `name`. Returns the path, or null if the user cancels. */
  save(request: { name: string; text: string }): string | null;
  copy(request: { text: string }): null;
  /** Fails with `bad-link` unless the URL is http, https or mailto. */
  openLink(request: { url: string }): null;
  /** Runs one of the extension's commands on the current session. */
  command(request: { name: "chooseForSession" | "preview" }): null;
}

export type Service = keyof Services;
export type ServiceRequest<S extends Service> = Parameters<Services[S]>[0];
export type ServiceResult<S extends Service> = ReturnType<Services[S]>;
export type Call = <N extends OperationName>(name: N, request: Request<N>) => Promise<Result<N>>;

export type FromPanel =
  /** Sent once the page is listening. The extension posts nothing before that. */
  | { type: "ready" }
  /** A value to store for the next page that opens in this workspace. */
  | { type: "persist"; key: string; value: unknown }
  | { [S in Service]: { type: "request"; id: number; service: S; request: ServiceRequest<S> } }[Service];

export type ToPanel =
  /** The first reply to `ready`, with every value that `persist` has stored. */
  | { type: "start"; persisted: Record<string, unknown> }
  /** The second reply to `ready`. It is sent again whenever the context changes. */
  | { type: "context"; context: Context }
  | { type: "result"; id: number; result: unknown }
  | { type: "failure"; id: number; code: string; message: string }
  /** Also sent, with every kind of change, after the server restarts. */
  | { type: "changed"; changes: Change[] }
  | { type: "navigate"; destination: Destination };
