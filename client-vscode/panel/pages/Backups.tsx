import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { IconButton } from "../ui/controls.tsx";
import { confirm } from "../ui/questions.tsx";
import { Section } from "./Page.tsx";

/** The backups that Memark has made by itself, by kind. */
export function Backups() {
  const panel = usePanel();
  const { t, words } = panel;
  const backups = useQuery("backups.list", {}).data?.backups;
  if (!backups) return null;
  const names = {
    undo: t("Before your changes, for undo"),
    write: t("Before other writes"),
    migration: t("Before adding anchors"),
    conflict: t("Before a sync conflict"),
    "pre-purge": t("Before deleting for good"),
    "pre-switch": t("Before moving the library"),
    corrupt: t("Damaged files"),
  };

  async function clear(kind: keyof typeof names, count: number) {
    const title = t("Delete {count} backup?|Delete {count} backups?", { count });
    const text = `${names[kind]} · ${t("This cannot be undone.")}`;
    if (await confirm(panel, { title, text, button: t("Delete"), final: true }))
      await panel.write("backups.clear", { kind, apply: true });
  }

  async function recover(path: string) {
    const { count } = await panel.host.call("backups.recover", { path });
    if (!count) {
      panel.say(t("The library still has every memory of that backup."));
      return;
    }
    const title = t("Recover {count} memory?|Recover {count} memories?", { count });
    const text = t("What the library no longer has is put in the trash, where you can restore it.");
    if (!(await confirm(panel, { title, text, button: t("Recover") }))) return;
    await panel.write("backups.recover", { path, apply: true });
    panel.go({ view: "trash" });
  }

  const entryOf = ({ at, path }: (typeof backups)[number]) => ({
    label: words.moment(at),
    run: () => panel.attempt(() => recover(path)),
  });

  return (
    <Section
      title={t("Backups")}
      text={t("Plain copies of files as they were. Only the latest few of each kind are kept.")}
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
                  words.number(all.length),
                  words.bytes(all.reduce((sum, each) => sum + each.bytes, 0)),
                  all[0] && words.ago(all[0].at),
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
                label={t("Copy the path of the latest")}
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
