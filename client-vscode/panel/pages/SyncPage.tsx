/** The page that sets up sync and shows its status. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { openInFile } from "../memories/menus.tsx";
import { Banner, Button, Icon } from "../ui/controls.tsx";
import { Checkbox, SelectField, TextField } from "../ui/fields.tsx";
import { confirm } from "../ui/prompts.tsx";
import { Page, ErrorBanner, Section, useTask } from "./Page.tsx";

type Status = Result<"sync.status">;
type Remote = Pick<Status, "backend" | "url" | "user" | "branch">;

export function SyncPage() {
  const { data, error } = useQuery("sync.status", {}, ["sync", "settings", "library"]);
  return (
    <Page error={error}>
      {data && (
        <>
          <State status={data} />
          <Setup status={data} />
        </>
      )}
    </Page>
  );
}

function State({ status }: { status: Status }) {
  const panel = usePanel();
  const { t, translator } = panel;
  const task = useTask();
  const state = task.busy ? "syncing" : status.status;
  const [icon, title] = {
    off: ["device-desktop", t("Sync is off")],
    never: ["cloud", t("Not synced yet")],
    syncing: ["sync", t("Syncing…")],
    ok: ["pass", t("Synced")],
    error: ["error", t("The last sync failed")],
  }[state];
  const facts = [
    state === "off" && t("Your memories stay on this machine. Nothing is sent anywhere."),
    state !== "off" && status.lastSyncAt && t("Last synced {time}", { time: translator.dateTime(status.lastSyncAt) }),
    status.conflicts > 0 &&
      t("{count} conflict so far, with both versions kept|{count} conflicts so far, with both versions kept", {
        count: status.conflicts,
      }),
  ];
  const toggle = (key: "autoPull" | "autoPush") => (value: boolean) =>
    panel.attempt(() => panel.write("config.set", { key, value }, "settings"));

  return (
    <div class="section">
      <div class={`tile state ${state}`}>
        <Icon name={icon ?? ""} spin={state === "syncing"} />
        <div class="grow" role="status">
          <h2>{title}</h2>
          <p class="hint">{facts.filter(Boolean).join(" · ")}</p>
        </div>
        {state !== "off" && (
          <Button
            kind="primary"
            aria-busy={task.busy}
            onClick={() => task.run(() => panel.write("sync", {}, "sync", "library"))}
          >
            {t("Sync now")}
          </Button>
        )}
      </div>
      {state === "error" ? <Banner severity="error">{status.lastError}</Banner> : <ErrorBanner error={task.error} />}
      {status.openConflicts.length > 0 && (
        <Banner
          severity="warning"
          actions={
            <Button kind="link" onClick={() => panel.go({ view: "inbox" })}>
              {t("Review")}
            </Button>
          }
        >
          {t("{count} conflict is waiting in the inbox.|{count} conflicts are waiting in the inbox.", {
            count: status.openConflicts.length,
          })}
        </Banner>
      )}
      {state !== "off" && (
        <>
          <Excluded excluded={status.leftBehind} />
          <Checkbox checked={status.autoPull} onChange={toggle("autoPull")}>
            {t("Fetch changes when the panel opens")}
          </Checkbox>
          <Checkbox checked={status.autoPush} onChange={toggle("autoPush")}>
            {t("Upload shortly after each change")}
          </Checkbox>
        </>
      )}
    </div>
  );
}

function Setup({ status }: { status: Status }) {
  const panel = usePanel();
  const { t } = panel;
  const task = useTask();
  const typed = panel.persisted.signal<Remote | null>("sync", null);
  /** Unlike the other fields, the password is never persisted in the editor's storage. */
  const [password, setPassword] = useState("");
  const remote = typed.value ?? { backend: status.backend, url: status.url, user: status.user, branch: status.branch };
  const set = (changes: Partial<Remote>) => (typed.value = { ...remote, ...changes });
  const off = remote.backend === "off";

  async function apply() {
    const request = off ? { backend: remote.backend } : { ...remote, password };
    if (!off) {
      const plan = await panel.bridge.call("sync.set", request);
      const question = {
        title: t("Turn sync on?"),
        text: t("These memories will be uploaded to {url}:", { url: plan.url }),
        button: t("Turn on and sync"),
      };
      if (!(await confirm(panel, { ...question, details: <Upload plan={plan} /> }))) return;
    }
    await panel.write("sync.set", { ...request, apply: true }, "sync", "settings");
    typed.value = null;
    setPassword("");
    // If this sync fails, the status above shows the error.
    if (!off) await panel.write("sync", {}, "sync", "library").catch(() => null);
  }

  return (
    <Section
      title={t("Where to sync")}
      text={t("Use the same address on every device. Sync merges each memory separately.")}
    >
      <form
        class="form"
        onSubmit={(event) => {
          event.preventDefault();
          void task.run(apply);
        }}
      >
        <SelectField
          label={t("Sync through")}
          value={remote.backend}
          onChange={(backend) => set({ backend })}
          options={[
            ["off", t("Nothing (off)")],
            ["git", t("A Git repository")],
            ["webdav", t("A WebDAV folder")],
          ]}
        />
        {!off && (
          <>
            <TextField
              label={t("Address")}
              required
              placeholder={
                remote.backend === "git" ? "git@example.com:you/memories.git" : "https://example.com/dav/memark/"
              }
              value={remote.url}
              onChange={(url) => set({ url })}
            />
            <div class="fields">
              {remote.backend === "git" && (
                <TextField label={t("Branch")} value={remote.branch} onChange={(branch) => set({ branch })} />
              )}
              <TextField label={t("User name")} value={remote.user} onChange={(user) => set({ user })} />
              <TextField
                secret
                label={t("Password or token")}
                hint={status.passwordSet ? t("Leave this empty to keep the saved password.") : undefined}
                value={password}
                onChange={setPassword}
              />
            </div>
          </>
        )}
        <ErrorBanner error={task.error} />
        <div class="buttons">
          <Button kind="primary" type="submit" aria-busy={task.busy} disabled={!typed.value && !password}>
            {t("Apply")}
          </Button>
        </div>
      </form>
    </Section>
  );
}

function Upload({ plan }: { plan: Result<"sync.set"> }) {
  const { t } = usePanel();
  const scopes = [{ key: "", name: t("Global"), memories: plan.globalMemories }, ...plan.projects];
  return (
    <>
      <ul>
        {scopes.map(({ key, name, memories }) => (
          <li key={key}>
            <strong>{name}</strong> · {t("{count} memory|{count} memories", { count: memories })}
          </li>
        ))}
      </ul>
      {plan.unencrypted && (
        <Banner severity="warning">
          {t("This address is not encrypted. Others on the network can read your memories and your password.")}
        </Banner>
      )}
      <Excluded excluded={plan.leftBehind} />
    </>
  );
}

function Excluded({ excluded }: { excluded: Status["leftBehind"] }) {
  const panel = usePanel();
  const { t } = panel;
  const lines: [count: number, text: string, file?: { path: string; line?: number }][] = [
    ...excluded.localOnly.map(({ name }): [number, string] => [1, t("{name}, which is local only", { name })]),
    [
      excluded.secrets.length,
      t("{count} memory with a secret|{count} memories with secrets", { count: excluded.secrets.length }),
      excluded.secrets[0],
    ],
    [
      excluded.broken.length,
      t("{count} damaged memory|{count} damaged memories", { count: excluded.broken.length }),
      excluded.broken[0],
    ],
    [
      excluded.legacyBlocks,
      t("{count} block without an anchor|{count} blocks without anchors", { count: excluded.legacyBlocks }),
      { path: excluded.legacyFiles[0] ?? "" },
    ],
    [
      excluded.fileProposals,
      t("{count} proposed file rewrite|{count} proposed file rewrites", { count: excluded.fileProposals }),
    ],
  ];
  const shown = lines.filter(([count]) => count > 0);
  if (!shown.length) return null;
  return (
    <Banner>
      {t("The following stay on this machine:")}
      <ul>
        {shown.map(([, text, file]) => (
          <li key={text}>
            {text}{" "}
            {file && (
              <Button kind="link" onClick={() => openInFile(panel, file)}>
                {t("Open in file")}
              </Button>
            )}
          </li>
        ))}
      </ul>
    </Banner>
  );
}
