/** Short names for the server's shapes. */

import type { Request, Result } from "../../src/generated/operations.ts";

export type Card = Result<"list">["items"][number];
export type Detail = Result<"show">;
export type Overview = Result<"overview">;
export type Folder = Overview["folders"][number];
export type Project = Overview["projects"][number];
export type Shelf = Card["shelf"];
export type Strength = Card["strength"];
export type Sort = NonNullable<Request<"list">["sort"]>;
export type Filter = Pick<Request<"list">, "shelf" | "folder" | "scope" | "projectKey" | "tags" | "journal">;

/** A project's key, or null for the global memories, as operations take it. */
export function scopeOf(project: string | null): { scope: "global" } | { projectKey: string } {
  return project === null ? { scope: "global" } : { projectKey: project };
}
