import type { Destination } from "../../shared/protocol.ts";
import type { Panel } from "../core/panel.ts";
import { startEditing, startNew } from "../editor/draft.ts";
import { exportTeam } from "../memories/TeamExport.tsx";
import { askToExport } from "../pages/ExportDialog.tsx";
import { focusSearch } from "./Toolbar.tsx";

/** Opens the destination of a command or a sidebar row. */
export async function openDestination(panel: Panel, destination: Destination): Promise<void> {
  if (destination.view === "new") startNew(panel);
  else if (destination.view === "memory") await startEditing(panel, destination.id);
  else if (destination.view === "export") await askToExport(panel);
  else if (destination.view === "exportTeam") await exportTeam(panel);
  else if (destination.view === "project" || destination.view === "folder" || "folder" in destination)
    panel.go(destination);
  else if (destination.view !== "search") panel.go({ view: destination.view });
  else {
    panel.go({ view: "all" });
    requestAnimationFrame(focusSearch);
  }
}
