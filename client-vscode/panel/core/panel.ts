/** The state and services that all components of the panel share. Get them with `usePanel`. */

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { OperationName, Request, Result } from "../../shared/generated/operations.ts";
import { type Change, MemarkError } from "../../shared/protocol.ts";
import { type Translate, Translator } from "../../shared/translator.ts";
import type { Bridge } from "./bridge.ts";
import { LatestRequest } from "./latest.ts";
import { Overlays } from "./overlays.ts";
import type { Persisted } from "./persisted.ts";
import type { Place } from "./place.ts";
import type { Overview } from "./types.ts";

export class Panel {
  readonly bridge: Bridge;
  readonly persisted: Persisted;
  readonly overlays = new Overlays();
  readonly place: Signal<Place>;
  readonly query = signal("");
  readonly selection = signal<ReadonlySet<string>>(new Set());
  readonly dragged = signal<string[] | null>(null);
  /** Whether the navigation is open in a pane too narrow to always show it. */
  readonly drawer = signal(false);

  readonly #overview = new LatestRequest<Overview>();
  readonly #sessions = new LatestRequest<Result<"sessions.list">>();
  readonly #locale = computed(() => this.bridge.context.value?.locale ?? "en");
  readonly #translator = computed(() => new Translator(this.#locale.value));

  constructor(bridge: Bridge, persisted: Persisted) {
    this.bridge = bridge;
    this.persisted = persisted;
    this.place = persisted.signal<Place>("place", { view: "all" });
  }

  get translator(): Translator {
    return this.#translator.value;
  }

  get t(): Translate {
    return this.translator.t;
  }

  get overview(): Overview | undefined {
    return this.#overview.data;
  }

  get sessions(): Result<"sessions.list"> | undefined {
    return this.#sessions.data;
  }

  /** The current session, which the status bar shows. */
  get session(): Result<"sessions.list">["sessions"][number] | undefined {
    return this.sessions?.sessions.find((session) => session.id === this.bridge.context.value?.session);
  }

  /** Loads the overview and the sessions, and reloads them after each change. */
  watch(): void {
    const { revisions, call } = this.bridge;
    const revision = (...changes: Change[]) => changes.map((change) => revisions[change].value).join();
    effect(() => this.#overview.request(revision("library", "settings"), () => call("overview", {})));
    effect(() => this.#sessions.request(revision("sessions", "settings"), () => call("sessions.list", {})));
  }

  go(place: Place, selected: readonly string[] = []): void {
    batch(() => {
      this.place.value = place;
      this.query.value = "";
      this.selection.value = new Set(selected);
      this.drawer.value = false;
    });
  }

  /** Runs an operation and reloads what it changes (by default the library) without waiting for a notification. */
  async write<N extends OperationName>(name: N, request: Request<N>, ...changes: Change[]): Promise<Result<N>> {
    // The current notice is about an earlier change, so its Undo button would no longer work.
    if (!changes.length) this.overlays.notice.value = null;
    try {
      return await this.bridge.call(name, request);
    } finally {
      this.bridge.changed(changes.length ? changes : ["library"]);
    }
  }

  /** Runs `work`, and shows its error in a notice if it fails. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.overlays.notify({ severity: "error", text: MemarkError.from(error).message });
    }
  }

  copy(text: string): Promise<void> {
    return this.attempt(async () => {
      await this.bridge.request("copy", { text });
      this.notify(this.t("Copied."));
    });
  }

  notify(text: string): void {
    this.overlays.notify({ severity: "info", text });
  }
}

export const PanelContext = createContext<Panel | null>(null);

export function usePanel(): Panel {
  const panel = useContext(PanelContext);
  if (!panel) throw new Error("A component is rendered outside the panel.");
  return panel;
}
