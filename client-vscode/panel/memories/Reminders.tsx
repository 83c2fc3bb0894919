/** What waits for the person, at the top of every page. None of it blocks anything. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { openInFile } from "./menus.tsx";
import { offerUndo } from "./undo.ts";

const BACKLOG = 3;

export function Reminders() {
  const panel = usePanel();
  const { t, overview } = panel;
  const waiting = overview?.counts.inbox ?? 0;
  const missing = useQuery("missing.list", overview?.counts.missing ? {} : null).data?.files ?? [];
  const settle = (name: "missing.restore" | "missing.trash", path: string) =>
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
      {missing.map(({ path, count }) => (
        <Banner
          key={path}
          severity="warning"
          actions={
            <>
              <Button onClick={() => settle("missing.restore", path)}>{t("Restore")}</Button>
              <Button onClick={() => settle("missing.trash", path)}>{t("Move to the trash")}</Button>
            </>
          }
        >
          {t("{path} is gone or empty. It held {count} memory.|{path} is gone or empty. It held {count} memories.", {
            path,
            count,
          })}
        </Banner>
      ))}
      {overview?.conflicted.map((path) => (
        <Banner
          key={path}
          severity="warning"
          actions={<Button onClick={() => openInFile(panel, { path })}>{t("Open the file")}</Button>}
        >
          {t("{path} needs mending. Until then it is not written to, and nothing is synced.", { path })}
        </Banner>
      ))}
      {panel.place.value.view !== "inbox" && waiting >= BACKLOG && (
        <Banner
          actions={
            <Button kind="link" onClick={() => panel.go({ view: "inbox" })}>
              {t("Review")}
            </Button>
          }
        >
          {t("{count} memories are waiting for your review.", { count: waiting })}
        </Banner>
      )}
    </>
  );
}
