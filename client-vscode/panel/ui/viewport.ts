/** Tracks which rows of a long list are visible, so that only those are rendered. */

import type { RefObject } from "preact";
import { useLayoutEffect, useState } from "preact/hooks";

const SPARE_ROWS = 2;

export interface Viewport {
  width: number;
  firstRow: number;
  rows: number;
}

/** The result changes only when a row enters or leaves the view, not with every pixel scrolled. */
export function useViewport(scroller: RefObject<HTMLElement | null>, rowHeight: number): Viewport {
  const [viewport, setViewport] = useState<Viewport>({ width: 0, firstRow: 0, rows: 0 });
  useLayoutEffect(() => {
    const element = scroller.current;
    if (!element) return;
    const measure = () => {
      const next = {
        width: element.clientWidth,
        firstRow: Math.max(0, Math.floor(element.scrollTop / rowHeight) - SPARE_ROWS),
        rows: Math.ceil(element.clientHeight / rowHeight) + 1 + 2 * SPARE_ROWS,
      };
      setViewport((last) =>
        last.width === next.width && last.firstRow === next.firstRow && last.rows === next.rows ? last : next,
      );
    };
    const observer = new ResizeObserver(measure);
    observer.observe(element);
    element.addEventListener("scroll", measure, { passive: true });
    measure();
    return () => {
      observer.disconnect();
      element.removeEventListener("scroll", measure);
    };
  }, [scroller, rowHeight]);
  return viewport;
}
