/** Sharing memories with the team, and taking them back. Each shows the files that it changes, and asks. */

import type { Request, Result } from "../../shared/generated/operations.ts";
import type { Panel } from "../core/panel.ts";
import { Banner } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";
import { offerUndo } from "./undo.ts";

/** If the memories are already shared as they are, this offers to take them back. */
export function share(panel: Panel, request: Omit<Request<"share">, "apply">): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const preview = await panel.bridge.call("share", request);
    const { count, versions } = preview;
    if (!count) return takeBack(panel, request.ids, t("This is already shared."));
    const question = {
      title: t("Share {count} memory with the team?|Share {count} memories with the team?", { count }),
      text: t("Memark writes these files in {path}, and commits nothing. This can be undone.", { path: preview.root }),
      button: request.accept ? t("Accept and share") : t("Share"),
      details: <Changes {...preview} />,
    };
    if (!(await confirm(panel, question))) return;
    await panel.write("share", { ...request, versions, apply: true });
    offerUndo(
      panel,
      t(
        "Shared {count} memory. Commit .memark, and open a pull request.|Shared {count} memories. Commit .memark, and open a pull request.",
        { count },
      ),
    );
  });
}

export function takeBack(panel: Panel, ids: readonly string[], reason = ""): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const preview = await panel.bridge.call("share.takeBack", { ids });
    const { count } = preview;
    const text = t("You keep your own copy. A merged memory counts for the team until its removal is merged too.");
    const question = {
      title: t("Take {count} memory back from the team?|Take {count} memories back from the team?", { count }),
      text: `${reason} ${text}`.trim(),
      button: t("Take back"),
      details: <Changes {...preview} />,
    };
    if (!(await confirm(panel, question))) return;
    await panel.write("share.takeBack", { ids, apply: true });
    offerUndo(panel, t("Took back {count} memory.|Took back {count} memories.", { count }));
  });
}

export function Changes({ files, warnings }: Pick<Result<"share">, "files" | "warnings">) {
  return (
    <>
      {warnings.map((warning) => (
        <Banner key={warning} severity="warning">
          {warning}
        </Banner>
      ))}
      {files.map(({ path, diff }) => (
        <section key={path}>
          <h3 dir="auto">{path}</h3>
          <Diff text={diff} />
        </section>
      ))}
    </>
  );
}
