/** The card that the keyboard is on, and the selection. */

import { useEffect, useRef, useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import type { Item, Listing } from "./listing.ts";

export interface Cursor {
  index: number;
  item: Item | undefined;
  /** How often it has been moved. */
  moves: number;
  /** With `extending`, all from the last card that was gone to without it is selected. */
  move: (index: number, extending?: boolean) => void;
  toggle: (index: number) => void;
  selectAll: () => void;
}

export function useCursor(listing: Listing, view: string): Cursor {
  const panel = usePanel();
  const { selection } = panel;
  const { slice } = listing;
  const [moves, setMoves] = useState(0);
  const state = useRef({ view, index: 0, id: undefined as string | undefined, anchor: 0 }).current;
  if (state.view !== view) Object.assign(state, { view, index: 0, id: undefined, anchor: 0 });

  // It stays on its memory when others come or go above it, and in its place when that memory goes.
  const found = slice?.items.findIndex((item) => item.id === state.id) ?? -1;
  if (slice && found >= 0) state.index = slice.offset + found;
  state.index = Math.max(0, Math.min(state.index, (slice?.total ?? 1) - 1));
  const item = listing.at(state.index);
  if (state.id !== undefined || panel.place.value.view === "inbox") state.id = item?.id ?? state.id;

  const withIds = (use: (ids: string[]) => void) => void panel.attempt(async () => use(await listing.ids()));
  useEffect(() => {
    if (!selection.value.size) return;
    withIds((ids) => {
      const present = new Set(ids);
      const kept = [...selection.value].filter((id) => present.has(id));
      if (kept.length < selection.value.size) selection.value = new Set(kept);
    });
  }, [panel.host.revisions.library.value]);

  // Whatever led here with a memory selected is pointing at it.
  const loaded = slice !== undefined;
  useEffect(() => {
    if (!loaded || selection.value.size !== 1) return;
    withIds((ids) =>
      move(
        Math.max(
          0,
          ids.findIndex((id) => selection.value.has(id)),
        ),
      ),
    );
  }, [loaded]);

  function move(index: number, extending = false) {
    Object.assign(state, { index, id: listing.at(index)?.id, anchor: extending ? state.anchor : index });
    setMoves((count) => count + 1);
    if (!extending) return;
    const [first, last] = [Math.min(state.anchor, index), Math.max(state.anchor, index)];
    withIds((ids) => (selection.value = new Set(ids.slice(first, last + 1))));
  }

  return {
    index: state.index,
    item,
    moves,
    move,
    toggle(index) {
      const id = listing.at(index)?.id;
      const next = new Set(selection.value);
      if (id && !next.delete(id)) next.add(id);
      selection.value = next;
      move(index);
    },
    selectAll: () => withIds((ids) => (selection.value = new Set(ids))),
  };
}
