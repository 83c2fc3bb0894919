/** Shows one memory from the inbox, with the information that the user needs to decide on it. */

import type { Request, Result } from "../../shared/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import type { Detail } from "../core/types.ts";
import { CitationLinks } from "../editor/Citations.tsx";
import { Origin } from "../editor/Properties.tsx";
import { TriggerList } from "../editor/Triggers.tsx";
import { Badges } from "../memories/Badges.tsx";
import { Findings } from "../memories/Findings.tsx";
import { Badge, Banner, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { Nearest } from "./Nearest.tsx";

interface ReviewData {
  memory: Detail;
  proposal: Result<"proposals.diff"> | null;
  nearest: Detail[];
}

export async function loadReview({ bridge }: Panel, id: string): Promise<ReviewData> {
  const memory = await bridge.call("show", { id });
  // A memory that has just been decided on is loaded once more, before the queue moves on.
  if (memory.shelf !== "inbox") return { memory, proposal: null, nearest: [] };
  const review = await bridge.call("review", { id });
  return { memory: review.memory, proposal: review.changes, nearest: review.nearest };
}

export function Review({
  memory,
  proposal,
  nearest,
  accept,
}: ReviewData & { accept: (options: Request<"accept">) => unknown }) {
  const { t } = usePanel();
  const explanations = {
    revision: t("Accepting this revision changes the memory as shown below."),
    conflict: t(
      "Two devices changed this memory, and sync kept the other version. Accept this version to use it instead.",
    ),
    file: t("Accepting this proposal rewrites {path} as shown below.", { path: proposal?.target ?? "" }),
  };
  const separately = proposal && proposal.kind !== "file" && (
    <Button kind="link" onClick={() => accept({ separately: true })}>
      {t("Accept as a separate memory")}
    </Button>
  );

  return (
    <>
      <h2 dir="auto">{memory.title}</h2>
      <div class="buttons">
        <Badge icon={memory.project ? "repo" : "globe"} tone={memory.homed ? "plain" : "warning"}>
          {memory.homed ? (memory.projectName ?? t("Global")) : t("Choose a scope")}
        </Badge>
        {memory.folder && <Badge icon="folder">{memory.folder}</Badge>}
        <Badges memory={memory} />
      </div>
      {memory.proposedBecause && (
        <p class="hint" dir="auto">
          {t("Why it was proposed: {reason}", { reason: memory.proposedBecause })}
        </p>
      )}
      <Findings id={memory.id} />
      {!proposal && <TriggerList memory={memory} />}
      {!proposal && <CitationLinks memory={memory} />}
      {proposal ? (
        <>
          <Banner severity={proposal.stale ? "warning" : "info"} actions={separately}>
            {proposal.stale ?? explanations[proposal.kind]}
          </Banner>
          <Diff text={proposal.diff} />
        </>
      ) : (
        // The source is shown, because rendered Markdown can omit text that a model would read.
        <p class="source" dir="auto">
          {memory.body}
        </p>
      )}
      <Nearest memories={nearest} replace={(id) => accept({ replaces: [id] })} />
      <Origin memory={memory} />
    </>
  );
}
