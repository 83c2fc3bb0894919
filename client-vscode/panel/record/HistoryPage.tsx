/** The page that shows a memory's versions and last use, and restores a version. */

import type { Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { offerUndo } from "../memories/undo.ts";
import { Page, Section } from "../pages/Page.tsx";
import { Badge, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";

type Version = Result<"history">["versions"][number];

export function HistoryPage() {
  const panel = usePanel();
  const { t, translator } = panel;
  const place = panel.place.value;
  const request = place.view === "history" && place.memory ? { id: place.memory } : null;
  const { data, error, current } = useQuery("history", request, ["library", "sessions"]);
  if (!data || !current || error) return <Page error={error}>{null}</Page>;

  const { sent, read, enforced } = data.use;
  const uses = [
    sent && t("Last sent: {time}", { time: translator.ago(sent) }),
    read && t("Last read: {time}", { time: translator.ago(read) }),
    enforced && t("Last stopped a call: {time}", { time: translator.ago(enforced) }),
  ].filter(Boolean);
  return (
    <Page>
      <Section
        title={data.versions[0]?.title ?? ""}
        text={uses.join(" · ") || t("No use is recorded on this machine.")}
      >
        <ul class="timeline" aria-label={t("Versions")}>
          {data.versions.map((version, index) => (
            <li key={version.number}>
              <div class="timeline-head">
                <h3>{t("Version {number}", { number: version.number })}</h3>
                <span class="hint grow">{`${authorOf(t, version)} · ${translator.dateTime(version.time)}`}</span>
                {index === 0 ? (
                  <Badge tone="good">{t("Current")}</Badge>
                ) : (
                  <Button onClick={() => restore(panel, data.id, version.number)}>{t("Restore…")}</Button>
                )}
              </div>
              {version.diff && <Diff text={version.diff} />}
            </li>
          ))}
        </ul>
      </Section>
    </Page>
  );
}

function authorOf(t: Translate, { by, byHand, name, commit }: Version): string {
  const author = {
    user: byHand ? t("Edited in the file") : t("By you"),
    agent: t("By an agent"),
    import: t("By an import"),
    device: t("From another device"),
    commit: t("Commit {commit}", { commit: commit?.slice(0, 10) ?? "?" }),
  }[by];
  return name ? `${author} (${name})` : author;
}

function restore(panel: Panel, id: string, number: number): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { changed, diff, version } = await panel.bridge.call("history.restore", { id, number });
    if (!changed) {
      panel.notify(t("Nothing was changed."));
      return;
    }
    const title = t("Restore version {number}?", { number });
    const question = { title, text: t("This can be undone."), button: t("Restore"), details: <Diff text={diff} /> };
    if (!(await confirm(panel, question))) return;
    await panel.write("history.restore", { id, number, version, apply: true });
    offerUndo(panel, t("Restored version {number}.", { number }));
  });
}
