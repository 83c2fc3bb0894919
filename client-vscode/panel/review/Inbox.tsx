/** The inbox, which shows its queue beside the memory under review and has one key for each decision. */

import { useLayoutEffect, useRef } from "preact/hooks";

import { usePanelKeys } from "../core/keys.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useLatest } from "../core/query.ts";
import { startEditing } from "../editor/draft.ts";
import { acceptAll, acceptShown, trash } from "../memories/actions.ts";
import { Cards } from "../memories/Cards.tsx";
import type { Cursor } from "../memories/cursor.ts";
import type { Listing } from "../memories/listing.ts";
import { folderEntries, scopeEntries } from "../memories/menus.tsx";
import { share } from "../memories/sharing.tsx";
import { Banner, Button } from "../ui/controls.tsx";
import { loadReview, Review } from "./Review.tsx";

export function Inbox({ listing, cursor, view }: { listing: Listing; cursor: Cursor; view: string }) {
  const panel = usePanel();
  const { t, overlays } = panel;
  const element = useRef<HTMLDivElement>(null);
  const { item } = cursor;
  const { data, error } = useLatest(item?.id ?? "", item ? () => loadReview(panel, item.id) : null, ["library"]);
  /** A decision applies to the text on screen, so none is possible until that text has loaded. */
  const memory = data?.memory.id === item?.id && data?.memory.shelf === "inbox" ? data.memory : undefined;
  const origin = item?.origin;
  const accepted = useRef<unknown>(undefined);
  const find = (selector: string) => element.current?.querySelector<HTMLElement>(selector);

  useLayoutEffect(() => {
    if (!panel.query.value && !document.activeElement?.matches("input")) find("[role=grid]")?.focus();
  }, []);

  function accept(options: Parameters<typeof acceptShown>[2] = {}) {
    if (!memory || accepted.current === memory) return;
    accepted.current = memory;
    void acceptShown(panel, memory, options).finally(() => (accepted.current = undefined));
  }

  const acceptAndShare = () =>
    memory && !memory.proposal && share(panel, { ids: [memory.id], versions: [memory.version], accept: true });
  const reject = () => memory && trash(panel, [memory.id], memory.title);
  const edit = () => memory && panel.attempt(() => startEditing(panel, memory.id));
  function replace(position: number) {
    const old = data?.nearest[position];
    if (old) accept({ replaces: [old.id] });
  }

  const withSource = (origin: string, act: (panel: Panel, ids: string[]) => Promise<void>) =>
    panel.attempt(async () => {
      const { ids } = await panel.bridge.call("list", { shelf: "inbox", origin, limit: 0, allIds: true });
      await act(panel, ids);
    });
  const sourceEntries = (origin: string) => [
    { label: t("Accept all from this file…"), run: () => withSource(origin, acceptAll) },
    { label: t("Reject all from this file…"), run: () => withSource(origin, trash) },
  ];
  const step = (by: number) => cursor.move(Math.max(0, Math.min((listing.slice?.total ?? 1) - 1, cursor.index + by)));
  // The keys act on the memory on screen, as their buttons do. The bulk bar acts on the selection.
  usePanelKeys(
    {
      a: () => accept(),
      t: acceptAndShare,
      1: () => replace(0),
      2: () => replace(1),
      3: () => replace(2),
      w: () => find("[aria-keyshortcuts=W]")?.click(),
      r: reject,
      e: edit,
      f: () => find("[aria-keyshortcuts=F]")?.click(),
      s: () => find("[aria-keyshortcuts=S]")?.click(),
    },
    { j: () => step(1), k: () => step(-1) },
  );

  /** By the second click of a double click, the same button belongs to the next memory. */
  const ignoreSecondClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

  return (
    <div ref={element} class="inbox">
      <Cards listing={listing} cursor={cursor} view={view} layout="queue" />
      <section class="review" aria-label={t("Memory under review")} onClickCapture={ignoreSecondClick}>
        <div class="buttons decisions">
          <Button kind="primary" shortcut="A" onClick={() => accept()}>
            {t("Accept")}
          </Button>
          <Button shortcut="R" onClick={reject}>
            {t("Reject")}
          </Button>
          <Button shortcut="E" onClick={edit}>
            {t("Edit")}
          </Button>
          <Button
            kind="quiet"
            shortcut="F"
            opensMenu
            disabled={Boolean(item?.proposal)}
            onClick={(event) =>
              overlays.openMenu(
                event,
                t("Accept into"),
                folderEntries(panel, (folder) => accept({ folder: folder?.id ?? "" })),
              )
            }
          >
            {t("Accept into")}
          </Button>
          <Button
            kind="quiet"
            shortcut="S"
            opensMenu
            disabled={Boolean(item?.proposal)}
            onClick={(event) =>
              item &&
              overlays.openMenu(event, t("Scope"), scopeEntries(panel, { ids: [item.id], shelf: "inbox", card: item }))
            }
          >
            {t("Scope")}
          </Button>
          {origin && (
            <Button
              kind="quiet"
              shortcut="W"
              opensMenu
              onClick={(event) => overlays.openMenu(event, t("Whole source"), sourceEntries(origin))}
            >
              {t("Whole source")}
            </Button>
          )}
          <Button kind="quiet" shortcut="T" disabled={Boolean(item?.proposal)} onClick={acceptAndShare}>
            {t("Accept and share")}
          </Button>
        </div>
        <div class="review-body" tabIndex={0} role="document" aria-label={item?.title}>
          {error && <Banner severity="error">{error.message}</Banner>}
          {data && <Review {...data} accept={accept} />}
        </div>
        <p class="hint review-foot">{t("Agents get nothing from the inbox until you accept it.")}</p>
      </section>
    </div>
  );
}

export function InboxActions({ listing }: { listing: Listing }) {
  const panel = usePanel();
  const { t } = panel;
  const withAll = (act: (ids: string[]) => Promise<void>) => panel.attempt(async () => act(await listing.ids()));
  const entries = () => [
    { label: t("Accept all…"), run: () => withAll((ids) => acceptAll(panel, ids)) },
    {
      label: t("Accept all into"),
      items: folderEntries(panel, (folder) => withAll((ids) => acceptAll(panel, ids, folder?.id ?? ""))),
    },
    { label: t("Delete all…"), run: () => withAll((ids) => trash(panel, ids)) },
  ];
  return (
    <Button
      opensMenu
      icon="check-all"
      onClick={(event) => panel.overlays.openMenu(event, t("Bulk actions"), entries())}
    >
      {t("Bulk actions")}
    </Button>
  );
}
