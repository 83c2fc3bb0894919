import type { Destination } from "../../src/protocol.ts";
import type { Panel } from "../core/panel.ts";
import { startEditing, startNew } from "../editor/draft.ts";
import { askToExport } from "../pages/ExportDialog.tsx";
import { focusSearch } from "./Toolbar.tsx";

/** Go where a command or the sidebar points. */
export async function arrive(panel: Panel, destination: Destination): Promise<void> {
  switch (destination.view) {
    case "new":
      return startNew(panel);
    case "memory":
      return startEditing(panel, destination.id);
    case "export":
      return askToExport(panel);
    case "search":
      panel.go({ view: "all" });
      return void requestAnimationFrame(focusSearch);
    case "errors":
      return panel.go({ view: "settings" });
    case "folder":
      return panel.go({ view: "folder", id: destination.id, project: destination.project ?? undefined });
    case "project":
      return panel.go({ view: "project", project: destination.project });
    default:
      return panel.go({ view: destination.view });
  }
}
