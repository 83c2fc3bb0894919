/** Below the trash: how long it is kept, and the records of what was deleted for good. */

import { usePanel } from "../core/panel.ts";
import { Button } from "../ui/controls.tsx";
import { Select } from "../ui/fields.tsx";
import { confirm } from "../ui/questions.tsx";
import { purge } from "./actions.ts";

const PERIODS = [0, 7, 30, 90, 180];

export function TrashBar() {
  const panel = usePanel();
  const { t, host } = panel;
  const status = panel.overview?.trash;
  if (!status) return null;

  async function keepFor(days: number) {
    const { count } = await host.call("trash.retention", { days });
    const title = t("Delete {count} memory for good?|Delete {count} memories for good?", { count });
    const text = t("They have been in the trash for over {days} days. A backup is made first.", { days });
    if (count && !(await confirm(panel, { title, text, button: t("Delete for good"), final: true }))) return;
    await panel.write("trash.retention", { days, apply: true }, "library", "settings");
  }

  async function forget(all: boolean) {
    const { count, unsent } = await host.call("tombstones.prune", { all });
    const title = t("Clear {count} deletion record?|Clear {count} deletion records?", { count });
    const text = `${t("They keep deleted memories from coming back through sync.")} ${t("This cannot be undone.")}`;
    if (!count) {
      panel.say(
        all && unsent ? t("Sync still needs these deletion records.") : t("No deletion record is old enough to clear."),
      );
    } else if (await confirm(panel, { title, text, button: t("Clear"), final: true })) {
      await panel.write("tombstones.prune", { all, apply: true });
    }
  }

  const empty = async () => purge(panel, (await host.call("purge", { all: true })).ids);
  return (
    <section class="trash-bar" aria-label={t("Retention")}>
      <div class="buttons">
        <Select
          aria-label={t("How long the trash is kept")}
          value={String(status.days)}
          disabled={status.lockedBy !== null}
          options={[...new Set([...PERIODS, status.days])].map((count) => [
            String(count),
            count ? t("Keep for {count} day|Keep for {count} days", { count }) : t("Keep for ever"),
          ])}
          onChange={(days) => panel.attempt(() => keepFor(Number(days)))}
        />
        <span class="hint grow">{t("{count} character|{count} characters", { count: status.chars })}</span>
        <Button icon="trash" disabled={!status.count} onClick={() => panel.attempt(empty)}>
          {t("Empty the trash…")}
        </Button>
      </div>
      {status.lockedBy && <p class="hint">{t("Set by the variable {name}.", { name: status.lockedBy })}</p>}
      <div class="buttons">
        <span class="hint grow">
          {t("{count} deletion record|{count} deletion records", { count: status.tombstones })}
        </span>
        <Button kind="quiet" disabled={!status.tombstones} onClick={() => panel.attempt(() => forget(false))}>
          {t("Clear those over {days} days old…", { days: status.tombstoneDays })}
        </Button>
        <Button kind="quiet" disabled={!status.tombstones} onClick={() => panel.attempt(() => forget(true))}>
          {t("Clear all…")}
        </Button>
      </div>
    </section>
  );
}
