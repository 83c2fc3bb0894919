/** One place in the navigation. It can have a menu, and can be a drop target for memories. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import { onKeys } from "../core/keys.ts";
import type { MenuEntry } from "../core/overlays.ts";
import { usePanel } from "../core/panel.ts";
import { nameOf, type Place } from "../core/place.ts";
import { classes, Icon, IconButton } from "../ui/controls.tsx";

interface Props {
  place: Place;
  icon: string;
  name?: string;
  count?: number;
  /** Shows the count as a badge. */
  urgent?: boolean;
  menu?: () => MenuEntry[];
  onDrop?: (ids: string[]) => unknown;
  children?: ComponentChildren;
}

export function Row({ place, icon, count, urgent, menu, onDrop, children, ...props }: Props) {
  const panel = usePanel();
  const { t, translator, overlays, dragged } = panel;
  const [over, setOver] = useState(false);
  const name = props.name ?? nameOf(place, panel.overview, t);
  const current = JSON.stringify(panel.place.value) === JSON.stringify(place);
  const openMenu = menu && ((event: MouseEvent) => overlays.openMenu(event, name, menu()));

  function hover(event: DragEvent) {
    if (!onDrop || !dragged.value) return;
    event.preventDefault();
    setOver(true);
  }

  return (
    <li
      class={classes("row", current && "current", over && "drop-target")}
      onContextMenu={openMenu}
      onDragEnter={hover}
      onDragOver={hover}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        event.preventDefault();
        setOver(false);
        if (dragged.value) onDrop?.(dragged.value);
        dragged.value = null;
      }}
    >
      <button
        type="button"
        class="row-button"
        title={name}
        tabIndex={current || place.view === "all" ? 0 : -1}
        aria-current={current ? "page" : undefined}
        onClick={() => panel.go(place)}
        onKeyDown={(event) =>
          onKeys({ "Shift+F10": menu && (() => overlays.openMenu(event.currentTarget, name, menu())) })(event)
        }
      >
        <Icon name={icon} />
        <span class="label">{name}</span>
        {children}
        {count ? <span class={urgent ? "count urgent" : "count"}>{translator.number(count)}</span> : null}
      </button>
      {openMenu && (
        <IconButton
          icon="ellipsis"
          label={t("Actions for {name}", { name })}
          tabIndex={-1}
          aria-haspopup="menu"
          onClick={openMenu}
        />
      )}
    </li>
  );
}
