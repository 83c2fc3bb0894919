import { type Signal, signal } from "@preact/signals";

/** Values that outlive leaving a page, closing the tab and reloading the window: the place, choices, and typed text. */
export class Kept {
  readonly #values: Record<string, unknown>;
  readonly #store: (key: string, value: unknown) => void;
  readonly #signals = new Map<string, Signal<unknown>>();

  constructor(values: Record<string, unknown>, store: (key: string, value: unknown) => void) {
    this.#values = values;
    this.#store = store;
  }

  /** A value that is not `worthKeeping` comes back as the initial one. */
  signal<T>(key: string, initial: T, worthKeeping?: (value: T) => boolean): Signal<T> {
    const known = this.#signals.get(key);
    if (known) return known as Signal<T>;
    const made = signal((this.#values[key] ?? initial) as T);
    made.subscribe((value) => this.#store(key, worthKeeping?.(value) === false ? null : value));
    this.#signals.set(key, made);
    return made;
  }
}
