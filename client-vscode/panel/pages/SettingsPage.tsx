/** The page with the library's settings, backups and recent errors. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Button, Icon } from "../ui/controls.tsx";
import { Backups } from "./Backups.tsx";
import { GeneralSettings } from "./GeneralSettings.tsx";
import { Location } from "./Location.tsx";
import { Page, Section } from "./Page.tsx";
import { SemanticSearch } from "./SemanticSearch.tsx";
import { Synonyms } from "./Synonyms.tsx";

const ERRORS_SHOWN = 6;

export function SettingsPage() {
  const { data, error } = useQuery("config.get", {}, ["settings"]);
  return (
    <Page error={error}>
      <RecentErrors />
      {data && <GeneralSettings config={data} />}
      {data && <Synonyms groups={data.values.synonyms} />}
      <SemanticSearch />
      <Location />
      <Backups />
    </Page>
  );
}

function RecentErrors() {
  const panel = usePanel();
  const { t, translator } = panel;
  const errors = useQuery("errors.list", { limit: ERRORS_SHOWN }, ["errors"]).data;
  if (!errors?.items.length) return null;
  const actions = (
    <>
      <Button onClick={() => panel.attempt(() => panel.bridge.request("openFile", { path: errors.path }))}>
        {t("Open the log")}
      </Button>
      <Button onClick={() => panel.attempt(() => panel.write("errors.clear", {}, "errors"))}>{t("Clear")}</Button>
    </>
  );
  return (
    <Section
      title={t("Recent errors")}
      text={t("These failures and automatic repairs happened in the background.")}
      actions={actions}
    >
      <ul class="entries" tabIndex={0}>
        {errors.items.map(({ at, level, message }, index) => (
          <li key={index}>
            <Icon name={level === "error" ? "error" : "info"} />
            <span class="grow">{message}</span>
            <time class="hint" dateTime={at}>
              {translator.ago(at)}
            </time>
          </li>
        ))}
      </ul>
    </Section>
  );
}
