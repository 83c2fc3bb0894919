import { effect, type Signal, signal } from "@preact/signals";
import type { WebviewApi } from "vscode-webview";

/** Values that outlive leaving a page and reloading the window: the place, choices, and typed text. */
export class Kept {
  readonly #api: WebviewApi<Record<string, unknown>>;
  readonly #signals = new Map<string, Signal<unknown>>();

  constructor(api: WebviewApi<Record<string, unknown>>) {
    this.#api = api;
  }

  signal<T>(key: string, initial: T): Signal<T> {
    const known = this.#signals.get(key);
    if (known) return known as Signal<T>;
    const made = signal((this.#api.getState()?.[key] ?? initial) as T);
    effect(() => void this.#api.setState({ ...this.#api.getState(), [key]: made.value }));
    this.#signals.set(key, made);
    return made;
  }
}
