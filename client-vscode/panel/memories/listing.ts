/** The part of a list, or of a search's results, that is around what is in sight. */

import { useState } from "preact/hooks";

import type { Refusal } from "../../src/protocol.ts";
import type { Result } from "../../src/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { filterOf, type ListPlace } from "../core/place.ts";
import { useLatest } from "../core/query.ts";
import type { Card, Sort } from "../core/shapes.ts";

export type Item = Card & Partial<Pick<Result<"search">["hits"][number], "snippet" | "ranges" | "titleRanges">>;

export interface Slice {
  /** What was searched for, or empty. */
  query: string;
  total: number;
  /** A search has more results than `total`, which come as it is scrolled. */
  more: boolean;
  offset: number;
  items: Item[];
}

export interface Listing {
  slice: Slice | undefined;
  refusal: Refusal | undefined;
  at: (index: number) => Item | undefined;
  show: (start: number, end: number) => void;
  /** The ids of everything in it, in order. */
  ids: () => Promise<string[]>;
}

const STEP = 36;
const MOST_HITS = 1000;

export function useListing(place: ListPlace, sort: Sort, query: string): Listing {
  const { host } = usePanel();
  const filter = filterOf(place);
  const view = JSON.stringify([sort, query]);
  const [wanted, setWanted] = useState({ view, offset: 0, end: STEP });
  const { offset, end } = wanted.view === view ? wanted : { offset: 0, end: STEP };
  const search = async (limit: number) =>
    (await host.call("search", { ...filter, query, limit, prefix: true, allProjects: true, includeDisabled: true }))
      .hits;

  async function load(): Promise<Slice> {
    if (!query)
      return {
        query,
        offset,
        more: false,
        ...(await host.call("list", { ...filter, sort, offset, limit: end - offset })),
      };
    const items = await search(Math.min(end, MOST_HITS));
    return { query, offset: 0, items, total: items.length, more: items.length === Math.min(end, MOST_HITS) };
  }

  const { data: slice, refusal } = useLatest(JSON.stringify([view, query ? 0 : offset, end]), load, [
    "library",
    "settings",
  ]);
  return {
    slice,
    refusal,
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
      if (query) return (await search(MOST_HITS)).map((hit) => hit.id);
      return (await host.call("list", { ...filter, sort, limit: 0, allIds: true })).ids;
    },
  };
}
