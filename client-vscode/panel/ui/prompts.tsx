/** Dialogs that ask for a confirmation or for a name. */

import type { ComponentChildren } from "preact";
import { useState } from "preact/hooks";

import type { Panel } from "../core/panel.ts";
import { Dialog } from "./Dialog.tsx";
import { TextField } from "./fields.tsx";

interface Confirmation {
  title: string;
  text: string;
  /** A list to show below the text, such as the titles of the affected memories. */
  items?: string[];
  button: string;
  /** Whether the action cannot be undone. */
  irreversible?: boolean;
  details?: ComponentChildren;
}

export async function confirm(
  panel: Panel,
  { title, text, items, button, irreversible, details }: Confirmation,
): Promise<boolean> {
  const answer = await panel.overlays.ask<true>((close) => (
    <Dialog
      title={title}
      submit={button}
      focusCancel={irreversible}
      wide={Boolean(details)}
      onSubmit={() => close(true)}
      onCancel={() => close()}
    >
      <p>{text}</p>
      {Boolean(items?.length) && (
        <ul>
          {items?.map((item, index) => (
            <li key={index} dir="auto">
              {item}
            </li>
          ))}
        </ul>
      )}
      {details}
    </Dialog>
  ));
  return answer ?? false;
}

interface NamePrompt<T> {
  title: string;
  label: string;
  button: string;
  initial?: string;
  /** The dialog closes once this has succeeded. It stays open if this returns false. */
  save: (name: string) => Promise<T | false>;
}

export function askForName<T>(panel: Panel, prompt: NamePrompt<T>): Promise<T | undefined> {
  return panel.overlays.ask<T>((close) => <NameDialog {...prompt} close={close} />);
}

function NameDialog<T>({
  title,
  label,
  button,
  initial = "",
  save,
  close,
}: NamePrompt<T> & { close: (result?: T) => void }) {
  const [name, setName] = useState(initial);
  return (
    <Dialog
      title={title}
      submit={button}
      canSubmit={name.trim() !== ""}
      onSubmit={() => save(name).then((result) => result === false || close(result))}
      onCancel={close}
    >
      <TextField label={label} value={name} onChange={setName} autofocus />
    </Dialog>
  );
}
