/** The editor's banners for a memory that has changed elsewhere, is missing, or cannot be edited yet. */

import type { MemarkError } from "../../shared/protocol.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import type { Detail } from "../core/types.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";
import { changesOf, type Draft, draftOf } from "./draft.ts";

export function ChangedElsewhere({
  draft,
  memory,
  onChoose,
}: {
  draft: Draft;
  memory: Detail;
  onChoose: (draft: Draft) => void;
}) {
  const { t } = usePanel();
  const theirs = draftOf(memory);
  const diff = useQuery("edit", { id: memory.id, ...changesOf(draft), preview: true }).data?.diff;
  const actions = (
    <>
      <Button onClick={() => onChoose({ ...draft, target: theirs.target })}>{t("Keep my changes")}</Button>
      <Button onClick={() => onChoose(theirs)}>{t("Discard my changes")}</Button>
    </>
  );
  return (
    <>
      <Banner severity="warning" actions={actions}>
        <span role="alert">
          {t("This memory was changed elsewhere. The diff below shows what saving your changes would do.")}
        </span>
      </Banner>
      {diff && <Diff text={diff} />}
    </>
  );
}

export function MemoryMissing({ error, onKeep }: { error: MemarkError; onKeep: () => void }) {
  const { t } = usePanel();
  return (
    <Banner severity="warning" actions={<Button onClick={onKeep}>{t("Keep as a new memory")}</Button>}>
      {error.message}
    </Banner>
  );
}

export function NoAnchor({ memory, onAnchored }: { memory: Detail; onAnchored: () => void }) {
  const panel = usePanel();
  const { t } = panel;

  async function migrate() {
    const paths = [memory.path];
    const plan = await panel.bridge.call("migrate", { paths });
    const title = t("Add {count} anchor?|Add {count} anchors?", { count: plan.anchors });
    if (
      !(await confirm(panel, {
        title,
        text: t("Only anchor lines are added to {path}. This can be undone.", { path: memory.path }),
        button: t("Add"),
      }))
    )
      return;
    await panel.write("migrate", { paths, planIds: plan.files.map((file) => file.planId), apply: true });
    onAnchored();
  }

  return (
    <Banner actions={<Button onClick={() => panel.attempt(migrate)}>{t("Add anchors…")}</Button>}>
      {t("This text has no anchor (the line that gives it an id), so it cannot be edited here or synced.")}
    </Banner>
  );
}
