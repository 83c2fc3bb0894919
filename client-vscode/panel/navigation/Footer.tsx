/** The foot of the navigation, with links to the other pages and the status of the library. */

import { useEffect, useState } from "preact/hooks";

import { lastSent } from "../../shared/descriptions.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button, Icon } from "../ui/controls.tsx";
import { Meter } from "../ui/Meter.tsx";
import { Row } from "./Row.tsx";
import { isPaused, pauseEntries } from "./sessions.ts";
import { Topics } from "./Topics.tsx";

/** These queries read the whole library, so they wait until the first cards are on screen. */
const DELAY_MS = 800;

export function Footer() {
  const panel = usePanel();
  const { t, overview, session, sessions } = panel;
  const [started, setStarted] = useState(false);
  useEffect(() => void setTimeout(() => setStarted(true), DELAY_MS), []);
  const request = started ? {} : null;
  const capacity = useQuery("capacity", request, ["library", "settings"]).data;
  const sync = useQuery("sync.status", request, ["sync", "settings"]).data;
  const errors = useQuery("errors.list", request && { limit: 1 }, ["errors"]).data;
  // The agent that is closest to its limit decides how full the meter is.
  const figures = capacity?.hosts.length ? capacity.hosts : capacity ? [capacity] : [];
  const usage = Math.max(0, ...figures.map((agent) => agent.usage));
  const last = session?.last;

  return (
    <div class="navigation-footer">
      {isPaused(panel) && (
        <Banner
          severity="warning"
          actions={
            <Button kind="link" onClick={(event) => panel.overlays.openMenu(event, t("Resume"), pauseEntries(panel))}>
              {t("Resume")}
            </Button>
          }
        >
          {sessions?.paused ? t("Memory paused for all sessions") : t("Memory paused for this session")}
        </Banner>
      )}
      <ul class="rows">
        <Row place={{ view: "capacity" }} icon="dashboard">
          {capacity && <Meter share={usage} over={figures.some((agent) => agent.limit)} />}
          {capacity && <span class="count">{usage >= 10 ? "999%+" : panel.translator.percent(usage)}</span>}
        </Row>
        <Row place={{ view: "health" }} icon="pulse" />
        <Row place={{ view: "timeline" }} icon="history" />
        <Row place={{ view: "agents" }} icon="plug" />
        <Row place={{ view: "sync" }} icon="cloud">
          {sync?.status === "error" && <WarningIcon label={t("The last sync failed")} />}
          {sync?.status === "syncing" && <Icon name="sync" spin />}
          {sync?.status === "ok" && sync.lastSyncAt && (
            <span class="count">{panel.translator.ago(sync.lastSyncAt)}</span>
          )}
        </Row>
        <Row place={{ view: "settings" }} icon="settings-gear">
          {errors?.items[0]?.level === "error" && <WarningIcon label={t("Recent errors")} />}
        </Row>
      </ul>
      {started && overview && <Topics live={overview.counts.live} />}
      {last && (
        <p class="hint" title={`${session.title} · ${panel.translator.dateTime(last.at)}`}>
          {lastSent(panel.translator, last)}
        </p>
      )}
      {overview && (
        <p class="hint label path" title={overview.path}>
          <bdi>{overview.path}</bdi>
        </p>
      )}
    </div>
  );
}

function WarningIcon({ label }: { label: string }) {
  return (
    <span class="warning-icon" role="img" aria-label={label}>
      <Icon name="warning" />
    </span>
  );
}
