/** The page that charts what the budget is spent on and what fires, and archives unused memories. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { archive } from "../memories/actions.ts";
import { Page, Section } from "../pages/Page.tsx";
import { Badge, Button } from "../ui/controls.tsx";
import { Checkbox, Select } from "../ui/fields.tsx";
import { Meter } from "../ui/Meter.tsx";
import { eventColour, eventName, MemoryLink } from "./parts.tsx";

type Usage = Result<"usage">;

export function HealthPage() {
  const { t, translator } = usePanel();
  const [days, setDays] = useState("30");
  const { data, error } = useQuery("usage", { days: Number(days) }, ["library", "sessions"]);
  const periods = [
    ...[7, 30, 90].map((count) => [String(count), t("The last {count} day|The last {count} days", { count })] as const),
    ["0", t("All of the record")] as const,
  ];
  if (!data) return <Page error={error}>{null}</Page>;

  return (
    <Page error={error}>
      <Section
        title={t("What the budget is spent on")}
        text={
          data.since
            ? t("All sessions on this machine since {day}.", { day: translator.day(data.since) })
            : t("Nothing was sent in this period.")
        }
        actions={<Select aria-label={t("Period")} value={days} options={periods} onChange={setDays} />}
      >
        {data.since && <Spending usage={data} />}
      </Section>
      {data.costliest.length > 0 && (
        <Section title={t("The costliest memories")} text={t("Characters in all deliveries together.")}>
          <MemoryBars memories={data.costliest} amount="chars" />
        </Section>
      )}
      <Section
        title={t("What fires")}
        text={
          data.firing.length
            ? t("How often a trigger or a prompt brought a memory. Guards that stopped a call are red.")
            : t("No trigger or prompt brought a memory in this period.")
        }
      >
        <MemoryBars memories={data.firing} amount="fired" />
      </Section>
      <Unused usage={data} />
    </Page>
  );
}

function Spending({ usage: { chars, byDay, byEvent } }: { usage: Usage }) {
  const { t, translator } = usePanel();
  const busiest = Math.max(1, ...byDay.map((day) => day.chars));
  const dayName = (day = "") => translator.day(`${day}T00:00`);
  return (
    <>
      <p class="figure">
        <strong>{translator.number(chars)}</strong>
        {t("characters sent")}
      </p>
      {byDay.length > 1 && (
        <div>
          <div class="columns" role="img" aria-label={t("Characters by day")}>
            {byDay.map(({ day, chars }) => (
              <span
                key={day}
                title={`${dayName(day)}: ${translator.number(chars)}`}
                style={{ height: `${(chars / busiest) * 100}%` }}
              />
            ))}
          </div>
          <p class="hint axis">
            <span>{dayName(byDay[0]?.day)}</span>
            <span>{t("Up to {count} a day", { count: busiest })}</span>
            <span>{dayName(byDay.at(-1)?.day)}</span>
          </p>
        </div>
      )}
      <ul class="bars">
        {byEvent.map((spent) => (
          <li key={spent.event} style={eventColour(spent.event)}>
            <span class="label">{`${eventName(t, spent.event)} × ${translator.number(spent.count)}`}</span>
            <Meter share={spent.chars / (byEvent[0]?.chars ?? 1)} />
            <span class="amount">{translator.number(spent.chars)}</span>
          </li>
        ))}
      </ul>
    </>
  );
}

function MemoryBars({ memories, amount }: { memories: Usage["firing"]; amount: "chars" | "fired" }) {
  const { translator } = usePanel();
  const largest = memories[0]?.[amount] ?? 1;
  return (
    <ul class="bars">
      {memories.map((memory) => (
        <li key={memory.id} style={amount === "fired" ? eventColour(memory.stopped ? "deny" : "tool") : undefined}>
          <MemoryLink id={memory.id} title={memory.title} />
          <Meter share={memory[amount] / largest} />
          <span class="amount">{translator.number(memory[amount])}</span>
        </li>
      ))}
    </ul>
  );
}

function Unused({ usage: { unused, unusedCount } }: { usage: Usage }) {
  const panel = usePanel();
  const { t, translator } = panel;
  const [checked, setChecked] = useState<string[]>([]);
  const selected = unused.filter(({ id }) => checked.includes(id)).map(({ id }) => id);
  // A guard that never had to stop a call is doing its job, so it is archived only when picked singly.
  const selectable = unused.filter(({ team, guarded }) => !team && !guarded).map(({ id }) => id);
  if (!unusedCount) return <Section title={t("Unused")} text={t("Every memory was used in this period.")} />;

  return (
    <Section
      title={t("Unused")}
      text={t(
        "{count} memory was not sent, read or enforced in this period.|{count} memories were not sent, read or enforced in this period.",
        { count: unusedCount },
      )}
      actions={
        <Button icon="archive" disabled={!selected.length} onClick={() => archive(panel, selected)}>
          {t("Move to the archive")}
        </Button>
      }
    >
      <Checkbox
        checked={selectable.length > 0 && selectable.every((id) => checked.includes(id))}
        onChange={(all) => setChecked(all ? selectable : [])}
      >
        {t("Select all but guards")}
      </Checkbox>
      <ul class="entries unused">
        {unused.map(({ id, title, team, guarded, triggered, created, lastUsed }) => (
          <li key={id}>
            <Checkbox
              checked={checked.includes(id)}
              disabled={team}
              onChange={(on) => setChecked(on ? [...checked, id] : checked.filter((other) => other !== id))}
            >
              <bdi>{title}</bdi>
            </Checkbox>
            {team && <Badge>{t("Team")}</Badge>}
            {triggered && <Badge>{guarded ? t("Guard") : t("Did not fire")}</Badge>}
            <span class="hint">
              {lastUsed
                ? t("Last used: {time}", { time: translator.ago(lastUsed) })
                : t("No use recorded. Added: {time}", { time: translator.ago(created) })}
            </span>
          </li>
        ))}
      </ul>
      {unusedCount > unused.length && (
        <p class="hint">{t("The oldest {count} are shown.", { count: unused.length })}</p>
      )}
    </Section>
  );
}
