/** The grid of cards, with its mouse and keyboard handling. */

import { useState } from "preact/hooks";

import type { Shortcuts } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery, useDebounced } from "../core/query.ts";
import { startEditing } from "../editor/draft.ts";
import { VirtualGrid } from "../ui/VirtualGrid.tsx";
import { purge, trash } from "./actions.ts";
import { Card } from "./Card.tsx";
import type { Cursor } from "./cursor.ts";
import type { Item, Listing } from "./listing.ts";
import { memoryMenu, type MenuTarget } from "./menus.tsx";

const LAYOUTS = {
  cards: { rowHeight: 140, columnWidth: 290 },
  list: { rowHeight: 30 },
  queue: { rowHeight: 58 },
};

interface Props {
  listing: Listing;
  cursor: Cursor;
  /** Scrolling starts again from the top when this changes. */
  view: string;
  /** In the inbox's `queue` layout, a click moves the cursor and does not open the editor. */
  layout: keyof typeof LAYOUTS;
}

export function Cards({ listing, cursor, view, layout }: Props) {
  const panel = usePanel();
  const { t, overlays, selection } = panel;
  const [visible, setVisible] = useState<[start: number, end: number]>([0, 0]);
  const ids = useDebounced(
    Array.from({ length: visible[1] - visible[0] }, (_, offset) => listing.at(visible[0] + offset)?.id ?? []).flat(),
    [],
  );
  const health = useQuery("health", ids.length ? { ids } : null, ["library", "settings"]).data;

  const targetOf = (item: Item): MenuTarget =>
    selection.value.has(item.id) && selection.value.size > 1
      ? { ids: [...selection.value], shelf: item.shelf }
      : { ids: [item.id], shelf: item.shelf, card: item };
  const edit = (item: Item) => panel.attempt(() => startEditing(panel, item.id));
  const openMenu = (at: MouseEvent | Element, item: Item) =>
    overlays.openMenu(at, item.title, memoryMenu(panel, targetOf(item)));

  function click(event: MouseEvent, item: Item, index: number) {
    if (event.shiftKey) cursor.move(index, true);
    else if (event.ctrlKey || event.metaKey || selection.value.size) cursor.toggle(index);
    else {
      cursor.move(index);
      if (layout !== "queue") void edit(item);
    }
  }

  function drag(event: DragEvent, item: Item) {
    if (!event.dataTransfer) return;
    const target = targetOf(item);
    event.dataTransfer.effectAllowed = "move";
    event.dataTransfer.setData("application/x-memark", String(target.ids.length));
    // The drag image is a small label, because the card itself would cover the target folder.
    const label = document.body.appendChild(document.createElement("div"));
    label.className = "drag-label label";
    label.textContent = target.card?.title ?? t("{count} memory|{count} memories", { count: target.ids.length });
    event.dataTransfer.setDragImage(label, -10, -10);
    setTimeout(() => label.remove());
    panel.dragged.value = target.ids;
  }

  const { item: current } = cursor;
  function remove() {
    if (!current) return;
    const ids = selection.value.size ? [...selection.value] : [current.id];
    if (current.shelf === "trash") void purge(panel, ids);
    else void trash(panel, ids, selection.value.size ? undefined : current.title);
  }

  const shortcuts: Shortcuts = {
    Enter: current && (() => edit(current)),
    Space: () => cursor.toggle(cursor.index),
    "Mod+a": cursor.selectAll,
    Escape: () => (selection.value = new Set()),
    Delete: remove,
    "Mod+Backspace": remove,
  };

  return (
    <VirtualGrid
      {...LAYOUTS[layout]}
      class={layout}
      label={t("Memories")}
      view={view}
      count={listing.slice?.total ?? 0}
      active={cursor.index}
      moves={cursor.moves}
      onMove={cursor.move}
      onRange={(start, end) => {
        listing.show(start, end);
        setVisible([start, end]);
      }}
      shortcuts={shortcuts}
      onMenuKey={(cell) => current && openMenu(cell, current)}
      cell={(index, id) => {
        const item = listing.at(index);
        if (!item) return <div key={index} id={id} role="gridcell" class="card loading" aria-label={t("Loading")} />;
        return (
          <Card
            key={item.id}
            id={id}
            item={item}
            findings={health?.memories.find((memory) => memory.id === item.id)?.issues}
            active={index === cursor.index}
            selected={selection.value.has(item.id)}
            onClick={(event) => click(event, item, index)}
            onToggle={(event) => (event.shiftKey ? cursor.move(index, true) : cursor.toggle(index))}
            onMenu={(event) => {
              cursor.move(index);
              openMenu(event, item);
            }}
            onDragStart={(event) => drag(event, item)}
            onDragEnd={() => (panel.dragged.value = null)}
          />
        );
      }}
    />
  );
}
