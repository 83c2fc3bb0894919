/** Exporting the working tree's team memory to AGENTS.md, for agents that do not have Memark. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Checkbox } from "../ui/fields.tsx";
import { Changes } from "./sharing.tsx";

type Export = Result<"team.export">;

export function exportTeam(panel: Panel): Promise<void> {
  return panel.attempt(async () => {
    const last = await panel.bridge.call("team.export", {});
    await panel.overlays.ask((close) => <TeamExportDialog last={last} close={close} />);
  });
}

/** `last` is a preview with the path rules of the last export. */
function TeamExportDialog({ last, close }: { last: Export; close: () => void }) {
  const panel = usePanel();
  const { t } = panel;
  const [rules, setRules] = useState(last.rules);
  const { data: preview = last, current, error } = useQuery("team.export", { rules });

  async function write() {
    const { count } = await panel.write("team.export", { rules, apply: true });
    close();
    const text = t(
      "Exported {count} team memory. Commit the changed files.|Exported {count} team memories. Commit the changed files.",
      { count },
    );
    panel.overlays.notify({ severity: "info", text });
  }

  return (
    <Dialog
      wide
      title={t("Export team memory to AGENTS.md")}
      submit={t("Export")}
      canSubmit={current && !error && preview.files.length > 0}
      onSubmit={write}
      onCancel={close}
    >
      <p>{t("Agents without Memark read the exported block. The rest of the file stays as it is.")}</p>
      {last.choices.map(({ id, name }) => (
        <Checkbox
          key={id}
          checked={rules.includes(id)}
          onChange={(checked) => setRules(checked ? [...rules, id] : rules.filter((other) => other !== id))}
        >
          {t("Also write path rules for {name}", { name })}
        </Checkbox>
      ))}
      {error ? <Banner severity="error">{error.message}</Banner> : <Changes {...preview} />}
      {!error && !preview.files.length && <p>{t("The export is up to date.")}</p>}
    </Dialog>
  );
}
