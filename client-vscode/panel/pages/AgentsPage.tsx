/** Connecting agents, and checking that memory reaches them. */

import { Fragment } from "preact";
import { useState } from "preact/hooks";

import type { Result } from "../../src/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Badge, Banner, Button, Icon } from "../ui/controls.tsx";
import { Diff } from "../ui/Diff.tsx";
import { confirm } from "../ui/questions.tsx";
import { Page, Refused, Section, useTask } from "./Page.tsx";

type Agent = Result<"hosts.list">["hosts"][number];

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
      <Doctor />
    </Page>
  );
}

function AgentTile({ agent }: { agent: Agent }) {
  const panel = usePanel();
  const { t, words } = panel;
  const { id: host, name, connected } = agent;
  const task = useTask();
  const [notes, setNotes] = useState<string[]>([]);
  const seen = [agent.lastHook, agent.lastTool]
    .filter((stamp) => stamp !== null)
    .sort()
    .at(-1);

  async function change(operation: "connect" | "disconnect") {
    const plan = await panel.host.call(operation, { host });
    const [title, button] =
      operation === "connect"
        ? [t("Connect {name}?", { name }), t("Connect")]
        : [t("Disconnect {name}?", { name }), t("Disconnect")];
    const details = (
      <>
        {plan.changes.map(({ path, diff }) => (
          <Fragment key={path}>
            <strong>{path}</strong>
            <Diff text={diff} />
          </Fragment>
        ))}
        {plan.load === "all" && (
          <Banner>{t("New sessions will load all memories. You can change that in the toolbar.")}</Banner>
        )}
      </>
    );
    if (!(await confirm(panel, { title, button, details, text: t("Only the lines below change in its settings.") })))
      return;
    setNotes((await panel.write(operation, { host, apply: true }, "settings")).notes);
  }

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

function Doctor() {
  const panel = usePanel();
  const { t } = panel;
  const task = useTask();
  const [result, setResult] = useState<Result<"doctor">>();
  const check = (
    <Button aria-busy={task.busy} onClick={() => task.run(async () => setResult(await panel.host.call("doctor", {})))}>
      {task.busy ? t("Checking…") : t("Check now")}
    </Button>
  );
  return (
    <Section
      title={t("Check the connections")}
      text={t("Runs each connected agent's hooks and tools the way the agent would.")}
      actions={check}
    >
      <Refused refusal={task.refusal} />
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
        {result?.findings.map(({ severity, message }) => (
          <Banner key={message} severity={severity}>
            {message}
          </Banner>
        ))}
        {result?.findings.length === 0 && <p>{t("No problems were found.")}</p>}
      </div>
    </Section>
  );
}
