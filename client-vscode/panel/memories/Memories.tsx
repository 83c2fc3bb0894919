/** The page that lists a place's memories, with its heading and the action bars below the list. */

import { useLayoutEffect, useRef } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { type ListPlace, shelfOf } from "../core/place.ts";
import type { Sort } from "../core/types.ts";
import { Breadcrumb } from "../navigation/Breadcrumb.tsx";
import { focusSearch } from "../navigation/Toolbar.tsx";
import { Inbox, InboxActions } from "../review/Inbox.tsx";
import { Banner, Button, IconButton } from "../ui/controls.tsx";
import { Select } from "../ui/fields.tsx";
import { BulkBar } from "./BulkBar.tsx";
import { Cards } from "./Cards.tsx";
import { useCursor } from "./cursor.ts";
import { EmptyList } from "./EmptyList.tsx";
import { useListing } from "./listing.ts";
import { Reminders } from "./Reminders.tsx";
import { TeamBanners } from "./Team.tsx";
import { TrashBar } from "./TrashBar.tsx";

export function Memories({ place }: { place: ListPlace }) {
  const panel = usePanel();
  const { t, selection } = panel;
  const sort = panel.persisted.signal<Sort>("sort", "default");
  const layout = panel.persisted.signal<"cards" | "list">("layout", "cards");
  const query = panel.query.value.trim();
  const listing = useListing(place, sort.value, query);
  const { slice, error } = listing;
  const view = JSON.stringify([sort.value, slice?.query]);
  const cursor = useCursor(listing, view);
  const shelf = shelfOf(place);
  const total = slice?.total ?? 0;
  const selected = selection.value.size;

  // When the last card disappears, move the focus so that it is not lost. In the inbox, the search
  // box would swallow the keys that decide on the next proposal.
  const previousTotal = useRef(0);
  useLayoutEffect(() => {
    if (previousTotal.current && !total && document.hasFocus() && document.activeElement === document.body) {
      if (shelf === "inbox") document.querySelector<HTMLElement>(".navigation [aria-current]")?.focus();
      else focusSearch();
    }
    previousTotal.current = total;
  }, [total]);

  const results = slice?.more
    ? t("{count}+ results", { count: total })
    : t("{count} result|{count} results", { count: total });
  return (
    <>
      <div class="page-head">
        {total > 0 && (
          <input
            type="checkbox"
            aria-label={t("Select all")}
            title={t("Select all")}
            checked={selected >= total}
            indeterminate={selected > 0 && selected < total}
            onChange={() => (selected >= total ? (selection.value = new Set()) : cursor.selectAll())}
          />
        )}
        <Breadcrumb />
        <span class="hint grow list-count" role="status" aria-busy={slice?.query !== query}>
          {slice?.query ? results : total > 0 && t("{count} memory|{count} memories", { count: total })}
        </span>
        {total > 0 && (
          <div class="buttons">
            {slice?.query ? (
              <span class="hint">{t("Best match first")}</span>
            ) : (
              <Select
                aria-label={t("Sort")}
                value={sort.value}
                onChange={(next) => (sort.value = next)}
                options={[
                  ["default", t("Default order")],
                  ["title", t("By title")],
                  ["updated", t("Recently changed")],
                  ["created", t("Recently created")],
                ]}
              />
            )}
            {shelf === "inbox" ? (
              <InboxActions listing={listing} />
            ) : (
              <span class="segments">
                <IconButton
                  icon="layout"
                  label={t("Cards")}
                  aria-pressed={layout.value === "cards"}
                  onClick={() => (layout.value = "cards")}
                />
                <IconButton
                  icon="list-unordered"
                  label={t("List")}
                  aria-pressed={layout.value === "list"}
                  onClick={() => (layout.value = "list")}
                />
              </span>
            )}
          </div>
        )}
      </div>
      <div class="reminders">
        {error && (
          <Banner
            severity="error"
            actions={<Button onClick={() => panel.bridge.changed(["library", "sessions"])}>{t("Try again")}</Button>}
          >
            {error.message}
          </Banner>
        )}
        <Reminders />
        {(place.view === "team" || place.view === "inbox") && <TeamBanners inInbox={place.view === "inbox"} />}
      </div>
      {!slice ? (
        <div class="grow">{!error && <div class="progress" role="progressbar" aria-label={t("Loading")} />}</div>
      ) : !total ? (
        <EmptyList place={place} query={slice.query} />
      ) : shelf === "inbox" ? (
        <Inbox listing={listing} cursor={cursor} view={view} />
      ) : (
        <Cards listing={listing} cursor={cursor} view={view} layout={layout.value} />
      )}
      {selected > 0 ? <BulkBar shelf={shelf} /> : shelf === "trash" && <TrashBar />}
    </>
  );
}
