/** The memories that may no longer be true. It shows one at a time, and has one key for each decision. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { usePanelKeys } from "../core/keys.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { FileLink } from "../editor/Citations.tsx";
import { startEditing } from "../editor/draft.ts";
import { offerUndo } from "../memories/undo.ts";
import { Row } from "../navigation/Row.tsx";
import { Page, Section, useTask } from "../pages/Page.tsx";
import { Badge, Banner, Button, IconButton } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";

type Item = Result<"stale">["items"][number];

/** The page's place in the navigation, which is there only while it has something to show. */
export function StaleRow() {
  const isOpen = usePanel().place.value.view === "stale";
  const count = useQuery("stale", {}).data?.items.length;
  return count || isOpen ? <Row place={{ view: "stale" }} icon="warning" count={count} urgent /> : null;
}

export function StalePage() {
  const panel = usePanel();
  const { t } = panel;
  const { data, error } = useQuery("stale", {}, ["library", "settings"]);
  const [position, setPosition] = useState(0);
  const task = useTask();
  const items = data?.items ?? [];
  const index = Math.min(position, items.length - 1);
  const item = items[index];

  const decide = (done: string, write: (shown: Item) => Promise<{ count: number }>) => () =>
    item &&
    task.run(async () => {
      // A refusal means that the code has changed again, so the page is read again either way.
      const { count } = await write(item).finally(() => panel.bridge.changed(["library"]));
      if (count) offerUndo(panel, done);
    });
  const confirm = decide(t("Confirmed."), ({ memory, version }) =>
    panel.write("stale.confirm", { id: memory.id, version }),
  );
  const archive = decide(t("Archived."), ({ memory }) => panel.write("archive", { ids: [memory.id], apply: true }));
  const edit = () => item && panel.attempt(() => startEditing(panel, item.memory.id));
  const step = (by: number) => setPosition(Math.max(0, index + by));
  usePanelKeys({ c: confirm, e: edit, a: archive }, { j: () => step(1), k: () => step(-1) });

  /** By the second click of a double click, the same button belongs to the next memory. */
  const ignoreSecondClick = (event: MouseEvent) => event.detail > 1 && event.stopPropagation();

  return (
    <Page error={error ?? task.error}>
      {data && !item && <p class="hint">{t("No memory is waiting to be checked.")}</p>}
      {item && (
        <>
          <div class="buttons stale-decisions">
            <div class="buttons grow" onClickCapture={ignoreSecondClick}>
              <Button kind="primary" shortcut="C" onClick={confirm}>
                {t("Still true")}
              </Button>
              <Button shortcut="E" onClick={edit}>
                {t("Edit")}
              </Button>
              <Button shortcut="A" onClick={archive}>
                {t("Archive")}
              </Button>
            </div>
            <IconButton icon="chevron-left" label={t("Previous")} disabled={index === 0} onClick={() => step(-1)} />
            <span class="hint">{`${index + 1} / ${items.length}`}</span>
            <IconButton
              icon="chevron-right"
              label={t("Next")}
              disabled={index === items.length - 1}
              onClick={() => step(1)}
            />
          </div>
          <StaleMemory {...item} />
        </>
      )}
    </Page>
  );
}

function StaleMemory({ memory, reasons }: Item) {
  const { t } = usePanel();
  return (
    <Section
      title={memory.title}
      actions={<Badge icon={memory.project ? "repo" : "globe"}>{memory.projectName ?? t("Global")}</Badge>}
    >
      <p class="source" dir="auto">
        {memory.body}
      </p>
      {reasons.flatMap(({ message, onConfirm, diff, path, line }) => [
        <Banner
          key={message}
          severity="warning"
          actions={path && <FileLink path={path} line={line} label={t("Open in file")} />}
        >
          {message} {onConfirm}
        </Banner>,
        diff && <Diff key={`diff ${message}`} text={diff} />,
      ])}
    </Section>
  );
}
