/** The page that shows how much of the budget each folder and memory uses, and that sets the limits. */

import { useState } from "preact/hooks";

import { limitName } from "../../shared/descriptions.ts";
import type { Result } from "../../shared/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import type { Place } from "../core/place.ts";
import { useQuery } from "../core/query.ts";
import { archive } from "../memories/actions.ts";
import { Banner, Button, IconButton } from "../ui/controls.tsx";
import { Field } from "../ui/fields.tsx";
import { Meter } from "../ui/Meter.tsx";
import { Page, ErrorBanner, Section, useTask } from "./Page.tsx";
import { Preview } from "./Preview.tsx";

type Capacity = Result<"capacity">;

const COLOURS = ["blue", "purple", "green", "yellow", "red"];
const colour = (index: number) => ({ "--colour": `var(--vscode-charts-${COLOURS[index] ?? "lines"})` });

export function CapacityPage() {
  const { data, error } = useQuery("capacity", {}, ["library", "settings"]);
  return (
    <Page error={error}>
      {data && (
        <>
          <Usage capacity={data} />
          <Limits capacity={data} />
          <Preview />
          {data.longest.length > 0 && <Longest capacity={data} />}
        </>
      )}
    </Page>
  );
}

function Usage({ capacity }: { capacity: Capacity }) {
  const panel = usePanel();
  const { t, translator, overview } = panel;
  const { chars, line: budget, folders, leftOut, rulesLeftOut } = capacity;
  const scale = Math.max(chars, capacity.maxChars);
  const largest = Math.max(...folders.map((folder) => folder.chars));
  const nameOf = ({ name, project }: Capacity["folders"][number]) =>
    [overview?.projects.find(({ key }) => key === project)?.name, name ?? t("Unfiled")].filter(Boolean).join(" / ");

  return (
    <Section
      title={t("What a session loads")}
      text={t("A session loads the enabled memories that are global or belong to this project.")}
    >
      <p class="figure">
        <strong>{translator.percent(capacity.usage)}</strong>
        {t("{chars} of {budget} characters, in {count} memory|{chars} of {budget} characters, in {count} memories", {
          chars,
          budget,
          count: capacity.total,
        })}
      </p>
      <div class="stack" aria-hidden="true">
        {folders.map((folder, index) => (
          <span
            key={index}
            title={nameOf(folder)}
            style={{ ...colour(index), width: `${(folder.chars / scale) * 100}%` }}
          />
        ))}
        <i class={budget / scale < 0.2 ? "early" : undefined} style={{ left: `${(budget / scale) * 100}%` }}>
          <span>{t("Budget")}</span>
        </i>
      </div>
      {capacity.hosts.map((figures) => (
        <HostFigures key={figures.host.id} figures={figures} />
      ))}
      {capacity.compressed && capacity.hosts.length === 0 && (
        <Banner severity="warning">
          {t(
            "{count} memory does not fit the budget, so the model gets at most its title. Archive or merge some memories, or raise the limits.|{count} memories do not fit the budget, so the model gets at most their titles. Archive or merge some memories, or raise the limits.",
            { count: leftOut },
          )}
        </Banner>
      )}
      {rulesLeftOut.length > 0 && (
        <Banner
          severity="error"
          actions={
            <Button
              kind="link"
              onClick={() =>
                panel.go({ view: "these", title: t("Rules over the budget"), ids: rulesLeftOut.map((rule) => rule.id) })
              }
            >
              {t("Show them")}
            </Button>
          }
        >
          {t("Some rules do not fit the budget.")}
        </Banner>
      )}
      <ul class="bars" aria-label={t("Characters by folder")}>
        {folders.map((folder, index) => (
          <li key={index} style={colour(index)}>
            <button type="button" class="label" onClick={() => panel.go(placeOf(folder.id, folder.project))}>
              {nameOf(folder)}
            </button>
            <Meter share={folder.chars / largest} />
            <span class="amount">{translator.number(folder.chars)}</span>
          </li>
        ))}
      </ul>
    </Section>
  );
}

/** What one agent gets, given its own cap and the files that it loads itself. */
function HostFigures({ figures }: { figures: Capacity["hosts"][number] }) {
  const { t } = usePanel();
  const { host, whole, total, limit, rulesLeftOut } = figures;
  if (!limit) return <p class="hint">{t("{name} gets every memory in full.", { name: host.name })}</p>;
  const sentences = [
    t(
      "{name} gets {whole} of {count} memory in full, because of {limit}.|{name} gets {whole} of {count} memories in full, because of {limit}.",
      { name: host.name, whole, count: total, limit: limitName(t, figures) },
    ),
    rulesLeftOut > 0 && t("{count} rule does not fit.|{count} rules do not fit.", { count: rulesLeftOut }),
    limit === "host"
      ? t("The limits below cannot raise that cap. Archive, merge or shorten some memories.")
      : t("Archive or merge some memories, or raise the limits."),
    limit === "budget" &&
      host.cap !== null &&
      t("A larger budget helps only up to {cap}.", { cap: limitName(t, { limit: "host", host }) }),
  ];
  return <Banner severity={rulesLeftOut > 0 ? "error" : "warning"}>{sentences.filter(Boolean).join(" ")}</Banner>;
}

function Longest({ capacity: { longest } }: { capacity: Capacity }) {
  const panel = usePanel();
  const { t, translator } = panel;
  return (
    <Section title={t("The longest memories")}>
      <ul class="bars longest">
        {longest.map(({ id, title, chars, folderId }) => (
          <li key={id}>
            <span class="label" title={title}>
              {title}
            </span>
            <Meter share={chars / (longest[0]?.chars ?? chars)} />
            <span class="amount">{translator.number(chars)}</span>
            <IconButton
              icon="target"
              label={t("Show in its folder")}
              onClick={() => panel.go(placeOf(folderId), [id])}
            />
            <IconButton icon="archive" label={t("Move to the archive")} onClick={() => archive(panel, [id])} />
          </li>
        ))}
      </ul>
    </Section>
  );
}

function Limits({ capacity }: { capacity: Capacity }) {
  const { t, translator } = usePanel();
  return (
    <Section
      title={t("Limits")}
      text={t(
        "The limits count characters, not tokens. Chinese text uses more tokens per character than English text.",
      )}
    >
      <Slider
        setting="maxChars"
        label={t("Hard limit")}
        value={capacity.maxChars}
        min={4000}
        max={50_000}
        step={1000}
        format={(value) => translator.number(value)}
      />
      <Slider
        setting="injectRatio"
        label={t("Budget, as a share of the limit")}
        value={capacity.injectRatio}
        min={0.1}
        max={1}
        step={0.05}
        format={(value) => translator.percent(value)}
      />
    </Section>
  );
}

interface SliderProps {
  setting: "maxChars" | "injectRatio";
  label: string;
  value: number;
  min: number;
  max: number;
  step: number;
  format: (value: number) => string;
}

function Slider({ setting: key, label, value, min, max, step, format }: SliderProps) {
  const panel = usePanel();
  const { t } = panel;
  const task = useTask();
  const setting = useQuery("config.get", { key }, ["settings"]).data?.settings.find((item) => item.key === key);
  const [moved, setMoved] = useState<{ from: number; to: number }>();
  const shown = moved?.from === value ? moved.to : value;
  const defaultValue = Number(setting?.default ?? value);
  const save = (next: number | null) => task.run(() => panel.write("config.set", { key, value: next }, "settings"));

  function reset() {
    setMoved(undefined);
    return save(null);
  }

  return (
    <div class="slider" role="group" aria-label={label}>
      <Field
        label={label}
        hint={
          setting?.locked ? t("Set by the environment variable {name}.", { name: setting.variable ?? "" }) : undefined
        }
      >
        {(attributes) => (
          <>
            <input
              {...attributes}
              type="range"
              min={Math.min(min, value)}
              max={Math.max(max, value)}
              step={step}
              value={shown}
              aria-valuetext={format(shown)}
              disabled={setting?.locked}
              onInput={(event) => setMoved({ from: value, to: event.currentTarget.valueAsNumber })}
            />
            <span class="amount">{format(shown)}</span>
            <Button kind="primary" disabled={shown === value} onClick={() => save(shown)}>
              {t("Apply")}
            </Button>
            <Button disabled={setting?.locked || (shown === defaultValue && value === defaultValue)} onClick={reset}>
              {t("Reset to {value}", { value: format(defaultValue) })}
            </Button>
          </>
        )}
      </Field>
      <ErrorBanner error={task.error} />
    </div>
  );
}

function placeOf(folder: string | null, project: string | null = null): Place {
  return folder ? { view: "folder", id: folder, project: project ?? undefined } : { view: "unfiled" };
}
