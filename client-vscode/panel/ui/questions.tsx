/** The two questions that come up everywhere: are you sure, and what should it be called. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import type { Panel } from "../core/panel.ts";
import { Dialog } from "./Dialog.tsx";
import { TextField } from "./fields.tsx";

interface Confirmation {
  title: string;
  text: string;
  button: string;
  /** It cannot be undone. */
  final?: boolean;
  details?: ComponentChildren;
}

export async function confirm(panel: Panel, { title, text, button, final, details }: Confirmation): Promise<boolean> {
  const answer = await panel.overlays.ask<true>((close) => (
    <Dialog
      title={title}
      submit={button}
      cautious={final}
      wide={Boolean(details)}
      onSubmit={() => close(true)}
      onCancel={() => close()}
    >
      <p>{text}</p>
      {details}
    </Dialog>
  ));
  return answer ?? false;
}

interface Naming<T> {
  title: string;
  label: string;
  button: string;
  initial?: string;
  /** The dialog closes once this has gone through. */
  use: (name: string) => Promise<T>;
}

export function askForName<T>(panel: Panel, naming: Naming<T>): Promise<T | undefined> {
  return panel.overlays.ask<T>((close) => <NameDialog {...naming} close={close} />);
}

function NameDialog<T>({
  title,
  label,
  button,
  initial = "",
  use,
  close,
}: Naming<T> & { close: (result?: T) => void }) {
  const [name, setName] = useState(initial);
  return (
    <Dialog
      title={title}
      submit={button}
      canSubmit={name.trim() !== ""}
      onSubmit={() => use(name).then(close)}
      onCancel={close}
    >
      <TextField label={label} value={name} onChange={setName} autofocus />
    </Dialog>
  );
}
