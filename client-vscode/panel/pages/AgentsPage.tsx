/** The page for connecting agents and for checking that memories reach them. */

import { Fragment } from "preact";
import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { type Panel, usePanel } from "../core/panel.ts";
import { useLatest, useQuery } from "../core/query.ts";
import { openInFile } from "../memories/menus.tsx";
import { Badge, Banner, Button, Icon } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/prompts.tsx";
import { Page, ErrorBanner, Section, useTask } from "./Page.tsx";

type Agent = Result<"hosts.list">["hosts"][number];
type Change = "connect" | "disconnect";

export function AgentsPage() {
  const { t } = usePanel();
  const { data, error } = useQuery("hosts.list", {}, ["settings", "sessions"]);
  return (
    <Page error={error}>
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
  const { t, translator } = panel;
  const { name, connected } = agent;
  const task = useTask();
  const [notes, setNotes] = useState<string[]>([]);
  const lastUsed = [agent.lastHook, agent.lastTool]
    .filter((timestamp) => timestamp !== null)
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
            {lastUsed
              ? t("Last used {time}", { time: translator.ago(lastUsed) })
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
      <ErrorBanner error={task.error} />
      {notes.map((note) => (
        <Banner key={note}>{note}</Banner>
      ))}
    </>
  );
}

/** Shows the changes to the agent's files, and applies them if the user agrees. Returns any remaining manual steps. */
async function changeConnection(panel: Panel, { id, name }: Agent, operation: Change): Promise<string[]> {
  const { t } = panel;
  const plan = await panel.bridge.call(operation, { host: id });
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
  const text = t("Only the lines below change in the agent's settings.");
  if (!(await confirm(panel, { title, button, details, text }))) return [];
  return (await panel.write(operation, { host: id, apply: true }, "settings")).notes;
}

/** The codes of the findings that connecting the agent fixes. */
const FIXED_BY_CONNECTING = ["not-connected", "incomplete", "hook-failed", "server-failed", "other-library"];

/** After the user has run the check once, it runs again whenever a setting or a connection changes. */
function Doctor({ agents }: { agents: Agent[] }) {
  const panel = usePanel();
  const { t } = panel;
  const [asked, setAsked] = useState(0);
  const runCheck = asked ? () => panel.bridge.call("doctor", {}) : null;
  const { data: result, error, current } = useLatest(String(asked), runCheck, ["settings"]);
  const busy = asked > 0 && !current;

  function fixButton({ code, path }: Result<"doctor">["findings"][number], agent: Agent | undefined) {
    const button = (label: string, run: () => Promise<unknown>) => (
      <Button onClick={() => panel.attempt(run)}>{label}</Button>
    );
    if (path) return button(t("Open the file"), () => openInFile(panel, { path }));
    if (agent && FIXED_BY_CONNECTING.includes(code))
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
      text={t("This check runs each connected agent's hooks and tools in the same way as the agent.")}
      actions={check}
    >
      <ErrorBanner error={error} />
      <div class="form" role="status">
        {result?.hosts.map(({ id, name, context, tools }) => (
          <p key={id}>
            <strong>{name}</strong> ·{" "}
            {t("gets {characters} and {count} tool|gets {characters} and {count} tools", {
              characters: t("{count} character|{count} characters", { count: context?.length ?? 0 }),
              count: tools.length,
            })}
          </p>
        ))}
        {result?.findings.map((finding) => {
          const agent = agents.find(({ id }) => id === finding.host);
          return (
            <Banner key={JSON.stringify(finding)} severity={finding.severity} actions={fixButton(finding, agent)}>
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
