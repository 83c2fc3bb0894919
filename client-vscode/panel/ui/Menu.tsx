/** A context menu with submenus, for the pointer and the keyboard. */

import { useLayoutEffect, useRef, useState } from "preact/hooks";

import { onKeys } from "../core/keys.ts";
import type { MenuEntry, MenuItem, OpenMenu } from "../core/overlays.ts";
import { Icon } from "./controls.tsx";

const MARGIN = 4;
/** In a narrower window a submenu can cover its own row, so it opens only on a click. */
const MIN_WIDTH_FOR_HOVER = 800;

export function Menu({ menu, close }: { menu: OpenMenu; close: () => void }) {
  const opener = useRef(document.activeElement);

  function leave(then?: () => unknown) {
    if (opener.current instanceof HTMLElement) opener.current.focus({ preventScroll: true });
    close();
    then?.();
  }

  useLayoutEffect(() => {
    addEventListener("blur", close);
    addEventListener("resize", close);
    return () => {
      removeEventListener("blur", close);
      removeEventListener("resize", close);
    };
  }, []);

  return (
    <div
      class="menu-backdrop"
      onMouseDown={(event) => {
        event.preventDefault();
        if (event.target === event.currentTarget) leave();
      }}
      onContextMenu={(event) => event.preventDefault()}
    >
      <Level {...menu} leave={leave} />
    </div>
  );
}

interface LevelProps extends OpenMenu {
  leave: (then?: () => unknown) => void;
  /** Set on a submenu. */
  back?: () => void;
}

function Level({ label, entries, beside, leave, back }: LevelProps) {
  const element = useRef<HTMLDivElement>(null);
  const [open, setOpen] = useState<{ index: number; row: HTMLElement }>();
  const shown = visibleEntries(entries);
  const rows = () => [...(element.current?.querySelectorAll<HTMLElement>("button:enabled") ?? [])];

  useLayoutEffect(() => {
    if (element.current) place(element.current, beside, Boolean(back));
    rows()[0]?.focus();
  }, []);

  function step(by: number) {
    const all = rows();
    all.at((all.indexOf(document.activeElement as HTMLElement) + by) % all.length)?.focus();
  }

  function choose(item: MenuItem, index: number, row: HTMLElement) {
    if (item.items) setOpen({ index, row });
    else leave(item.run);
  }

  const keys = onKeys(
    {
      Home: () => rows()[0]?.focus(),
      End: () => rows().at(-1)?.focus(),
      ArrowRight: () => element.current?.querySelector<HTMLElement>("[aria-haspopup]:focus")?.click(),
      ArrowLeft: back,
      Escape: back ?? (() => leave()),
      Tab: () => leave(),
      "Shift+Tab": () => leave(),
    },
    { ArrowDown: () => step(1), ArrowUp: () => step(-1) },
  );
  const parent = open && shown[open.index];

  return (
    <>
      <div ref={element} class="menu" role="menu" aria-label={label} onKeyDown={keys}>
        {shown.map((item, index) =>
          item === "separator" ? (
            <hr key={index} />
          ) : (
            <button
              key={index}
              type="button"
              role={item.checked === undefined ? "menuitem" : "menuitemradio"}
              aria-checked={item.checked}
              aria-haspopup={item.items && "menu"}
              aria-expanded={item.items && open?.index === index}
              disabled={item.disabled}
              onClick={(event) => choose(item, index, event.currentTarget)}
              onMouseMove={({ currentTarget: row }) => {
                if (open?.index === index) return;
                row.focus();
                setOpen(item.items && innerWidth >= MIN_WIDTH_FOR_HOVER ? { index, row } : undefined);
              }}
            >
              <span class="menu-mark">{item.checked && <Icon name="check" />}</span>
              <span class="label">{item.label}</span>
              {item.hint && <span class="menu-hint">{item.hint}</span>}
              <span class="menu-mark">{item.items && <Icon name="chevron-right" />}</span>
            </button>
          ),
        )}
      </div>
      {open && typeof parent === "object" && (
        <Level
          key={open.index}
          label={parent.label}
          entries={parent.items ?? []}
          beside={open.row.getBoundingClientRect()}
          leave={leave}
          back={() => {
            open.row.focus();
            setOpen(undefined);
          }}
        />
      )}
    </>
  );
}

/** Drops the false entries, and the separators that are not between two items. */
function visibleEntries(entries: MenuEntry[]): (MenuItem | "separator")[] {
  const present = entries.filter((entry) => entry !== false);
  return present.filter(
    (entry, index) =>
      entry !== "separator" ||
      (typeof present[index + 1] === "object" && present.slice(0, index).some((earlier) => earlier !== "separator")),
  );
}

/** Puts a menu below its button, or a submenu beside its row, and keeps it inside the window. */
function place(menu: HTMLElement, beside: DOMRect, sideways: boolean): void {
  const { width, height } = menu.getBoundingClientRect();
  let [left, top] = sideways ? [beside.right, beside.top - MARGIN] : [beside.left, beside.bottom];
  if (left + width > innerWidth) left = (sideways ? beside.left : beside.right) - width;
  if (top + height > innerHeight) top = (sideways ? beside.bottom : beside.top) - height;
  menu.style.left = `${Math.max(MARGIN, Math.min(left, innerWidth - width - MARGIN))}px`;
  menu.style.top = `${Math.max(MARGIN, Math.min(top, innerHeight - height - MARGIN))}px`;
}
