/** The frame of a page that is not a list of memories. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

import { Refusal } from "../../src/protocol.ts";
import { Reminders } from "../memories/Reminders.tsx";
import { Breadcrumb } from "../navigation/Breadcrumb.tsx";
import { Banner } from "../ui/controls.tsx";

export function Page({ refusal, children }: { refusal?: Refusal; children: ComponentChildren }) {
  return (
    <>
      <div class="page-head">
        <Breadcrumb />
      </div>
      <div class="reminders">
        <Reminders />
      </div>
      <div class="page">
        <Refused refusal={refusal} />
        {children}
      </div>
    </>
  );
}

export function Section(props: {
  title: string;
  text?: string;
  actions?: ComponentChildren;
  children?: ComponentChildren;
}) {
  const id = useId();
  return (
    <section class="section" aria-labelledby={id}>
      <div class="section-head">
        <div class="grow">
          <h2 id={id}>{props.title}</h2>
          {props.text && <p class="hint">{props.text}</p>}
        </div>
        {props.actions}
      </div>
      {props.children}
    </section>
  );
}

export function Refused({ refusal }: { refusal: Refusal | undefined }) {
  return refusal && <Banner severity="error">{refusal.message}</Banner>;
}

/** Work that a button starts: one piece at a time, with its refusal kept to show beside the button. */
export function useTask() {
  const [state, setState] = useState<{ busy: boolean; refusal?: Refusal }>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, refusal: Refusal.from(error) });
    }
  }
  return { busy: state.busy, refusal: state.refusal, run };
}
