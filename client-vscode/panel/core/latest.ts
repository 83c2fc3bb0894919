import { signal } from "@preact/signals";

import { Refusal } from "../../src/protocol.ts";

/** The answer to the latest request. One runs at a time, so fast typing or scrolling builds no queue. */
export class Latest<T> {
  readonly answer = signal<{ key?: string; data?: T; refusal?: Refusal }>({});
  #next: { key: string; load: () => Promise<T> } | undefined;
  #running = false;

  get data(): T | undefined {
    return this.answer.value.data;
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
        this.answer.value = { key, data: await load() };
      } catch (error) {
        const last = this.answer.peek();
        this.answer.value = { key, data: last.key === key ? last.data : undefined, refusal: Refusal.from(error) };
      }
    }
    this.#running = false;
  }
}
