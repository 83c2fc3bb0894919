/** A modal dialog. It uses the browser's dialog element, which traps the focus and restores it afterwards. */

import type { ComponentChildren } from "preact";
import { useId, useLayoutEffect, useRef, useState } from "preact/hooks";

import { MemarkError } from "../../shared/protocol.ts";
import { onKeys } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import { Banner, Button, classes, IconButton } from "./controls.tsx";

interface Props {
  title: string;
  wide?: boolean;
  /** The label of the main button. */
  submit: string;
  canSubmit?: boolean;
  /** If this throws, the dialog stays open with its input and shows the error. */
  onSubmit: () => unknown;
  onCancel: () => unknown;
  /** Puts the initial focus on Cancel, for an action that cannot be undone. */
  focusCancel?: boolean;
  footer?: ComponentChildren;
  children: ComponentChildren;
}

export function Dialog({ canSubmit = true, ...props }: Props) {
  const { t } = usePanel();
  const id = useId();
  const element = useRef<HTMLDialogElement>(null);
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<MemarkError>();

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
    setError(undefined);
    try {
      await props.onSubmit();
    } catch (error) {
      setError(MemarkError.from(error));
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
      // A second Escape closes the dialog despite preventDefault. Reopen it, because it may hold unsaved text.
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
        {error && <Banner severity="error">{error.message}</Banner>}
        <div class="dialog-foot">
          <div class="grow">{props.footer}</div>
          <Button autofocus={props.focusCancel} onClick={() => props.onCancel()}>
            {t("Cancel")}
          </Button>
          <Button kind="primary" type="submit" autofocus={!props.focusCancel} disabled={!canSubmit} aria-busy={busy}>
            {props.submit}
          </Button>
        </div>
      </form>
    </dialog>
  );
}
