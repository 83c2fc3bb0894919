/** What every part of the panel shares. */

import { batch, computed, effect, type Signal, signal } from "@preact/signals";
import { createContext } from "preact";
import { useContext } from "preact/hooks";

import type { OperationName, Request, Result } from "../../src/generated/operations.ts";
import { type Change, Refusal } from "../../src/protocol.ts";
import { type Translate, Words } from "../text/words.ts";
import type { Host } from "./host.ts";
import type { Kept } from "./kept.ts";
import { Latest } from "./latest.ts";
import { Overlays } from "./overlays.ts";
import type { Place } from "./place.ts";
import type { Overview } from "./shapes.ts";

export class Panel {
  readonly host: Host;
  readonly kept: Kept;
  readonly overlays = new Overlays();
  readonly place: Signal<Place>;
  readonly query = signal("");
  readonly selection = signal<ReadonlySet<string>>(new Set());
  readonly dragged = signal<string[] | null>(null);
  /** Whether the navigation is open in a pane too narrow to always show it. */
  readonly drawer = signal(false);

  readonly #overview = new Latest<Overview>();
  readonly #sessions = new Latest<Result<"sessions.list">>();
  readonly #locale = computed(() => this.host.context.value?.locale ?? "en");
  readonly #words = computed(() => new Words(this.#locale.value));

  constructor(host: Host, kept: Kept) {
    this.host = host;
    this.kept = kept;
    this.place = kept.signal<Place>("place", { view: "all" });
  }

  get words(): Words {
    return this.#words.value;
  }

  get t(): Translate {
    return this.words.t;
  }

  get overview(): Overview | undefined {
    return this.#overview.data;
  }

  get sessions(): Result<"sessions.list"> | undefined {
    return this.#sessions.data;
  }

  /** The session that "this session" means. */
  get session(): Result<"sessions.list">["sessions"][number] | undefined {
    return this.sessions?.sessions.find((each) => each.id === this.host.context.value?.session);
  }

  /** Load the overview and the sessions, and keep them fresh. */
  watch(): void {
    const { revisions, call } = this.host;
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

  /** Run an operation that changes something, and show the change without waiting to be told. */
  async write<N extends OperationName>(name: N, request: Request<N>, ...changes: Change[]): Promise<Result<N>> {
    // The notice is about an earlier change, which its Undo could no longer reverse.
    if (!changes.length) this.overlays.notice.value = null;
    try {
      return await this.host.call(name, request);
    } finally {
      this.host.changed(changes.length ? changes : ["library"]);
    }
  }

  /** Do something, and if it is refused say why. */
  async attempt(work: () => Promise<unknown>): Promise<void> {
    try {
      await work();
    } catch (error) {
      this.overlays.notify({ severity: "error", text: Refusal.from(error).message });
    }
  }

  copy(text: string): Promise<void> {
    return this.attempt(async () => {
      await this.host.use("copy", { text });
      this.say(this.t("Copied."));
    });
  }

  say(text: string): void {
    this.overlays.notify({ severity: "info", text });
  }
}

export const PanelContext = createContext<Panel | null>(null);

export function usePanel(): Panel {
  const panel = useContext(PanelContext);
  if (!panel) throw new Error("A component is drawn outside the panel.");
  return panel;
}
