/** The bar below the trash, for its retention period and for the records of permanent deletions. */

import { titleLines } from "../../shared/descriptions.ts";
import { usePanel } from "../core/panel.ts";
import { Button } from "../ui/controls.tsx";
import { Select } from "../ui/fields.tsx";
import { confirm } from "../ui/prompts.tsx";
import { purge } from "./actions.ts";

const PERIODS = [0, 7, 30, 90, 180];

export function TrashBar() {
  const panel = usePanel();
  const { t, bridge } = panel;
  const status = panel.overview?.trash;
  if (!status) return null;

  async function keepFor(days: number) {
    const { count, titles } = await bridge.call("trash.retention", { days });
    const title = t("Permanently delete {count} memory?|Permanently delete {count} memories?", { count });
    const text = t(
      "Memories that have been in the trash for more than {count} day are deleted. Memark makes a backup first.|Memories that have been in the trash for more than {count} days are deleted. Memark makes a backup first.",
      { count: days },
    );
    if (
      count &&
      !(await confirm(panel, {
        title,
        text,
        items: titleLines(t, titles, count),
        button: t("Delete permanently"),
        irreversible: true,
      }))
    )
      return;
    await panel.write("trash.retention", { days, apply: true }, "library", "settings");
  }

  async function clearRecords(all: boolean) {
    const { count, unsent } = await bridge.call("tombstones.prune", { all });
    const title = t("Clear {count} deletion record?|Clear {count} deletion records?", { count });
    const text = `${t("Deletion records stop sync from bringing deleted memories back.")} ${t("This cannot be undone.")}`;
    if (!count) {
      panel.notify(
        all && unsent ? t("Sync still needs these deletion records.") : t("No deletion record is old enough to clear."),
      );
    } else if (await confirm(panel, { title, text, button: t("Clear"), irreversible: true })) {
      await panel.write("tombstones.prune", { all, apply: true });
    }
  }

  const empty = async () => purge(panel, (await bridge.call("purge", { all: true })).ids);
  return (
    <section class="trash-bar" aria-label={t("Retention")}>
      <div class="buttons">
        <Select
          aria-label={t("How long the trash is kept")}
          value={String(status.days)}
          disabled={status.lockedBy !== null}
          options={[...new Set([...PERIODS, status.days])].map((count) => [
            String(count),
            count ? t("Keep for {count} day|Keep for {count} days", { count }) : t("Keep forever"),
          ])}
          onChange={(days) => panel.attempt(() => keepFor(Number(days)))}
        />
        <span class="hint grow">{t("{count} character|{count} characters", { count: status.chars })}</span>
        <Button icon="trash" disabled={!status.count} onClick={() => panel.attempt(empty)}>
          {t("Empty the trash…")}
        </Button>
      </div>
      {status.lockedBy && <p class="hint">{t("Set by the environment variable {name}.", { name: status.lockedBy })}</p>}
      <div class="buttons">
        <span class="hint grow">
          {t("{count} deletion record|{count} deletion records", { count: status.tombstones })}
        </span>
        <Button kind="quiet" disabled={!status.tombstones} onClick={() => panel.attempt(() => clearRecords(false))}>
          {t("Clear records older than {count} day…|Clear records older than {count} days…", {
            count: status.tombstoneDays,
          })}
        </Button>
        <Button kind="quiet" disabled={!status.tombstones} onClick={() => panel.attempt(() => clearRecords(true))}>
          {t("Clear all…")}
        </Button>
      </div>
    </section>
  );
}
