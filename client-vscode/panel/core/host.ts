/** The line to the extension: its services, the server's operations, and what it reports. */

import { batch, signal } from "@preact/signals";
import type { WebviewApi } from "vscode-webview";

import {
  type Call,
  type Change,
  type Context,
  type Destination,
  Refusal,
  type Service,
  type ServiceRequest,
  type ServiceResult,
  type ToPanel,
} from "../../src/protocol.ts";
import { Kept } from "./kept.ts";

export class Host {
  readonly context = signal<Context | null>(null);
  /** How often each thing has changed. Whatever shows it asks again when its count goes up. */
  readonly revisions = {
    library: signal(0),
    sessions: signal(0),
    settings: signal(0),
    sync: signal(0),
    errors: signal(0),
  } satisfies Record<Change, unknown>;

  readonly #api: WebviewApi<unknown>;
  readonly #waiting = new Map<number, { resolve(result: unknown): void; reject(error: Refusal): void }>();
  #lastId = 0;

  constructor(api: WebviewApi<unknown>) {
    this.#api = api;
  }

  /** `start` builds the page, and returns what takes it to a destination. */
  listen(start: (kept: Kept) => (destination: Destination) => void): void {
    let navigate: ReturnType<typeof start> | undefined;
    addEventListener("message", ({ data: message }: MessageEvent<ToPanel>) => {
      switch (message.type) {
        case "start":
          navigate = start(new Kept(message.kept, (key, value) => this.#api.postMessage({ type: "keep", key, value })));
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
          this.#take(message.id)?.resolve(message.result);
          break;
        case "failure":
          this.#take(message.id)?.reject(new Refusal(message.code, message.message));
      }
    });
    this.#api.postMessage({ type: "ready" });
  }

  readonly call: Call = (name, request) => this.use("call", { name, request }) as Promise<never>;

  use<S extends Service>(service: S, request: ServiceRequest<S>): Promise<ServiceResult<S>> {
    return new Promise((resolve, reject) => {
      const id = ++this.#lastId;
      this.#waiting.set(id, { resolve, reject });
      this.#api.postMessage({ type: "request", id, service, request });
    });
  }

  changed(changes: readonly Change[]): void {
    batch(() => {
      for (const change of changes) this.revisions[change].value++;
    });
  }

  #take(id: number) {
    const waiting = this.#waiting.get(id);
    this.#waiting.delete(id);
    return waiting;
  }
}
