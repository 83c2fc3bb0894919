/** The panel's connection to the extension, for calling services and operations and for hearing about changes. */

import { batch, signal } from "@preact/signals";
import type { WebviewApi } from "vscode-webview";

import {
  type Call,
  type Change,
  type Context,
  type Destination,
  MemarkError,
  type Service,
  type ServiceRequest,
  type ServiceResult,
  type ToPanel,
} from "../../shared/protocol.ts";
import { Persisted } from "./persisted.ts";

export class Bridge {
  readonly context = signal<Context | null>(null);
  /** A counter for each kind of change. A component that depends on one reloads when the counter goes up. */
  readonly revisions = {
    library: signal(0),
    sessions: signal(0),
    settings: signal(0),
    sync: signal(0),
    errors: signal(0),
  } satisfies Record<Change, unknown>;

  readonly #api: WebviewApi<unknown>;
  readonly #pending = new Map<number, { resolve(result: unknown): void; reject(error: MemarkError): void }>();
  #lastId = 0;

  constructor(api: WebviewApi<unknown>) {
    this.#api = api;
  }

  /** `start` renders the page, and returns a function that navigates to a destination. */
  listen(start: (persisted: Persisted) => (destination: Destination) => void): void {
    let navigate: ReturnType<typeof start> | undefined;
    addEventListener("message", ({ data: message }: MessageEvent<ToPanel>) => {
      switch (message.type) {
        case "start":
          navigate = start(
            new Persisted(message.persisted, (key, value) => this.#api.postMessage({ type: "persist", key, value })),
          );
          break;
        case "context":
          this.context.value = message.context;
          break;
        case "changed":
          this.changed(message.changes);
          break;
        case "navigate":
          navigate?.(message.destination);
          break;
        case "result":
          this.#takePending(message.id)?.resolve(message.result);
          break;
        case "failure":
          this.#takePending(message.id)?.reject(new MemarkError(message.code, message.message));
      }
    });
    this.#api.postMessage({ type: "ready" });
  }

  readonly call: Call = (name, request) => this.request("call", { name, request }) as Promise<never>;

  request<S extends Service>(service: S, request: ServiceRequest<S>): Promise<ServiceResult<S>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#pending.set(id, { resolve, reject });
      this.#api.postMessage({ type: "request", id, service, request });
    });
  }

  changed(changes: readonly Change[]): void {
    batch(() => {
      for (const change of changes) this.revisions[change].value++;
    });
  }

  #takePending(id: number) {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    return pending;
  }
}
