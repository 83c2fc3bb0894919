/** Hooks that read from the server, and read again when something changes. */

import { useEffect, useLayoutEffect, useState } from "preact/hooks";

import type { OperationName, Request, Result } from "../../shared/generated/operations.ts";
import type { Change, MemarkError } from "../../shared/protocol.ts";
import { LatestRequest } from "./latest.ts";
import { usePanel } from "./panel.ts";

const DEBOUNCE_MS = 600;

export interface Query<T> {
  /** The last result. It stays available while a newer one is loading. */
  data: T | undefined;
  error: MemarkError | undefined;
  /** Whether the result belongs to the current request rather than an earlier one. */
  current: boolean;
}

/** Returns an operation's result. A null request makes no call. */
export function useQuery<N extends OperationName>(
  name: N,
  request: Request<N> | null,
  watched: readonly Change[] = ["library"],
): Query<Result<N>> {
  const { bridge } = usePanel();
  return useLatest(JSON.stringify([name, request]), request && (() => bridge.call(name, request)), watched);
}

/** Returns the result of `load`, which runs again when `key` changes or a watched kind of change is reported. */
export function useLatest<T>(key: string, load: (() => Promise<T>) | null, watched: readonly Change[]): Query<T> {
  const { bridge } = usePanel();
  const revision = watched.map((change) => bridge.revisions[change].value).join();
  const [latest] = useState(() => new LatestRequest<T>());
  useLayoutEffect(() => {
    if (load) latest.request(key, load);
    return () => latest.cancel();
  }, [key, revision, load === null]);
  const state = load ? latest.state.value : {};
  return { data: state.data, error: state.error, current: state.key === key };
}

/** Returns `value` once it has stopped changing for a moment. */
export function useDebounced<T>(value: T, initial: T = value): T {
  const [debounced, setDebounced] = useState(initial);
  useEffect(() => {
    const timer = setTimeout(() => setDebounced(value), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [JSON.stringify(value)]);
  return debounced;
}
