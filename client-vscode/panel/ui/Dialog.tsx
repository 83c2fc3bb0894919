/** Modal dialogs, on the browser's own, which traps the focus and gives it back. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { Refusal } from "../../src/protocol.ts";
import { onKeys } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import { Banner, Button, classes, IconButton } from "./controls.tsx";

interface Props {
  title: string;
  wide?: boolean;
  /** The label of the main button. */
  submit: string;
  canSubmit?: boolean;
  /** If it is refused, the dialog stays open with all that was typed, and says why. */
  onSubmit: () => unknown;
  onCancel: () => unknown;
  /** Start on Cancel, for what cannot be undone. */
  cautious?: boolean;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ canSubmit = true, ...props }: Props) {
  const { t } = usePanel();
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  const [busy, setBusy] = useState(false);
  const [refusal, setRefusal] = useState<Refusal>();

  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    const start = dialog?.querySelector<HTMLElement>("[autofocus]");
    start?.focus();
    if (start instanceof HTMLInputElement && !props.wide) start.select();
    return () => dialog?.close();
  }, []);

  async function submit() {
    if (busy || !canSubmit) return;
    setBusy(true);
    setRefusal(undefined);
    try {
      await props.onSubmit();
    } catch (error) {
      setRefusal(Refusal.from(error));
    }
    setBusy(false);
  }

  const keys = onKeys({ Escape: props.onCancel, "Mod+Enter": submit, "Mod+s": submit });
  return (
    <dialog
      ref={element}
      class={classes("dialog", props.wide && "wide")}
      aria-labelledby={id}
      aria-describedby={props.wide ? undefined : `${id}-body`}
      onKeyDown={keys}
      // The browser closes it on a second Escape whatever we say, though it may hold unsaved text.
      onClose={({ currentTarget: dialog }) => dialog.isConnected && dialog.showModal()}
      onCancel={(event) => {
        event.preventDefault();
        props.onCancel();
      }}
    >
      <form
        onSubmit={(event) => {
          event.preventDefault();
          void submit();
        }}
      >
        <div class="dialog-head">
          <h2 id={id}>{props.title}</h2>
          <IconButton icon="close" label={t("Close")} onClick={() => props.onCancel()} />
        </div>
        <div class="dialog-body" id={`${id}-body`}>
          {props.children}
        </div>
        {refusal && <Banner severity="error">{refusal.message}</Banner>}
        <div class="dialog-foot">
          <div class="grow">{props.footer}</div>
          <Button autofocus={props.cautious} onClick={() => props.onCancel()}>
            {t("Cancel")}
          </Button>
          <Button kind="primary" type="submit" autofocus={!props.cautious} disabled={!canSubmit} aria-busy={busy}>
            {props.submit}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
