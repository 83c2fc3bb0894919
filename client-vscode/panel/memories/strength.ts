/** The words for a memory's strength. */

import type { Strength } from "../core/shapes.ts";
import type { Translate } from "../text/words.ts";

export function strengthNames(t: Translate): Record<Strength, string> {
  return { rule: t("Rule"), preference: t("Preference"), fact: t("Fact") };
}

export function strengthMeanings(t: Translate): Record<Strength, string> {
  return {
    rule: t("The model must follow it exactly."),
    preference: t("The model leans towards it, and may depart from it."),
    fact: t("The model takes it as background."),
  };
}

/** A null reason means that somebody chose the strength. */
export function strengthReason(reason: string | null, t: Translate): string {
  if (reason === null) return t("set by hand");
  return reason ? t("inferred from “{words}”", { words: reason }) : t("inferred");
}
