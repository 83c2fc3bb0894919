import { useEffect, useLayoutEffect } from "preact/hooks";

import { usePanelKeys } from "./core/keys.ts";
import { type Panel, usePanel } from "./core/panel.ts";
import { isList } from "./core/place.ts";
import { startNew } from "./editor/draft.ts";
import { Editor } from "./editor/Editor.tsx";
import { Memories } from "./memories/Memories.tsx";
import { undoLast } from "./memories/undo.ts";
import { Navigation } from "./navigation/Navigation.tsx";
import { focusSearch, Toolbar } from "./navigation/Toolbar.tsx";
import { AgentsPage } from "./pages/AgentsPage.tsx";
import { CapacityPage } from "./pages/CapacityPage.tsx";
import { ImportPage } from "./pages/ImportPage.tsx";
import { SettingsPage } from "./pages/SettingsPage.tsx";
import { SyncPage } from "./pages/SyncPage.tsx";
import { StalePage } from "./review/StalePage.tsx";
import { HealthPage } from "./record/HealthPage.tsx";
import { HistoryPage } from "./record/HistoryPage.tsx";
import { TimelinePage } from "./record/TimelinePage.tsx";
import { OverlayLayer } from "./ui/OverlayLayer.tsx";

const PAGES = {
  stale: StalePage,
  capacity: CapacityPage,
  health: HealthPage,
  timeline: TimelinePage,
  history: HistoryPage,
  import: ImportPage,
  sync: SyncPage,
  agents: AgentsPage,
  settings: SettingsPage,
};

/** Renders nothing until the language is known. */
export function App() {
  return usePanel().bridge.context.value && <Frame />;
}

function Frame() {
  const panel = usePanel();
  const place = panel.place.value;
  const Page = isList(place) ? null : PAGES[place.view];

  useLayoutEffect(() => void (document.documentElement.lang = panel.translator.language), [panel.translator]);
  // This effect runs after the first cards have been requested, so the server answers that request first.
  useEffect(() => void initialize(panel), []);
  usePanelKeys({
    "/": focusSearch,
    // German and French keyboards type a slash with Shift.
    "Shift+/": focusSearch,
    "Mod+f": focusSearch,
    n: () => startNew(panel),
    "Mod+z": () => undoLast(panel),
  });

  return (
    <>
      <div class="frame">
        <Toolbar />
        <Navigation />
        <main>{isList(place) ? <Memories key={JSON.stringify(place)} place={place} /> : Page && <Page />}</main>
      </div>
      <Editor />
      <OverlayLayer />
    </>
  );
}

/** Errors are ignored here, because the list reports a missing server and the sync status shows its own error. */
async function initialize(panel: Panel): Promise<void> {
  panel.watch();
  const { bridge } = panel;
  const seeded = await bridge.call("samples.seed", {}).catch(() => null);
  if (seeded?.added) bridge.changed(["library"]);
  await bridge.call("sync", { opening: true }).catch(() => null);
}
