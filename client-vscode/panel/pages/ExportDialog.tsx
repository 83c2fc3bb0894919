import { useState } from "preact/hooks";

import { type Panel, usePanel } from "../core/panel.ts";
import { Dialog } from "../ui/Dialog.tsx";
import { Checkbox, SelectField } from "../ui/fields.tsx";

export async function askToExport(panel: Panel): Promise<void> {
  await panel.overlays.ask((close) => <ExportDialog close={close} />);
}

function ExportDialog({ close }: { close: () => void }) {
  const panel = usePanel();
  const { t, bridge } = panel;
  const [format, setFormat] = useState<"json" | "markdown">("json");
  const [trash, setTrash] = useState(false);

  async function save() {
    const { text, count, warnings } = await bridge.call("export", { format, trash });
    const path = await bridge.request("save", {
      name: format === "json" ? "memories.json" : "memories.md",
      text: text ?? "",
    });
    if (!path) return;
    close();
    const done = t("Exported {count} memory to {path}.|Exported {count} memories to {path}.", { count, path });
    panel.overlays.notify({ severity: warnings.length ? "error" : "info", text: [done, ...warnings].join(" ") });
  }

  return (
    <Dialog title={t("Export")} submit={t("Save as…")} onSubmit={save} onCancel={close}>
      <SelectField
        label={t("Format")}
        hint={t("Both formats keep every field and can be imported again.")}
        value={format}
        onChange={setFormat}
        options={[
          ["json", "JSON"],
          ["markdown", "Markdown"],
        ]}
      />
      <Checkbox checked={trash} onChange={setTrash}>
        {t("Include the trash")}
      </Checkbox>
    </Dialog>
  );
}
