/** The bar of actions for the selected memories. Actions that do not fit are in its More menu. */

import { usePanel } from "../core/panel.ts";
import type { Shelf } from "../core/types.ts";
import { startMerging } from "../editor/draft.ts";
import { addToSession } from "../navigation/sessions.ts";
import { Button } from "../ui/controls.tsx";
import { accept, archive, change, purge, putIn, putInLabel, restore, toFolder, trash } from "./actions.ts";
import { askForTags, folderEntries, memoryMenu } from "./menus.tsx";

export function BulkBar({ shelf }: { shelf: Shelf }) {
  const panel = usePanel();
  const { t, overlays, selection } = panel;
  const ids = [...selection.value];
  const button = (icon: string, label: string, run: (() => unknown) | undefined, disabled = false) => (
    <Button kind="quiet" icon={icon} disabled={disabled} onClick={run}>
      {label}
    </Button>
  );
  const forSession = addToSession(panel, { memories: ids });

  return (
    <section class="bulk-bar" aria-label={t("Selected memories")}>
      <strong role="status">{t("{count} selected", { count: ids.length })}</strong>
      <div class="bulk-actions">
        {shelf === "inbox" && button("check", t("Accept"), () => accept(panel, ids))}
        {(shelf === "archive" || shelf === "trash") && button("discard", t("Restore"), () => restore(panel, ids))}
        <Button
          kind="quiet"
          icon="folder"
          opensMenu
          onClick={(event) =>
            overlays.openMenu(
              event,
              putInLabel(panel),
              folderEntries(panel, (folder) => putIn(panel, ids, toFolder(panel, folder))),
            )
          }
        >
          {putInLabel(panel)}
        </Button>
        {shelf === "trash"
          ? button("trash", t("Delete permanently…"), () => purge(panel, ids))
          : button("trash", t("Delete…"), () => trash(panel, ids))}
        {shelf === null && (
          <span class="optional">
            {button("archive", t("Archive"), () => archive(panel, ids))}
            {button("tag", t("Add tags…"), () => askForTags(panel, ids))}
            {button("pin", t("Pin"), () => change(panel, ids, t("Pin"), { pinned: true }))}
            {button("merge", t("Merge…"), () => panel.attempt(() => startMerging(panel, ids)), ids.length < 2)}
            <span class="optional spacious">
              {button("circle-slash", t("Disable"), () => change(panel, ids, t("Disable"), { enabled: false }))}
              {button("comment-discussion", forSession.label, forSession.run, forSession.disabled)}
            </span>
          </span>
        )}
        <Button
          kind="quiet"
          opensMenu
          onClick={(event) => overlays.openMenu(event, t("Selected memories"), memoryMenu(panel, { ids, shelf }))}
        >
          {t("More")}
        </Button>
      </div>
      <Button onClick={() => (selection.value = new Set())}>{t("Cancel")}</Button>
    </section>
  );
}
