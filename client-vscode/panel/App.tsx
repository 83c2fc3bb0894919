import { useEffect, useLayoutEffect } from "preact/hooks";

import { onKeys } from "./core/keys.ts";
import { type Panel, usePanel } from "./core/panel.ts";
import { isList } from "./core/place.ts";
import { Editor } from "./editor/Editor.tsx";
import { startNew } from "./editor/draft.ts";
import { Memories } from "./memories/Memories.tsx";
import { undoLast } from "./memories/undo.ts";
import { Navigation } from "./navigation/Navigation.tsx";
import { focusSearch, Toolbar } from "./navigation/Toolbar.tsx";
import { AgentsPage } from "./pages/AgentsPage.tsx";
import { CapacityPage } from "./pages/CapacityPage.tsx";
import { ImportPage } from "./pages/ImportPage.tsx";
import { SettingsPage } from "./pages/SettingsPage.tsx";
import { SyncPage } from "./pages/SyncPage.tsx";
import { Floating } from "./ui/Floating.tsx";

const PAGES = {
  capacity: CapacityPage,
  import: ImportPage,
  sync: SyncPage,
  agents: AgentsPage,
  settings: SettingsPage,
};

/** Nothing is drawn until the language is known. */
export function App() {
  return usePanel().host.context.value && <Frame />;
}

function Frame() {
  const panel = usePanel();
  const place = panel.place.value;
  const Page = isList(place) ? null : PAGES[place.view];

  useLayoutEffect(() => void (document.documentElement.lang = panel.words.language), [panel.words]);
  // The first cards are asked for before this runs, and so are answered first.
  useEffect(() => void open(panel), []);
  useLayoutEffect(() => {
    const keys = onKeys({
      "/": focusSearch,
      // As a German or French keyboard types it.
      "Shift+/": focusSearch,
      "Mod+f": focusSearch,
      n: () => startNew(panel),
      "Mod+z": () => undoLast(panel),
    });
    const listener = (event: KeyboardEvent) => document.querySelector("dialog, .menu") ?? keys(event);
    document.addEventListener("keydown", listener);
    return () => document.removeEventListener("keydown", listener);
  }, []);

  return (
    <>
      <div class="frame">
        <Toolbar />
        <Navigation />
        <main>{isList(place) ? <Memories key={JSON.stringify(place)} place={place} /> : Page && <Page />}</main>
      </div>
      <Editor />
      <Floating />
    </>
  );
}

/** A failure here is not shown: the list says when there is no server, and the sync status has its own error. */
async function open(panel: Panel): Promise<void> {
  panel.watch();
  const { host } = panel;
  const seeded = await host.call("samples.seed", {}).catch(() => null);
  if (seeded?.added) host.changed(["library"]);
  await host.call("sync", { opening: true }).catch(() => null);
}
