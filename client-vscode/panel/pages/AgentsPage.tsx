/** Connecting agents, and checking that memory reaches them. */

import { Fragment } from "preact";
import { useState } from "preact/hooks";

import type { Result } from "../../src/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useLatest, useQuery } from "../core/query.ts";
import { openInFile } from "../memories/menus.tsx";
import { Badge, Banner, Button, Icon } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/questions.tsx";
import { Page, Refused, Section, useTask } from "./Page.tsx";

type Agent = Result<"hosts.list">["hosts"][number];
type Change = "connect" | "disconnect";

export function AgentsPage() {
  const { t } = usePanel();
  const { data, refusal } = useQuery("hosts.list", {}, ["settings", "sessions"]);
  return (
    <Page refusal={refusal}>
      <Section
        title={t("Your agents")}
        text={t("A connected agent gets your memories in each session, and can propose new ones.")}
      >
        {data?.hosts.map((agent) => (
          <AgentTile key={agent.id} agent={agent} />
        ))}
      </Section>
      <Doctor agents={data?.hosts ?? []} />
    </Page>
  );
}

function AgentTile({ agent }: { agent: Agent }) {
  const panel = usePanel();
  const { t, words } = panel;
  const { name, connected } = agent;
  const task = useTask();
  const [notes, setNotes] = useState<string[]>([]);
  const seen = [agent.lastHook, agent.lastTool]
    .filter((stamp) => stamp !== null)
    .sort()
    .at(-1);

  const change = async (operation: Change) => setNotes(await changeConnection(panel, agent, operation));

  return (
    <>
      <div class="tile" role="group" aria-label={name}>
        <Icon name={connected ? "plug" : "debug-disconnect"} />
        <div class="grow">
          <div class="buttons">
            <strong>{name}</strong>
            {connected && (
              <Badge tone="good" icon="check">
                {t("Connected")}
              </Badge>
            )}
          </div>
          <p class="hint">
            {seen
              ? t("Last used {time}", { time: words.ago(seen) })
              : connected
                ? t("Not used yet")
                : agent.installed
                  ? t("Found on this machine")
                  : t("Not found on this machine")}
          </p>
        </div>
        {(connected || agent.hooks || agent.tools) && (
          <Button onClick={() => task.run(() => change("disconnect"))}>{t("Disconnect")}</Button>
        )}
        {!connected && (
          <Button kind={agent.installed ? "primary" : "secondary"} onClick={() => task.run(() => change("connect"))}>
            {t("Connect")}
          </Button>
        )}
      </div>
      {agent.problem && <Banner severity="warning">{agent.problem}</Banner>}
      <Refused refusal={task.refusal} />
      {notes.map((note) => (
        <Banner key={note}>{note}</Banner>
      ))}
    </>
  );
}

/** Show what would change in the agent's files, and change it if the person agrees. Returns what is left for them to do. */
async function changeConnection(panel: Panel, { id: host, name }: Agent, operation: Change): Promise<string[]> {
  const { t } = panel;
  const plan = await panel.host.call(operation, { host });
  const [title, button] =
    operation === "connect"
      ? [t("Connect {name}?", { name }), t("Connect")]
      : [t("Disconnect {name}?", { name }), t("Disconnect")];
  const details = (
    <>
      {plan.load === "all" && (
        <Banner>{t("New sessions will load all memories. You can change that in the toolbar.")}</Banner>
      )}
      {plan.changes.map(({ path, diff }) => (
        <Fragment key={path}>
          <strong>{path}</strong>
          <Diff text={diff} />
        </Fragment>
      ))}
    </>
  );
  const text = t("Only the lines below change in its settings.");
  if (!(await confirm(panel, { title, button, details, text }))) return [];
  return (await panel.write(operation, { host, apply: true }, "settings")).notes;
}

/** The codes of findings that connecting mends. */
const MISCONNECTED = ["not-connected", "incomplete", "hook-failed", "server-failed", "other-library"];

/** Once it has been asked for, the check runs again whenever a setting or a connection changes. */
function Doctor({ agents }: { agents: Agent[] }) {
  const panel = usePanel();
  const { t } = panel;
  const [asked, setAsked] = useState(0);
  const examine = asked ? () => panel.host.call("doctor", {}) : null;
  const { data: result, refusal, current } = useLatest(String(asked), examine, ["settings"]);
  const busy = asked > 0 && !current;

  function remedy({ code, path }: Result<"doctor">["findings"][number], agent: Agent | undefined) {
    const button = (label: string, run: () => Promise<unknown>) => (
      <Button onClick={() => panel.attempt(run)}>{label}</Button>
    );
    if (path) return button(t("Open the file"), () => openInFile(panel, { path }));
    if (agent && MISCONNECTED.includes(code))
      return button(t("Connect"), () => changeConnection(panel, agent, "connect"));
    if (code === "paused")
      return button(t("Resume all sessions"), () => panel.write("sessions.resume", { all: true }, "settings"));
    if (code === "nothing-loaded")
      return button(t("Load all"), () => panel.write("sessions.default", { mode: "all" }, "settings"));
    return null;
  }

  const check = (
    <Button aria-busy={busy} onClick={() => setAsked(asked + 1)}>
      {busy ? t("Checking…") : t("Check now")}
    </Button>
  );
  return (
    <Section
      title={t("Check the connections")}
      text={t("Runs each connected agent's hooks and tools the way the agent would.")}
      actions={check}
    >
      <Refused refusal={refusal} />
      <div class="form" role="status">
        {result?.hosts.map(({ id, name, context, tools }) => (
          <p key={id}>
            <strong>{name}</strong> ·{" "}
            {t("gets {chars} characters and {count} tool|gets {chars} characters and {count} tools", {
              chars: context?.length ?? 0,
              count: tools.length,
            })}
          </p>
        ))}
        {result?.findings.map((finding) => {
          const agent = agents.find((each) => each.id === finding.host);
          return (
            <Banner key={JSON.stringify(finding)} severity={finding.severity} actions={remedy(finding, agent)}>
              {agent && <strong>{agent.name} · </strong>}
              {finding.message}
            </Banner>
          );
        })}
        {result?.findings.length === 0 && <p>{t("No problems were found.")}</p>}
      </div>
    </Section>
  );
}
