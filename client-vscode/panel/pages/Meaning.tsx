import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button } from "../ui/controls.tsx";
import { confirm } from "../ui/questions.tsx";
import { Refused, Section, useTask } from "./Page.tsx";

/** The switch for search by meaning. */
export function Meaning() {
  const panel = usePanel();
  const { t, words } = panel;
  const task = useTask();
  const [fetching, setFetching] = useState(false);
  const status = useQuery("semantic.status", {}, ["settings"]).data;
  if (!status) return null;

  async function turnOn() {
    const { download, model, megabytes } = await panel.host.call("semantic.enable", {});
    const size = megabytes ? ` (${words.bytes(megabytes * 1e6)})` : "";
    const text = t("{model} is fetched from Hugging Face once. No memory leaves this machine.", {
      model: model + size,
    });
    if (download && !(await confirm(panel, { title: t("Download the model?"), text, button: t("Download") }))) return;
    setFetching(true);
    await panel.write("semantic.enable", { apply: true }, "settings").finally(() => setFetching(false));
  }

  const turnOff = () => panel.write("semantic.disable", {}, "settings");
  const button = (
    <Button aria-busy={task.busy} onClick={() => task.run(status.enabled ? turnOff : turnOn)}>
      {status.enabled ? t("Turn off") : t("Turn on")}
    </Button>
  );
  return (
    <Section
      title={t("Search by meaning")}
      text={t("A small model on this machine also finds memories that use other words.")}
      actions={button}
    >
      <p role="status">
        {fetching
          ? t("Getting the model ready…")
          : status.enabled && t("It is on, with {model}.", { model: status.model })}
      </p>
      <Refused refusal={task.refusal} />
    </Section>
  );
}
