/** Reading from the server, and reading again when something changes. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import type { OperationName, Request, Result } from "../../src/generated/operations.ts";
import type { Change, Refusal } from "../../src/protocol.ts";
import { Latest } from "./latest.ts";
import { usePanel } from "./panel.ts";

const SETTLE_MS = 600;

export interface Answer<T> {
  /** The last result, which stays while a newer one is on its way. */
  data: T | undefined;
  refusal: Refusal | undefined;
  /** Whether the result is for this very request, and not an earlier one. */
  current: boolean;
}

/** An operation's result. With a null request, nothing is asked. */
export function useQuery<N extends OperationName>(
  name: N,
  request: Request<N> | null,
  watched: readonly Change[] = ["library"],
): Answer<Result<N>> {
  const { host } = usePanel();
  return useLatest(JSON.stringify([name, request]), request && (() => host.call(name, request)), watched);
}

/** The result of `load`, which is run again whenever `key` or a watched thing changes. */
export function useLatest<T>(key: string, load: (() => Promise<T>) | null, watched: readonly Change[]): Answer<T> {
  const { host } = usePanel();
  const revision = watched.map((change) => host.revisions[change].value).join();
  const [latest] = useState(() => new Latest<T>());
  useLayoutEffect(() => {
    if (load) latest.request(key, load);
    return () => latest.cancel();
  }, [key, revision, load === null]);
  const answer = load ? latest.answer.value : {};
  return { data: answer.data, refusal: answer.refusal, current: answer.key === key };
}

/** A value once it has stopped changing for a moment, for work that can wait for a pause. */
export function useSettled<T>(value: T, initial: T = value): T {
  const [settled, setSettled] = useState(initial);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(value), SETTLE_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return settled;
}
