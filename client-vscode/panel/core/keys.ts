/** Keyboard shortcuts that do not interfere with input methods or with VS Code's own key bindings. */

import { useLayoutEffect, useRef } from "preact/hooks";

/** Keys are named like `Mod+Shift+Enter`, where `Mod` is Ctrl or Cmd, and letters are in lower case. */
export type Shortcuts = Record<string, (() => unknown) | undefined>;

/** Makes a key handler. While a key is held, `movements` repeat, but `actions` run only once. */
export function onKeys(actions: Shortcuts, movements: Shortcuts = {}): (event: KeyboardEvent) => void {
  return (event) => {
    // Enter and Escape belong to the input method while it composes.
    if (event.isComposing) return;
    const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const modified = event.ctrlKey || event.metaKey;
    const name = `${modified ? "Mod+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`;
    const run = movements[name] ?? actions[name];
    const isTyping = event.key.length === 1 && (!modified || key === "z" || key === "a");
    if (!run || (isTyping && takesText(event.target))) return;
    event.preventDefault();
    // VS Code runs its own binding for any key that reaches the window.
    event.stopPropagation();
    if (!event.repeat || movements[name]) run();
  };
}

/** Handles keys wherever the focus is in the panel, unless a dialog or a menu is open. */
export function usePanelKeys(actions: Shortcuts, movements?: Shortcuts): void {
  const handler = useRef<(event: KeyboardEvent) => void>(undefined);
  handler.current = onKeys(actions, movements);
  useLayoutEffect(() => {
    const listener = (event: KeyboardEvent) => document.querySelector("dialog, .menu") ?? handler.current?.(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);
}

/** Without this, a held Enter would click the focused button again and again, and confirm every question. */
export function ignoreHeldEnter(): void {
  document.addEventListener("keydown", (event) => {
    if (event.repeat && event.key === "Enter" && !(event.target instanceof HTMLTextAreaElement)) event.preventDefault();
  });
}

/** A webview forgets its focused element when the focus goes to another tab, which would leave its keys dead. */
export function restoreFocusOnReturn(): void {
  let last: HTMLElement | undefined;
  document.addEventListener("focusin", ({ target }) => {
    if (target instanceof HTMLElement) last = target;
  });
  addEventListener("focus", () => {
    if (document.activeElement !== document.body) return;
    const target = last?.isConnected ? last : document.querySelector<HTMLElement>("[role=grid]");
    target?.focus({ preventScroll: true });
  });
}

function takesText(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])")
  );
}
