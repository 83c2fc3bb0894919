/** One memory of the inbox, with all that bears on whether to accept it. */

import type { Request, Result } from "../../src/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import type { Card, Detail } from "../core/shapes.ts";
import { Origin } from "../editor/Properties.tsx";
import { Badges } from "../memories/Badges.tsx";
import { Findings } from "../memories/Findings.tsx";
import { Badge, Banner, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";

interface Case {
  memory: Detail;
  proposal: Result<"proposals.diff"> | null;
  /** Live memories on the same topic. */
  resembling: Card[];
}

export async function loadCase({ host }: Panel, id: string): Promise<Case> {
  const memory = await host.call("show", { id });
  if (memory.proposal) return { memory, proposal: await host.call("proposals.diff", { id }), resembling: [] };
  return { memory, proposal: null, resembling: (await host.call("topics.resembling", { id })).items };
}

export function Review({ memory, proposal, resembling, take }: Case & { take: (how: Request<"accept">) => unknown }) {
  const { t } = usePanel();
  const explanations = {
    revision: t("Accepting it changes the memory as shown."),
    conflict: t("Two devices changed this memory, and this version lost. Accept it to have it back."),
    file: t("Accepting it rewrites {path} as shown.", { path: proposal?.target ?? "" }),
  };
  const separately = proposal && proposal.kind !== "file" && (
    <Button kind="link" onClick={() => take({ separately: true })}>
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
      <Findings id={memory.id} />
      {proposal ? (
        <>
          <Banner severity={proposal.stale ? "warning" : "info"} actions={separately}>
            {proposal.stale ?? explanations[proposal.kind]}
          </Banner>
          <Diff text={proposal.diff} />
        </>
      ) : (
        // Not rendered: Markdown can hold text that a model reads and a preview leaves out.
        <p class="source" dir="auto">
          {memory.body}
        </p>
      )}
      {resembling.length > 0 && <h3>{t("You already have")}</h3>}
      {resembling.map((other) => (
        <div key={other.id} class="tile">
          <div class="grow">
            <strong>{other.title}</strong>
            <p class="hint">{other.excerpt}</p>
          </div>
          <Button onClick={() => take({ replaces: [other.id] })}>{t("Accept in its place")}</Button>
        </div>
      ))}
      <Origin memory={memory} />
    </>
  );
}
