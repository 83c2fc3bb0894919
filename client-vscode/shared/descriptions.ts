/** Texts about the server's results that both the extension and the panel show. */

import type { Result } from "./generated/operations.ts";
import type { Translate, Translator } from "./translator.ts";

/** Describes what a session was last sent. */
export function lastSent(translator: Translator, last: NonNullable<Result<"sessions.show">["last"]>): string {
  const { t } = translator;
  const count = last.chars;
  return last.kind === "delta"
    ? t(
        "Last sent: an update of {count} character, {saving} saved|Last sent: an update of {count} characters, {saving} saved",
        { count, saving: translator.percent(last.saving) },
      )
    : t("Last sent: a snapshot of {count} character|Last sent: a snapshot of {count} characters", { count });
}

/** Lists the first titles of `count` memories, followed by a line that counts the rest. */
export function titleLines(t: Translate, titles: readonly string[], count: number, limit = 10): string[] {
  const shown = titles.slice(0, limit);
  return count > shown.length ? [...shown, t("and {count} more", { count: count - shown.length })] : shown;
}

type Sent = NonNullable<Result<"sessions.show">["sent"]>;

/** Names what kept memories out of a snapshot: the budget, or a host's cap. */
export function limitName(t: Translate, { limit, host }: Pick<Sent, "limit" | "host">): string {
  if (limit !== "host" || !host?.cap) return t("the budget");
  const values = { name: host.name, cap: host.cap };
  return host.unit === "utf-8"
    ? t("{name}'s cap of {cap} bytes", values)
    : t("{name}'s cap of {cap} characters", values);
}

/** Builds the question that confirms an undo, from the undo's preview. */
export function undoQuestion(
  t: Translate,
  { label, reversed, skipped, titles, paths }: Result<"undo">,
): { title: string; text: string; items: string[] } {
  const sentences = [
    (reversed > 0 || skipped.length > 0) &&
      t("{count} memory or file will be reverted.|{count} memories or files will be reverted.", { count: reversed }),
    skipped.length > 0 &&
      t(
        "{count} memory has changed since then and will not be reverted.|{count} memories have changed since then and will not be reverted.",
        { count: skipped.length },
      ),
  ];
  return {
    title: t("Undo “{label}”?", { label }),
    text: sentences.filter(Boolean).join(" "),
    items: titleLines(t, [...titles, ...paths], reversed),
  };
}
