/** The unsaved contents of the editor. A draft is persisted in this form, separately from the library. */

import type { Signal } from "@preact/signals";

import type { Panel } from "../core/panel.ts";
import { type Detail, scopeOf, type Strength } from "../core/types.ts";
import { offerUndo } from "../memories/undo.ts";
import { allTags, type TagsValue } from "../ui/TagsField.tsx";

export interface Fields {
  title: string;
  body: string;
  tags: TagsValue;
  /** A folder's id, or empty for none. */
  folder: string;
  /** A project's key, or empty for a global memory. It is null until the user chooses the scope of a merge. */
  project: string | null;
  strength: Strength | "auto";
  pinned: boolean;
  enabled: boolean;
  /** A date, a time or a span, or empty for never. */
  expires: string;
  /** The patterns of each kind of trigger, one on each line. */
  paths: string;
  commands: string;
  errors: string;
  guard: NonNullable<Detail["guard"]> | "none";
  /** One `path` or `path#symbol` on each line. */
  cites: string;
}

export interface Draft {
  /** The versions are the ones that the user has seen. The server refuses to save over any other. */
  target:
    | { kind: "new" }
    | { kind: "edit"; id: string; version: string }
    | { kind: "merge"; ids: string[]; versions: string[] };
  /** The fields without the user's changes. */
  start: Fields;
  fields: Fields;
}

const BLANK: Fields = {
  title: "",
  body: "",
  tags: { chosen: [], typed: "" },
  folder: "",
  project: "",
  strength: "auto",
  pinned: false,
  enabled: true,
  expires: "",
  paths: "",
  commands: "",
  errors: "",
  guard: "none",
  cites: "",
};

export function openDraft(panel: Panel): Signal<Draft | null> {
  const open = panel.persisted.signal<Draft | null>("editor", null, (draft) => draft !== null && isChanged(draft));
  const kept = open.peek();
  // A draft that an earlier release persisted lacks the newer fields.
  if (kept && Object.keys(BLANK).some((key) => !(key in kept.fields)))
    open.value = { ...kept, start: { ...BLANK, ...kept.start }, fields: { ...BLANK, ...kept.fields } };
  return open;
}

export function patternsOf(lines: string): string[] {
  return lines.split("\n").filter((line) => line.trim());
}

export function referencesOf({ cites }: Pick<Detail, "cites">): string[] {
  return cites.map(({ path, symbol }) => (symbol ? `${path}#${symbol}` : path));
}

export function isChanged({ start, fields }: Draft): boolean {
  return JSON.stringify(start) !== JSON.stringify(fields);
}

/** A new memory starts in the folder, project or tag that is open. */
export function startNew(panel: Panel, title = ""): void {
  const place = panel.place.value;
  const fields = {
    ...BLANK,
    title,
    folder: place.view === "folder" ? place.id : "",
    project: ("project" in place ? place.project : null) ?? "",
    tags: { chosen: place.view === "tag" ? [place.name] : [], typed: "" },
  };
  begin(panel, { target: { kind: "new" }, start: fields, fields });
}

export async function startEditing(panel: Panel, id: string): Promise<void> {
  begin(panel, draftOf(await panel.bridge.call("show", { id })));
}

export async function startMerging(panel: Panel, ids: string[]): Promise<void> {
  begin(panel, await mergeDraftOf(panel, ids));
}

export async function mergeDraftOf({ bridge }: Panel, ids: string[]): Promise<Draft> {
  // The merged text is the same in any scope, so any will do for this preview.
  const { title, body, tags, enabled, versions } = await bridge.call("merge", { ids, scope: "global" });
  const { items } = await bridge.call("list", { ids, limit: ids.length });
  const first = items.find((card) => card.id === ids[0]);
  const project = items.every((card) => card.project === first?.project) ? (first?.project ?? "") : null;
  const fields = {
    ...BLANK,
    title,
    body,
    tags: { chosen: tags, typed: "" },
    folder: first?.folderId ?? "",
    project,
    enabled,
  };
  return { target: { kind: "merge", ids, versions }, start: fields, fields };
}

export function draftOf(memory: Detail): Draft {
  const fields: Fields = {
    title: memory.title,
    body: memory.body,
    tags: { chosen: memory.tags, typed: "" },
    folder: memory.folderId ?? "",
    project: memory.project ?? "",
    strength: memory.strengthReason === null ? memory.strength : "auto",
    pinned: memory.pinned,
    enabled: memory.enabled,
    expires: memory.expires ?? "",
    paths: memory.when.paths.join("\n"),
    commands: memory.when.commands.join("\n"),
    errors: memory.when.errors.join("\n"),
    guard: memory.guard ?? "none",
    cites: referencesOf(memory).join("\n"),
  };
  return { target: { kind: "edit", id: memory.id, version: memory.version }, start: fields, fields };
}

/**
 * Replays the user's changes on top of `latest`, which has what was changed elsewhere. Without this, typing into a field
 * that still shows old text would erase the other change. The target keeps its versions until the user has decided.
 */
export function rebase({ target, start, fields }: Draft, latest: Draft): Draft {
  const changed = Object.entries(fields).filter(([key, value]) => value !== start[key as keyof Fields]);
  const [before, mine, theirs] = [start.tags.chosen, fields.tags.chosen, latest.fields.tags.chosen];
  const chosen = new Set([
    ...theirs.filter((tag) => mine.includes(tag) || !before.includes(tag)),
    ...mine.filter((tag) => !before.includes(tag)),
  ]);
  const tags = { chosen: [...chosen], typed: fields.tags.typed };
  return { target, start: latest.fields, fields: { ...latest.fields, ...Object.fromEntries(changed), tags } };
}

/** Returns only the fields that the user changed, so that an edit leaves the others as they are in the file. */
export function changesOf({ start, fields }: Draft) {
  const changed = <K extends keyof Fields>(key: K) => (fields[key] === start[key] ? undefined : fields[key]);
  const patterns = (kind: "paths" | "commands" | "errors" | "cites") =>
    fields[kind] === start[kind] ? undefined : patternsOf(fields[kind]);
  const tags = allTags(fields.tags);
  return {
    title: changed("title"),
    body: changed("body"),
    tags: JSON.stringify(tags) === JSON.stringify(start.tags.chosen) ? undefined : tags,
    folder: changed("folder"),
    strength: changed("strength"),
    pinned: changed("pinned"),
    enabled: changed("enabled"),
    expires: changed("expires"),
    paths: patterns("paths"),
    commands: patterns("commands"),
    errors: patterns("errors"),
    guard: changed("guard"),
    cites: patterns("cites"),
    ...(fields.project === start.project ? {} : scopeOf(fields.project || null)),
  };
}

export async function save(panel: Panel, draft: Draft): Promise<void> {
  const { t } = panel;
  const { target } = draft;
  const { project, strength, pinned, enabled, expires, paths, commands, errors, guard, cites, ...rest } = draft.fields;
  const text = { ...rest, tags: allTags(rest.tags) };
  if (target.kind === "new") {
    const triggers = { paths: patternsOf(paths), commands: patternsOf(commands), errors: patternsOf(errors), guard };
    const { warnings } = await panel.write("add", {
      ...text,
      ...triggers,
      cites: patternsOf(cites),
      strength,
      pinned,
      enabled,
      expires,
      projectKey: project || null,
    });
    offerUndo(panel, [t("Added the memory."), ...warnings].join(" "));
  } else if (target.kind === "merge") {
    const { archived } = await panel.write("merge", {
      ids: target.ids,
      versions: target.versions,
      enabled,
      ...text,
      ...scopeOf(project || null),
      apply: true,
    });
    offerUndo(
      panel,
      t(
        "Merged {count} memory. The original is in the archive.|Merged {count} memories. The originals are in the archive.",
        { count: archived.length },
      ),
    );
  } else if ((await panel.write("edit", { id: target.id, version: target.version, ...changesOf(draft) })).changed) {
    offerUndo(panel, t("Saved."));
  }
}

function begin(panel: Panel, draft: Draft): void {
  const open = openDraft(panel);
  if (open.value && isChanged(open.value)) panel.notify(panel.t("Save or cancel the open memory first."));
  else open.value = draft;
}
