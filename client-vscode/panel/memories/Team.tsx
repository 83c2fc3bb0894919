/** Trusting a repository's team memory, and the banners about what in it waits for the user. */

import type { Result } from "../../shared/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import type { Detail } from "../core/types.ts";
import { referencesOf } from "../editor/draft.ts";
import { TriggerList } from "../editor/Triggers.tsx";
import { Banner, Button } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";
import { archive, change } from "./actions.ts";
import { exportTeam } from "./TeamExport.tsx";
import { offerUndo } from "./undo.ts";

type Status = Result<"team.status">;

/** The team's own list shows everything. The inbox shows only what needs a decision. */
export function TeamBanners({ inInbox }: { inInbox: boolean }) {
  const panel = usePanel();
  const { t } = panel;
  const status = useQuery("team.status", panel.overview?.team === "trusted" ? {} : null).data;
  if (!status?.trusted) return null;
  const [pair] = status.disagreements;
  return (
    <>
      {!inInbox && <Source status={status} />}
      {status.unmerged.length > 0 && (
        <Banner actions={<Button onClick={() => acceptUnmerged(panel)}>{t("Review…")}</Button>}>
          {t(
            "{count} team file differs in the working tree, and does not count yet.|{count} team files differ in the working tree, and do not count yet.",
            { count: status.unmerged.length },
          )}
        </Banner>
      )}
      {pair && <Disagreement {...pair} />}
    </>
  );
}

/** Shows every memory that would count, and asks. */
export function trustTeam(panel: Panel): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { memories, count, ref, root, version } = await panel.bridge.call("team.trust", {});
    const question = {
      title: t("Trust {count} team memory?|Trust {count} team memories?", { count }),
      text: ref
        ? t("In {path}, your agents get these, and whatever is merged into {ref} later.", { path: root, ref })
        : t("In {path}, your agents get these. Each later change waits for you to accept it.", { path: root }),
      button: t("Trust"),
      details: memories.map((memory) => (
        <Shown key={memory.path + memory.id} memory={memory} source={[memory.path, memory.author]} />
      )),
    };
    if (await confirm(panel, question)) await panel.write("team.trust", { version, apply: true });
  });
}

function Source({ status: { ref, commit, error, broken } }: { status: Status }) {
  const panel = usePanel();
  const { t } = panel;
  return (
    <>
      <Banner
        severity={error ? "warning" : "info"}
        actions={
          <>
            <Button onClick={() => exportTeam(panel)}>{t("Export to AGENTS.md…")}</Button>
            <Button onClick={() => revoke(panel)}>{t("Stop trusting…")}</Button>
          </>
        }
      >
        {ref
          ? t("What is merged into {ref} counts.", { ref: commit ? `${ref} (${commit.slice(0, 10)})` : ref })
          : t("The repository has no remote, so each change waits for you to accept it.")}
        {error && <p>{t("Team memory stays as it was last read. {cause}", { cause: error })}</p>}
      </Banner>
      {broken[0] && (
        <Banner severity="warning">
          {`${broken[0].path}: ${broken[0].message}`}
          {broken.length > 1 && <p class="hint">{t("{count} more", { count: broken.length - 1 })}</p>}
        </Banner>
      )}
    </>
  );
}

function Disagreement({ personal, team }: Status["disagreements"][number]) {
  const panel = usePanel();
  const { t } = panel;
  const keepBoth = () =>
    panel.attempt(async () => {
      await panel.write("topics.separate", { id: personal.id, others: [team.id] });
      offerUndo(panel, t("Kept both."));
    });
  return (
    <Banner
      severity="warning"
      actions={
        <>
          <Button onClick={() => archive(panel, [personal.id])}>{t("Keep the team's")}</Button>
          <Button onClick={() => change(panel, [team.id], t("Mute"), { enabled: false })}>{t("Keep mine")}</Button>
          <Button onClick={keepBoth}>{t("Keep both")}</Button>
        </>
      }
    >
      {t("Your memory and the team's may disagree. Agents get both.")}
      <details>
        <summary dir="auto">{team.title}</summary>
        <Shown memory={personal} source={[t("Yours")]} />
        <Shown memory={team} source={[t("Team"), team.team?.author]} />
      </details>
    </Banner>
  );
}

/** The text is not rendered as Markdown, which could hide a part of what a model reads. */
function Shown(props: {
  memory: Pick<Detail, "title" | "body" | "when" | "guard" | "cites" | "expires">;
  source: unknown[];
}) {
  const { t, translator } = usePanel();
  const { memory } = props;
  const facts = [
    memory.cites.length > 0 && t("Cites {code}", { code: referencesOf(memory).join(", ") }),
    memory.expires && t("Expires {time}", { time: translator.dateTime(memory.expires) }),
  ];
  return (
    <section>
      <h3 dir="auto">{memory.title}</h3>
      <p class="hint">{[...props.source, ...facts].filter(Boolean).join(" · ")}</p>
      <TriggerList memory={memory} />
      <p class="source" dir="auto">
        {memory.body}
      </p>
    </section>
  );
}

function revoke(panel: Panel): Promise<void> {
  const { t } = panel;
  const question = {
    title: t("Stop trusting this repository?"),
    text: t("Your agents no longer get its team memories, and their guards no longer hold."),
    button: t("Stop trusting"),
  };
  return panel.attempt(async () => {
    if (await confirm(panel, question)) await panel.write("team.revoke", { apply: true });
  });
}

function acceptUnmerged(panel: Panel): Promise<void> {
  const { t } = panel;
  return panel.attempt(async () => {
    const { files } = await panel.bridge.call("team.accept", {});
    const question = {
      title: t("Accept {count} unmerged file?|Accept {count} unmerged files?", { count: files.length }),
      text: t("These versions then count for you alone, until the team changes the same files."),
      button: t("Accept"),
      details: files.map(({ path, diff }) => (
        <section key={path}>
          <h3 dir="auto">{path}</h3>
          <Diff text={diff} />
        </section>
      )),
    };
    if (!files.length || !(await confirm(panel, question))) return;
    const request = { paths: files.map(({ path }) => path), versions: files.map(({ version }) => version) };
    await panel.write("team.accept", { ...request, apply: true });
    offerUndo(panel, t("Accepted the unmerged changes."));
  });
}
