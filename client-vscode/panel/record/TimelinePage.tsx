/** The page that shows what a session was sent and why, and which of its calls were stopped. */

import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Page, Section } from "../pages/Page.tsx";
import { Badge, Button, Empty } from "../ui/controls.tsx";
import { Select } from "../ui/fields.tsx";
import { eventColour, eventName, type LoggedEvent, MemoryLink } from "./parts.tsx";

const FIRST_MEMORIES = 5;

export function TimelinePage() {
  const panel = usePanel();
  const { t, translator } = panel;
  const [chosen, setChosen] = useState<string>();
  const sessions = panel.sessions?.sessions ?? [];
  const session = sessions.find(({ id }) => id === chosen) ?? panel.session ?? sessions[0];
  const { data, error } = useQuery("sessions.log", session ? { session: session.id } : null, ["sessions", "library"]);
  const options = sessions.map(
    ({ id, title, hostName, active }) =>
      [id, [title, hostName, translator.ago(active)].filter(Boolean).join(" · ")] as const,
  );

  return (
    <Page error={error}>
      {session && (
        <Section
          title={t("What the agent was sent")}
          text={t("Each delivery and each stopped call, the latest first.")}
          actions={<Select aria-label={t("Session")} value={session.id} options={options} onChange={setChosen} />}
        >
          <ul class="timeline" aria-label={t("Timeline")}>
            {data?.events.map((event, index) => <Event key={`${data.session} ${index}`} event={event} />).reverse()}
          </ul>
          {data?.events.length === 0 && <p>{t("Nothing has been sent to this session.")}</p>}
        </Section>
      )}
      {panel.sessions && !session && (
        <Empty icon="history" title={t("No sessions yet")} text={t("What an agent is sent appears here.")} />
      )}
    </Page>
  );
}

function Event({ event }: { event: LoggedEvent }) {
  const { t, translator } = usePanel();
  const [isExpanded, setExpanded] = useState(false);
  const shown = isExpanded ? event.memories : event.memories.slice(0, FIRST_MEMORIES);
  const hidden = event.memories.length - shown.length;
  return (
    <li style={eventColour(event.event)}>
      <div class="timeline-head">
        <h3>{eventName(t, event.event)}</h3>
        <span class="hint grow">{translator.dateTime(event.time)}</span>
        <span class="hint">{t("{count} character|{count} characters", { count: event.chars })}</span>
      </div>
      <ul class="memory-lines">
        {shown.map(({ id, title, reason, extent, chars }) => (
          <li key={id}>
            {title === null || id === "built-in" ? (
              <span class="label">{title ?? t("No longer in the library")}</span>
            ) : (
              <MemoryLink id={id} title={title} />
            )}
            {chars > 0 && extent !== "whole" && <Badge>{extent === "title" ? t("Title only") : t("Shortened")}</Badge>}
            <span class="hint">{reason}</span>
          </li>
        ))}
      </ul>
      {hidden > 0 && (
        <Button kind="link" onClick={() => setExpanded(true)}>
          {t("Show {count} more", { count: hidden })}
        </Button>
      )}
    </li>
  );
}
