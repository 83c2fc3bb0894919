import { titleLines } from "../../shared/descriptions.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { IconButton } from "../ui/controls.tsx";
import { confirm } from "../ui/prompts.tsx";
import { Section } from "./Page.tsx";

/** Lists Memark's automatic backups by kind. */
export function Backups() {
  const panel = usePanel();
  const { t, translator } = panel;
  const backups = useQuery("backups.list", {}).data?.backups;
  if (!backups) return null;
  const names = {
    undo: t("Before your changes, for undo"),
    write: t("Before other writes"),
    migration: t("Before adding anchors"),
    conflict: t("Before a sync conflict"),
    "pre-purge": t("Before a permanent deletion"),
    "pre-switch": t("Before moving the library"),
    corrupt: t("Damaged files"),
  };

  async function clear(kind: keyof typeof names, count: number) {
    const title = t("Delete {count} backup?|Delete {count} backups?", { count });
    const text = `${names[kind]} · ${t("This cannot be undone.")}`;
    if (await confirm(panel, { title, text, button: t("Delete"), irreversible: true }))
      await panel.write("backups.clear", { kind, apply: true });
  }

  async function recover(path: string) {
    const { count, titles } = await panel.bridge.call("backups.recover", { path });
    if (!count) {
      panel.notify(t("Every memory in that backup is still in the library."));
      return;
    }
    const title = t("Recover {count} memory?|Recover {count} memories?", { count });
    const text = t("Memories that are no longer in the library are put in the trash, where you can restore them.");
    if (!(await confirm(panel, { title, text, items: titleLines(t, titles, count), button: t("Recover") }))) return;
    await panel.write("backups.recover", { path, apply: true });
    panel.go({ view: "trash" });
  }

  const entryOf = ({ at, path }: (typeof backups)[number]) => ({
    label: translator.dateTime(at),
    run: () => panel.attempt(() => recover(path)),
  });

  return (
    <Section
      title={t("Backups")}
      text={t("Memark copies files before it changes them, and keeps the latest few backups of each kind.")}
    >
      {backups.length === 0 ? (
        <p>{t("There are no backups yet.")}</p>
      ) : (
        <ul class="entries">
          {[...Map.groupBy(backups, (backup) => backup.kind)].map(([kind, all]) => (
            <li key={kind}>
              <span class="grow">{names[kind]}</span>
              <span class="hint">
                {[
                  translator.number(all.length),
                  translator.bytes(all.reduce((sum, backup) => sum + backup.bytes, 0)),
                  all[0] && translator.ago(all[0].at),
                ].join(" · ")}
              </span>
              <IconButton
                icon="history"
                label={t("Recover")}
                aria-haspopup="menu"
                onClick={(event) => panel.overlays.openMenu(event, t("Recover"), all.map(entryOf))}
              />
              <IconButton
                icon="copy"
                label={t("Copy the path of the latest backup")}
                onClick={() => panel.copy(all[0]?.path ?? "")}
              />
              <IconButton
                icon="trash"
                label={t("Delete…")}
                onClick={() => panel.attempt(() => clear(kind, all.length))}
              />
            </li>
          ))}
        </ul>
      )}
    </Section>
  );
}
