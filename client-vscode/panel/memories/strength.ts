/** The labels and explanations for a memory's strength. */

import type { Translate } from "../../shared/translator.ts";
import type { Strength } from "../core/types.ts";

export function strengthNames(t: Translate): Record<Strength, string> {
  return { rule: t("Rule"), preference: t("Preference"), fact: t("Fact") };
}

export function strengthMeanings(t: Translate): Record<Strength, string> {
  return {
    rule: t("The model must follow this memory exactly."),
    preference: t("The model should follow this memory, but may make exceptions."),
    fact: t("The model uses this memory as background information."),
  };
}

/** A null reason means that the user chose the strength. */
export function strengthReason(reason: string | null, t: Translate): string {
  if (reason === null) return t("set manually");
  return reason ? t("inferred from “{words}”", { words: reason }) : t("inferred");
}
