import { setTimeout } from "node:timers/promises";

/** The timeout for any one step. It can be long, because it only runs out when a test fails. */
export const TIMEOUT_MS = Number(process.env.MEMARK_TEST_TIMEOUT ?? 90) * 1000;

/** Repeats a check until it stops throwing, and returns its result. */
export async function eventually<T>(check: () => T | Promise<T>, timeout = TIMEOUT_MS): Promise<T> {
  const deadline = Date.now() + timeout;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
  }
}
