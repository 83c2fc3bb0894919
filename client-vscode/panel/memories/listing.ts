/** Loads the part of a list, or of the search results, that is around the visible rows. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import type { MemarkError } from "../../shared/protocol.ts";
import { usePanel } from "../core/panel.ts";
import { filterOf, type ListPlace } from "../core/place.ts";
import { useLatest } from "../core/query.ts";
import type { Card, Sort } from "../core/types.ts";

export type Item = Card & Partial<Pick<Result<"search">["hits"][number], "snippet" | "ranges" | "titleRanges">>;

export interface Slice {
  /** The search text, which is empty for a plain list. */
  query: string;
  total: number;
  /** Whether a search has more results than `total`. They load as the user scrolls. */
  more: boolean;
  offset: number;
  items: Item[];
}

export interface Listing {
  slice: Slice | undefined;
  error: MemarkError | undefined;
  at: (index: number) => Item | undefined;
  show: (start: number, end: number) => void;
  /** Returns the ids of the whole list, in order. */
  ids: () => Promise<string[]>;
}

const STEP = 36;
const MAX_HITS = 1000;

export function useListing(place: ListPlace, sort: Sort, query: string): Listing {
  const { bridge } = usePanel();
  const filter = filterOf(place);
  const view = JSON.stringify([sort, query]);
  const [wanted, setWanted] = useState({ view, offset: 0, end: STEP });
  const { offset, end } = wanted.view === view ? wanted : { offset: 0, end: STEP };
  const search = async (limit: number) =>
    (await bridge.call("search", { ...filter, query, limit, prefix: true, allProjects: true, includeDisabled: true }))
      .hits;

  async function load(): Promise<Slice> {
    if (!query)
      return {
        query,
        offset,
        more: false,
        ...(await bridge.call("list", { ...filter, sort, offset, limit: end - offset })),
      };
    const items = await search(Math.min(end, MAX_HITS));
    return { query, offset: 0, items, total: items.length, more: items.length === Math.min(end, MAX_HITS) };
  }

  const { data: slice, error } = useLatest(JSON.stringify([view, query ? 0 : offset, end]), load, [
    "library",
    "settings",
  ]);
  return {
    slice,
    error,
    at: (index) => slice?.items[index - slice.offset],
    show(start, stop) {
      const next = {
        view,
        offset: Math.max(0, Math.floor(start / STEP) - 1) * STEP,
        end: (Math.floor(stop / STEP) + (start || !query ? 2 : 1)) * STEP,
      };
      if (next.offset < offset || next.end > end) setWanted(query ? { ...next, offset: 0 } : next);
    },
    async ids() {
      if (query) return (await search(MAX_HITS)).map((hit) => hit.id);
      return (await bridge.call("list", { ...filter, sort, limit: 0, allIds: true })).ids;
    },
  };
}
