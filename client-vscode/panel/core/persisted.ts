import { type Signal, signal } from "@preact/signals";

/** Signals whose values survive closing the tab and reloading the window, such as the current place and typed text. */
export class Persisted {
  readonly #values: Record<string, unknown>;
  readonly #store: (key: string, value: unknown) => void;
  readonly #signals = new Map<string, Signal<unknown>>();

  constructor(values: Record<string, unknown>, store: (key: string, value: unknown) => void) {
    this.#values = values;
    this.#store = store;
  }

  /** If `shouldPersist` rejects a value, the next page starts with `initial` instead. */
  signal<T>(key: string, initial: T, shouldPersist?: (value: T) => boolean): Signal<T> {
    const existing = this.#signals.get(key);
    if (existing) return existing as Signal<T>;
    const created = signal((this.#values[key] ?? initial) as T);
    created.subscribe((value) => this.#store(key, shouldPersist?.(value) === false ? null : value));
    this.#signals.set(key, created);
    return created;
  }
}
