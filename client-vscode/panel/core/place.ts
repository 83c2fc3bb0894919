/** Where in the panel the person is. */

import type { Translate } from "../text/words.ts";
import { type Filter, type Overview, scopeOf } from "./shapes.ts";

export type ListPlace =
  | { view: "all" | "unfiled" | "archive" | "trash" | "log" | "reflection" }
  | { view: "inbox"; folder?: string }
  | { view: "folder"; id: string; project?: string }
  | { view: "project"; project: string | null }
  | { view: "tag"; name: string }
  /** Memories that something pointed at, under a title that says what. */
  | { view: "these"; title: string; ids: string[] };

const PAGES = ["capacity", "import", "sync", "agents", "settings"] as const;

export type Place = ListPlace | { view: (typeof PAGES)[number] };

export function isList(place: Place): place is ListPlace {
  return !PAGES.some((page) => page === place.view);
}

export function filterOf(place: ListPlace): Filter & { ids?: string[] } {
  switch (place.view) {
    case "all":
      return {};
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

/** The steps from the top to a place, without the top itself. */
export function trailOf(place: Place, overview: Overview | undefined, t: Translate): { name: string; place: Place }[] {
  const parent: Place | undefined =
    place.view === "inbox" && place.folder
      ? { view: "inbox" }
      : place.view === "folder" && place.project
        ? { view: "project", project: place.project }
        : undefined;
  return [...(parent ? [parent] : []), place].map((each) => ({ name: nameOf(each, overview, t), place: each }));
}

export function nameOf(place: Place, overview: Overview | undefined, t: Translate): string {
  const folder = (id: string) => overview?.folders.find((each) => each.id === id)?.name ?? "…";
  switch (place.view) {
    case "inbox":
      return place.folder ? folder(place.folder) : t("Inbox");
    case "folder":
      return folder(place.id);
    case "project":
      return place.project === null
        ? t("Global")
        : (overview?.projects.find((each) => each.key === place.project)?.name ?? "…");
    case "tag":
      return `#${place.name}`;
    case "these":
      return place.title;
    default:
      return {
        all: t("All memories"),
        unfiled: t("Unfiled"),
        archive: t("Archive"),
        trash: t("Trash"),
        log: t("Daily logs"),
        reflection: t("Reflections"),
        capacity: t("Capacity"),
        import: t("Import"),
        sync: t("Sync"),
        agents: t("Agents"),
        settings: t("Settings"),
      }[place.view];
  }
}
