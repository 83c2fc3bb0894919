/** A grid of any length that renders only the visible rows. It is one tab stop, with arrow keys inside. */

import type { ComponentChild } from "preact";
import { useId, useLayoutEffect, useRef } from "preact/hooks";

import { onKeys, type Shortcuts } from "../core/keys.ts";
import { useViewport } from "./viewport.ts";

interface Props {
  label: string;
  class: string;
  /** Scrolling starts again from the top when this changes. */
  view: string;
  count: number;
  rowHeight: number;
  /** The minimum width of a column. Without it there is one column. */
  columnWidth?: number;
  /** The index of the cell that has the keyboard cursor. */
  active: number;
  /** The grid scrolls to the active cell when this counter goes up, but not when other cells shift its index. */
  moves: number;
  onMove: (index: number, extending: boolean) => void;
  /** Called with the range of rendered cells. `end` is exclusive. */
  onRange: (start: number, end: number) => void;
  shortcuts: Shortcuts;
  /** Renders an element with the role `gridcell` and the given id. */
  cell: (index: number, id: string) => ComponentChild;
  onMenuKey?: (cell: Element) => void;
}

export function VirtualGrid(props: Props) {
  const { count, rowHeight, active, onMove } = props;
  const id = useId();
  const scroller = useRef<HTMLDivElement>(null);
  const viewport = useViewport(scroller, rowHeight);
  const columns = props.columnWidth ? Math.max(1, Math.floor(viewport.width / props.columnWidth)) : 1;
  const rowCount = Math.ceil(count / columns);
  const firstRow = Math.min(viewport.firstRow, Math.max(0, rowCount - 1));
  const endRow = Math.min(rowCount, firstRow + viewport.rows);
  const [start, end] = [firstRow * columns, Math.min(count, endRow * columns)];

  useLayoutEffect(() => props.onRange(start, end), [start, end, props.view]);
  useLayoutEffect(() => scroller.current?.scrollTo(0, 0), [props.view]);
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const top = Math.floor(active / columns) * rowHeight;
    element.scrollTop = Math.min(top, Math.max(element.scrollTop, top + rowHeight - element.clientHeight));
  }, [props.moves, rowHeight]);

  const page = columns * Math.max(1, Math.floor((scroller.current?.clientHeight ?? 0) / rowHeight));
  const steps = {
    ArrowDown: columns,
    ArrowUp: -columns,
    ArrowRight: 1,
    ArrowLeft: -1,
    PageDown: page,
    PageUp: -page,
    Home: -count,
    End: count,
  };
  const movements: Shortcuts = {};
  for (const [key, step] of Object.entries(steps)) {
    const target = Math.max(0, Math.min(count - 1, active + step));
    movements[key] = () => onMove(target, false);
    movements[`Shift+${key}`] = () => onMove(target, true);
  }
  const openMenu = () => {
    const cell = document.getElementById(`${id}-${active}`);
    if (cell) props.onMenuKey?.(cell);
  };

  return (
    <div
      ref={scroller}
      class={`virtual ${props.class}`}
      role="grid"
      aria-label={props.label}
      aria-rowcount={rowCount}
      aria-multiselectable
      aria-activedescendant={active >= start && active < end ? `${id}-${active}` : undefined}
      tabIndex={0}
      onKeyDown={onKeys({ ...props.shortcuts, "Shift+F10": openMenu, ContextMenu: openMenu }, movements)}
    >
      <div role="rowgroup" style={{ height: `${rowCount * rowHeight}px` }}>
        {range(firstRow, endRow).map((row) => (
          <div
            key={row}
            role="row"
            aria-rowindex={row + 1}
            style={{ top: `${row * rowHeight}px`, height: `${rowHeight}px`, "--columns": columns }}
          >
            {range(row * columns, Math.min(count, (row + 1) * columns)).map((index) =>
              props.cell(index, `${id}-${index}`),
            )}
          </div>
        ))}
      </div>
    </div>
  );
}

function range(start: number, end: number): number[] {
  return Array.from({ length: end - start }, (_, offset) => start + offset);
}
