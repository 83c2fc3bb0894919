/** The layout of a page that is not a list of memories. */

import type { ComponentChildren } from "preact";
import { useId, useState } from "preact/hooks";

import { MemarkError } from "../../shared/protocol.ts";
import { Reminders } from "../memories/Reminders.tsx";
import { Breadcrumb } from "../navigation/Breadcrumb.tsx";
import { Banner } from "../ui/controls.tsx";

export function Page({ error, children }: { error?: MemarkError; children: ComponentChildren }) {
  return (
    <>
      <div class="page-head">
        <Breadcrumb />
      </div>
      <div class="reminders">
        <Reminders />
      </div>
      <div class="page">
        <ErrorBanner error={error} />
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

export function ErrorBanner({ error }: { error: MemarkError | undefined }) {
  return error && <Banner severity="error">{error.message}</Banner>;
}

/** Runs one task at a time for a button, and keeps the task's error to show beside the button. */
export function useTask() {
  const [state, setState] = useState<{ busy: boolean; error?: MemarkError }>({ busy: false });
  async function run(work: () => Promise<unknown>) {
    if (state.busy) return;
    setState({ busy: true });
    try {
      await work();
      setState({ busy: false });
    } catch (error) {
      setState({ busy: false, error: MemarkError.from(error) });
    }
  }
  return { busy: state.busy, error: state.error, run };
}
