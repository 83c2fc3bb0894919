/** The editor's banners about a change made elsewhere, a missing or unanchored memory, and a merge's effects. */

import type { MemarkError } from "../../shared/protocol.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { type Detail, scopeOf } from "../core/types.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";
import { allTags } from "../ui/TagsField.tsx";
import { changesOf, type Draft, type Fields } from "./draft.ts";

export function ChangedElsewhere(props: { draft: Draft; latest: Draft; onChoose: (draft: Draft) => void }) {
  const { draft, latest, onChoose } = props;
  const { t } = usePanel();
  const { target } = draft;
  const { title, body, tags } = draft.fields;
  const edit = useQuery("edit", target.kind === "edit" ? { id: target.id, ...changesOf(draft), preview: true } : null);
  const merge = useQuery(
    "merge",
    target.kind === "merge" ? { ids: target.ids, title, body, tags: allTags(tags), scope: "global" } : null,
  );
  const diff = (edit.data ?? merge.data)?.diff;
  const actions = (
    <>
      <Button onClick={() => onChoose({ ...draft, target: latest.target })}>{t("Keep my changes")}</Button>
      <Button onClick={() => onChoose(latest)}>{t("Discard my changes")}</Button>
    </>
  );
  return (
    <>
      <Banner severity="warning" actions={actions}>
        <span role="alert">
          {target.kind === "merge"
            ? t(
                "One of these memories was changed elsewhere. The diff below shows how your version differs from their current text.",
              )
            : t("This memory was changed elsewhere. The diff below shows what saving your changes would do.")}
        </span>
      </Banner>
      {diff && <Diff text={diff} />}
    </>
  );
}

/** Names the originals that are disabled, or whose scope the merge changes. */
export function MergeWarnings({ ids, fields: { project, enabled } }: { ids: string[]; fields: Fields }) {
  const { t } = usePanel();
  const request = project === null ? null : { ids, enabled, ...scopeOf(project || null) };
  const { data } = useQuery("merge", request);
  const warnings = request
    ? data?.warnings
    : [t("These memories have different scopes. Choose the scope of the merged memory.")];
  return (
    <>
      {warnings?.map((warning, index) => (
        <Banner key={index} severity="warning">
          {warning}
        </Banner>
      ))}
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
