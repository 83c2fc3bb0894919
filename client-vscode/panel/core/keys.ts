/** Keyboard shortcuts that do not interfere with input methods or with VS Code's own key bindings. */

/** Keys are named like `Mod+Shift+Enter`, where `Mod` is Ctrl or Cmd, and letters are in lower case. */
export type Shortcuts = Record<string, (() => unknown) | undefined>;

export function onKeys(shortcuts: Shortcuts): (event: KeyboardEvent) => void {
  return (event) => {
    // Enter and Escape belong to the input method while it composes.
    if (event.isComposing) return;
    const key = event.key === " " ? "Space" : event.key.length === 1 ? event.key.toLowerCase() : event.key;
    const modified = event.ctrlKey || event.metaKey;
    const action =
      shortcuts[`${modified ? "Mod+" : ""}${event.altKey ? "Alt+" : ""}${event.shiftKey ? "Shift+" : ""}${key}`];
    const isTyping = event.key.length === 1 && (!modified || key === "z" || key === "a");
    if (!action || (isTyping && takesText(event.target))) return;
    event.preventDefault();
    // VS Code runs its own binding for any key that reaches the window.
    event.stopPropagation();
    action();
  };
}

function takesText(target: EventTarget | null): boolean {
  return (
    target instanceof Element &&
    target.matches("textarea, select, input:not([type=checkbox], [type=radio], [type=range])")
  );
}
