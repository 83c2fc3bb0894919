import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button } from "../ui/controls.tsx";
import { confirm } from "../ui/prompts.tsx";
import { ErrorBanner, Section, useTask } from "./Page.tsx";

/** Turns search by meaning on and off. */
export function SemanticSearch() {
  const panel = usePanel();
  const { t, translator } = panel;
  const task = useTask();
  const [fetching, setFetching] = useState(false);
  const status = useQuery("semantic.status", {}, ["settings"]).data;
  if (!status) return null;

  async function turnOn() {
    const { download, model, megabytes } = await panel.bridge.call("semantic.enable", {});
    const size = megabytes ? ` (${translator.bytes(megabytes * 1e6)})` : "";
    const text = t("{model} is downloaded from Hugging Face once. Your memories stay on this machine.", {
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
      text={t(
        "A small model on this machine finds memories that mean the same as your search but use different words.",
      )}
      actions={button}
    >
      <p role="status">
        {fetching
          ? t("Preparing the model…")
          : status.enabled && t("Search by meaning is on and uses {model}.", { model: status.model })}
      </p>
      <ErrorBanner error={task.error} />
    </Section>
  );
}
