/** The places of the panel: lists of memories, and other pages. The current place is persisted in this form. */

import type { Translate } from "../../shared/translator.ts";
import { type Filter, type Overview, scopeOf, type Shelf } from "./types.ts";

export type ListPlace =
  | { view: "all" | "unfiled" | "archive" | "trash" | "log" | "reflection" | "team" }
  | { view: "inbox"; folder?: string }
  | { view: "folder"; id: string; project?: string }
  | { view: "project"; project: string | null }
  | { view: "tag"; name: string }
  /** A fixed set of memories, such as the rules that are over the budget. */
  | { view: "these"; title: string; ids: string[] };

const PAGES = ["stale", "capacity", "health", "timeline", "history", "import", "sync", "agents", "settings"] as const;

/** `memory` is the id of the memory whose history is shown. */
export type Place = ListPlace | { view: (typeof PAGES)[number]; memory?: string };

export function isList(place: Place): place is ListPlace {
  return !PAGES.some((page) => page === place.view);
}

export function shelfOf({ view }: Place): Shelf {
  return view === "inbox" || view === "archive" || view === "trash" ? view : null;
}

/** A tag that was stored with a leading `#` is not given a second one. */
export function tagLabel(name: string): string {
  return name.startsWith("#") ? name : `#${name}`;
}

export function filterOf(place: ListPlace): Filter & { ids?: string[] } {
  switch (place.view) {
    case "all":
      return {};
    case "team":
      return { team: true };
    case "unfiled":
      return { folder: "" };
    case "inbox":
      return { shelf: "inbox", folder: place.folder };
    case "archive":
    case "trash":
      return { shelf: place.view };
    case "log":
    case "reflection":
      return { journal: place.view };
    case "folder":
      return { folder: place.id, projectKey: place.project };
    case "project":
      return scopeOf(place.project);
    case "tag":
      return { tags: [place.name] };
    case "these":
      return { ids: place.ids };
  }
}

/** Returns the breadcrumb's steps to a place, without the first step, "Memories". */
export function trailOf(place: Place, overview: Overview | undefined, t: Translate): { name: string; place: Place }[] {
  const parent: Place | undefined =
    place.view === "inbox" && place.folder
      ? { view: "inbox" }
      : place.view === "folder" && place.project
        ? { view: "project", project: place.project }
        : undefined;
  return [...(parent ? [parent] : []), place].map((step) => ({ name: nameOf(step, overview, t), place: step }));
}

export function nameOf(place: Place, overview: Overview | undefined, t: Translate): string {
  const folderName = (id: string) => overview?.folders.find((folder) => folder.id === id)?.name ?? "…";
  switch (place.view) {
    case "inbox":
      return place.folder ? folderName(place.folder) : t("Inbox");
    case "folder":
      return folderName(place.id);
    case "project":
      return place.project === null
        ? t("Global")
        : (overview?.projects.find((project) => project.key === place.project)?.name ?? "…");
    case "tag":
      return tagLabel(place.name);
    case "these":
      return place.title;
    default:
      return {
        all: t("All memories"),
        unfiled: t("Unfiled"),
        team: t("Team"),
        archive: t("Archive"),
        trash: t("Trash"),
        log: t("Daily logs"),
        reflection: t("Reflections"),
        stale: t("May be out of date"),
        capacity: t("Capacity"),
        health: t("Health"),
        timeline: t("Timeline"),
        history: t("History"),
        import: t("Import"),
        sync: t("Sync"),
        agents: t("Agents"),
        settings: t("Settings"),
      }[place.view];
  }
}
