import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button } from "../ui/controls.tsx";

/** Comparing more memories than this takes seconds the first time, so it waits to be asked for. */
const UNASKED = 2000;

/** How many memories are superseded, as a link that selects them. */
export function Topics({ live }: { live: number }) {
  const panel = usePanel();
  const { t } = panel;
  const [asked, setAsked] = useState(false);
  const { data, refusal } = useQuery("topics.list", asked || live <= UNASKED ? {} : null);

  if (!data) {
    return live <= UNASKED ? null : (
      <Button kind="link" title={refusal?.message} onClick={() => setAsked(true)}>
        {asked && !refusal ? t("Looking…") : t("Find superseded memories")}
      </Button>
    );
  }
  if (!data.superseded && !asked) return null;

  const older = data.groups.flatMap((group) => group.superseded.map((each) => each.id));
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
