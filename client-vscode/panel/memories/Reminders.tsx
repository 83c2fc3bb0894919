/** The banners at the top of every page about things that need the user's attention. */

import type { ComponentChildren } from "preact";

import { titleLines } from "../../shared/descriptions.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { linkProject } from "../navigation/menus.tsx";
import { Banner, Button } from "../ui/controls.tsx";
import { resolveConflict } from "./conflicts.ts";
import { openInFile } from "./menus.tsx";
import { trustTeam } from "./Team.tsx";
import { offerUndo } from "./undo.ts";

const MIN_INBOX_FOR_REMINDER = 3;
const MISSING_TITLES_SHOWN = 3;

export function Reminders() {
  const panel = usePanel();
  const { t, overview } = panel;
  const waiting = overview?.counts.inbox ?? 0;
  const missing = useQuery("missing.list", overview?.counts.missing ? {} : null).data?.files ?? [];
  const here = overview?.projects.find((project) => project.current);
  const old = overview?.projects.find((project) => project.key === overview.renamedFrom);
  const resolveMissing = (name: "missing.restore" | "missing.trash", path: string) =>
    panel.attempt(async () => {
      const { count } = await panel.write(name, { path, apply: true });
      offerUndo(
        panel,
        name === "missing.restore"
          ? t("Restored {count} memory.|Restored {count} memories.", { count })
          : t("Moved {count} memory to the trash.|Moved {count} memories to the trash.", { count }),
      );
    });

  return (
    <>
      {missing.map(({ path, count, titles, cutOff }) => (
        <Banner
          key={path}
          severity="warning"
          actions={
            <>
              <Button onClick={() => resolveMissing("missing.restore", path)}>{t("Restore")}</Button>
              <Button onClick={() => resolveMissing("missing.trash", path)}>{t("Move to the trash")}</Button>
            </>
          }
        >
          {cutOff
            ? t(
                "{path} seems to be cut off. {count} memory has lost text.|{path} seems to be cut off. {count} memories have lost text.",
                { path, count },
              )
            : t(
                "{path} is missing or empty. It contained {count} memory.|{path} is missing or empty. It contained {count} memories.",
                { path, count },
              )}
          <p class="hint">{titleLines(t, titles, count, MISSING_TITLES_SHOWN).join(" · ")}</p>
        </Banner>
      ))}
      {overview?.conflicted.map((path) => (
        <Banner
          key={path}
          severity="warning"
          actions={
            <>
              {overview.resolvable.includes(path) && (
                <Button onClick={() => resolveConflict(panel, path)}>{t("Resolve…")}</Button>
              )}
              <Button onClick={() => openInFile(panel, { path })}>{t("Open the file")}</Button>
            </>
          }
        >
          {overview.resolvable.includes(path)
            ? t("{path} is a conflict copy or has Git's conflict markers. Memark does not sync until you resolve it.", {
                path,
              })
            : t(
                "{path} has an error that you need to fix. Until then, Memark does not write to this file and does not sync.",
                { path },
              )}
        </Banner>
      ))}
      {here && old && (
        <Suggestion id={`moved ${here.key}`} button={t("Link…")} run={() => linkProject(panel, here, old)}>
          {t("This folder may be the project {name} after a move. Link them to get its memories back.", {
            name: old.name,
          })}
        </Suggestion>
      )}
      {here && overview?.team === "untrusted" && panel.place.value.view !== "team" && (
        <Suggestion id={`trust ${here.key}`} button={t("Review and trust…")} run={() => trustTeam(panel)}>
          {t("This repository has team memory, which your agents do not get until you trust it.")}
        </Suggestion>
      )}
      {panel.place.value.view !== "inbox" && waiting >= MIN_INBOX_FOR_REMINDER && (
        <Banner
          actions={
            <Button kind="link" onClick={() => panel.go({ view: "inbox" })}>
              {t("Review")}
            </Button>
          }
        >
          {t("{count} memory is waiting for your review.|{count} memories are waiting for your review.", {
            count: waiting,
          })}
        </Banner>
      )}
    </>
  );
}

/** A banner about something that the user may not want to do, and so can hide for good. */
function Suggestion(props: { id: string; button: string; run: () => Promise<void>; children: ComponentChildren }) {
  const { t, persisted } = usePanel();
  const hidden = persisted.signal<string[]>("hiddenSuggestions", []);
  if (hidden.value.includes(props.id)) return null;
  return (
    <Banner
      actions={
        <>
          <Button onClick={props.run}>{props.button}</Button>
          <Button kind="link" onClick={() => (hidden.value = [...hidden.value, props.id])}>
            {t("Do not show again")}
          </Button>
        </>
      }
    >
      {props.children}
    </Banner>
  );
}
