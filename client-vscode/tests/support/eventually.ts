import { setTimeout } from "node:timers/promises";

/** How long anything may take. It is long, since it only matters when a test fails. */
export const PATIENCE_MS = Number(process.env.MEMARK_TEST_PATIENCE ?? 90) * 1000;

/** Repeat a check until it stops throwing, and return its result. */
export async function eventually<T>(check: () => T | Promise<T>, patience = PATIENCE_MS): Promise<T> {
  const deadline = Date.now() + patience;
  for (;;) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
      await setTimeout(200);
    }
  }
}
