/** The library's settings, its backups, and what has gone wrong lately. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button, Icon } from "../ui/controls.tsx";
import { Backups } from "./Backups.tsx";
import { Behaviour } from "./Behaviour.tsx";
import { Location } from "./Location.tsx";
import { Meaning } from "./Meaning.tsx";
import { Page, Section } from "./Page.tsx";
import { Synonyms } from "./Synonyms.tsx";

const ERRORS_SHOWN = 6;

export function SettingsPage() {
  const { data, refusal } = useQuery("config.get", {}, ["settings"]);
  return (
    <Page refusal={refusal}>
      <RecentErrors />
      {data && <Behaviour config={data} />}
      {data && <Synonyms groups={data.values.synonyms} />}
      <Meaning />
      <Location />
      <Backups />
    </Page>
  );
}

function RecentErrors() {
  const panel = usePanel();
  const { t, words } = panel;
  const errors = useQuery("errors.list", { limit: ERRORS_SHOWN }, ["errors"]).data;
  if (!errors?.items.length) return null;
  const actions = (
    <>
      <Button onClick={() => panel.attempt(() => panel.host.use("openFile", { path: errors.path }))}>
        {t("Open the log")}
      </Button>
      <Button onClick={() => panel.attempt(() => panel.write("errors.clear", {}, "errors"))}>{t("Clear")}</Button>
    </>
  );
  return (
    <Section title={t("Recent errors")} text={t("What failed or was repaired in the background.")} actions={actions}>
      <ul class="entries" tabIndex={0}>
        {errors.items.map(({ at, level, message }, index) => (
          <li key={index}>
            <Icon name={level === "error" ? "error" : "info"} />
            <span class="grow">{message}</span>
            <time class="hint" dateTime={at}>
              {words.ago(at)}
            </time>
          </li>
        ))}
      </ul>
    </Section>
  );
}
