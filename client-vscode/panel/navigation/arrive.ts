import type { Destination } from "../../src/protocol.ts";
import type { Panel } from "../core/panel.ts";
import { startEditing, startNew } from "../editor/draft.ts";
import { askToExport } from "../pages/ExportDialog.tsx";
import { focusSearch } from "./Toolbar.tsx";

/** Go where a command or the sidebar points. */
export async function arrive(panel: Panel, destination: Destination): Promise<void> {
  if (destination.view === "new") startNew(panel);
  else if (destination.view === "memory") await startEditing(panel, destination.id);
  else if (destination.view === "export") await askToExport(panel);
  else if (destination.view === "project" || destination.view === "folder" || "folder" in destination)
    panel.go(destination);
  else if (destination.view !== "search") panel.go({ view: destination.view });
  else {
    panel.go({ view: "all" });
    requestAnimationFrame(focusSearch);
  }
}
