/** The state of the dialogs, the menu and the notice that appear above the page. */

import { signal } from "@preact/signals";
import type { ComponentChild } from "preact";

export interface MenuItem {
  label: string;
  /** Shown at the right: a shortcut or a short explanation. */
  hint?: string;
  checked?: boolean;
  disabled?: boolean;
  run?: () => unknown;
  items?: MenuEntry[];
}

/** False entries are left out, so that a menu can be written with conditions. */
export type MenuEntry = MenuItem | "separator" | false;

export interface OpenMenu {
  label: string;
  entries: MenuEntry[];
  beside: DOMRect;
}

export interface Notice {
  severity: "info" | "error";
  text: string;
  action?: { label: string; run: () => unknown };
}

export class Overlays {
  readonly dialogs = signal<{ id: number; content: ComponentChild }[]>([]);
  readonly menu = signal<OpenMenu | null>(null);
  readonly notice = signal<Notice | null>(null);
  #lastId = 0;

  /** Shows a dialog until it calls `close`. A cancelled dialog passes no answer. */
  ask<T>(render: (close: (answer?: T) => void) => ComponentChild): Promise<T | undefined> {
    return new Promise((resolve) => {
      const id = ++this.#lastId;
      const content = render((answer) => {
        this.dialogs.value = this.dialogs.value.filter((dialog) => dialog.id !== id);
        resolve(answer);
      });
      this.dialogs.value = [...this.dialogs.value, { id, content }];
    });
  }

  /** Opens a menu at the pointer for a right click, or else below the element. */
  openMenu(at: MouseEvent | Element, label: string, entries: MenuEntry[]): void {
    let beside: DOMRect;
    if (at instanceof Element) {
      beside = at.getBoundingClientRect();
    } else {
      at.preventDefault();
      at.stopPropagation();
      beside =
        at.button === 2 ? new DOMRect(at.clientX, at.clientY) : (at.currentTarget as Element).getBoundingClientRect();
    }
    this.menu.value = { label, entries, beside };
  }

  notify(notice: Notice): void {
    this.notice.value = notice;
  }
}
