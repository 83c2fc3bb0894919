/** The search box, and the actions that concern the whole library. */

import { useState } from "preact/hooks";

import { onKeys } from "../core/keys.ts";
import type { MenuEntry } from "../core/overlays.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { isList, nameOf } from "../core/place.ts";
import { startNew } from "../editor/draft.ts";
import { undoLast } from "../memories/undo.ts";
import { askToExport } from "../pages/ExportDialog.tsx";
import { Button, Icon, IconButton } from "../ui/controls.tsx";
import { defaultEntries, defaultNames, isPaused, pauseEntries, sessionCommand } from "./sessions.ts";

export function focusSearch(): void {
  const box = document.querySelector<HTMLInputElement>("input[type=search]");
  box?.focus();
  box?.select();
}

export function Toolbar() {
  const panel = usePanel();
  const { t, overlays, sessions } = panel;
  const pause = isPaused(panel) ? t("Resume") : t("Pause");
  const tool = (icon: string, label: string, onClick: (event: MouseEvent) => unknown) => (
    <Button kind="quiet" icon={icon} title={label} aria-label={label} onClick={onClick}>
      {label}
    </Button>
  );

  return (
    <header class="toolbar">
      <span class="when-narrow">
        <IconButton
          icon="menu"
          label={t("Navigation")}
          aria-expanded={panel.drawer.value}
          onClick={() => (panel.drawer.value = !panel.drawer.value)}
        />
      </span>
      <Search />
      <Button kind="primary" icon="add" aria-label={t("New memory")} onClick={() => startNew(panel)}>
        {t("New memory")}
      </Button>
      <div class="tools">
        {sessions && (
          <span class="session-default">
            <Button
              kind="quiet"
              opensMenu
              onClick={(event) => overlays.openMenu(event, t("New sessions"), defaultEntries(panel))}
            >
              {t("New sessions: {choice}", { choice: defaultNames(t)[sessions.default.mode] })}
            </Button>
          </span>
        )}
        {tool("eye", t("Preview"), () => sessionCommand(panel, "preview"))}
        {tool(isPaused(panel) ? "debug-start" : "debug-pause", pause, (event) =>
          overlays.openMenu(event, pause, pauseEntries(panel)),
        )}
        {tool("sign-in", t("Import"), () => panel.go({ view: "import" }))}
        {tool("sign-out", t("Export"), () => askToExport(panel))}
        {tool("cloud", t("Sync"), () => panel.go({ view: "sync" }))}
      </div>
      <IconButton
        icon="ellipsis"
        label={t("Library actions")}
        aria-haspopup="menu"
        onClick={(event) => overlays.openMenu(event, t("Library actions"), libraryMenu(panel))}
      />
    </header>
  );
}

function libraryMenu(panel: Panel): MenuEntry[] {
  const { t } = panel;
  return [
    { label: t("Undo the last change…"), run: () => undoLast(panel) },
    "separator",
    { label: t("Preview what the model gets"), run: () => sessionCommand(panel, "preview") },
    {
      label: t("Choose for this session…"),
      disabled: !panel.session,
      run: () => sessionCommand(panel, "chooseForSession"),
    },
    { label: t("New sessions"), items: defaultEntries(panel) },
    ...pauseEntries(panel),
    "separator",
    { label: t("Import"), run: () => panel.go({ view: "import" }) },
    { label: t("Export"), run: () => askToExport(panel) },
    { label: t("Sync"), run: () => panel.go({ view: "sync" }) },
    { label: t("Settings"), run: () => panel.go({ view: "settings" }) },
  ];
}

function Search() {
  const panel = usePanel();
  const { t, query } = panel;
  const place = panel.place.value;
  /** The text that an input method is still composing. The search runs only when the composition ends. */
  const [composing, setComposing] = useState<string | null>(null);
  const label =
    isList(place) && place.view !== "all"
      ? t("Search in {place}", { place: nameOf(place, panel.overview, t) })
      : t("Search memories");

  function search(text: string) {
    setComposing(null);
    if (!isList(place) || place.view === "these") panel.go({ view: "all" });
    if (panel.selection.value.size) panel.selection.value = new Set();
    query.value = text;
  }

  const toResults = () => document.querySelector<HTMLElement>("[role=grid]")?.focus();
  return (
    <div class="input-box search" role="search">
      <Icon name="search" />
      <input
        type="search"
        aria-label={label}
        placeholder={label}
        spellcheck={false}
        value={composing ?? query.value}
        onInput={(event) => (event.isComposing ? setComposing : search)(event.currentTarget.value)}
        onCompositionEnd={(event) => search(event.currentTarget.value)}
        onKeyDown={onKeys({ ArrowDown: toResults, Enter: toResults, Escape: () => search("") })}
      />
      {query.value && <IconButton icon="close" label={t("Clear the search")} onClick={() => search("")} />}
    </div>
  );
}
