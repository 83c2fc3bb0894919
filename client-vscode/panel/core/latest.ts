import { signal } from "@preact/signals";

import { MemarkError } from "../../shared/protocol.ts";

/** Runs one request at a time and skips all but the latest, so that fast typing or scrolling builds no queue. */
export class LatestRequest<T> {
  readonly state = signal<{ key?: string; data?: T; error?: MemarkError }>({});
  #next: { key: string; load: () => Promise<T> } | undefined;
  #running = false;

  get data(): T | undefined {
    return this.state.value.data;
  }

  request(key: string, load: () => Promise<T>): void {
    this.#next = { key, load };
    if (!this.#running) void this.#drain();
  }

  cancel(): void {
    this.#next = undefined;
  }

  async #drain(): Promise<void> {
    this.#running = true;
    while (this.#next) {
      const { key, load } = this.#next;
      this.#next = undefined;
      try {
        this.state.value = { key, data: await load() };
      } catch (error) {
        const last = this.state.peek();
        this.state.value = { key, data: last.key === key ? last.data : undefined, error: MemarkError.from(error) };
      }
    }
    this.#running = false;
  }
}
