import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button } from "../ui/controls.tsx";

/** Comparing more memories than this takes seconds the first time, so the user has to ask for it. */
const MAX_AUTOMATIC = 2000;

/** A link that counts the superseded memories, and selects them when clicked. */
export function Topics({ live }: { live: number }) {
  const panel = usePanel();
  const { t } = panel;
  const [asked, setAsked] = useState(false);
  const { data, error } = useQuery("topics.list", asked || live <= MAX_AUTOMATIC ? {} : null);

  if (!data) {
    return live <= MAX_AUTOMATIC ? null : (
      <Button kind="link" title={error?.message} onClick={() => setAsked(true)}>
        {asked && !error ? t("Looking…") : t("Find superseded memories")}
      </Button>
    );
  }
  if (!data.superseded && !asked) return null;

  const older = data.groups.flatMap((group) => group.superseded.map((memory) => memory.id));
  const ids = [...data.groups.map((group) => group.latestId), ...older];
  return (
    <Button
      kind="link"
      title={t("Select the superseded memories")}
      onClick={() => panel.go({ view: "these", title: t("Same topic"), ids }, older)}
    >
      {t("{count} topic · {older} superseded|{count} topics · {older} superseded", {
        count: data.groups.length,
        older: data.superseded,
      })}
    </Button>
  );
}
