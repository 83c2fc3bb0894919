/** Short names for the types of the server's requests and results. */

import type { Request, Result } from "../../shared/generated/operations.ts";

export type Card = Result<"list">["items"][number];
export type Detail = Result<"show">;
export type Overview = Result<"overview">;
export type Folder = Overview["folders"][number];
export type Project = Overview["projects"][number];
export type Shelf = Card["shelf"];
export type Strength = Card["strength"];
export type Sort = NonNullable<Request<"list">["sort"]>;
export type Filter = Pick<Request<"list">, "shelf" | "folder" | "scope" | "projectKey" | "tags" | "journal" | "team">;

/** Converts a project key, or null for the global scope, to the request fields that operations take. */
export function scopeOf(project: string | null): { scope: "global" } | { projectKey: string } {
  return project === null ? { scope: "global" } : { projectKey: project };
}
