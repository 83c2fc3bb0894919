/** The keyboard cursor in the grid of cards, and the selection. */

import { useEffect, useRef, useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import type { Item, Listing } from "./listing.ts";

export interface Cursor {
  index: number;
  item: Item | undefined;
  /** How many times the user has moved the cursor. */
  moves: number;
  /** With `extending`, this selects the range from the last position that was reached without extending. */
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

  // The cursor follows its memory when others are added or removed, and keeps its index if that memory is removed.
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
      const remaining = [...selection.value].filter((id) => present.has(id));
      if (remaining.length < selection.value.size) selection.value = new Set(remaining);
    });
  }, [panel.bridge.revisions.library.value]);

  // If the list opens with one memory selected, move the cursor to that memory.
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
