/** Tries a tool call or a prompt, and shows what the model would get and why. */

import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { useDebounced, useQuery } from "../core/query.ts";
import { Badge, Banner, Button, type Tone } from "../ui/controls.tsx";
import { Segments, TextField } from "../ui/fields.tsx";
import { ErrorBanner, Section } from "./Page.tsx";

type Kind = "path" | "command" | "error" | "prompt";
type Verdict = Result<"inject">["explanation"][number];

export function Preview() {
  const { t } = usePanel();
  const [kind, setKind] = useState<Kind>("path");
  const [text, setText] = useState("");
  const request = useDebounced(text.trim() ? { [kind]: text.trim(), explain: true } : null);
  const { data, error } = useQuery("inject", request, ["library", "settings"]);
  const fields: Record<Kind, [label: string, example: string]> = {
    path: [t("The agent changes this file"), "src/generated/api.ts"],
    command: [t("The agent runs this command"), "cd web && npm install"],
    error: [t("A command fails with this output"), "listen EADDRINUSE :::3000"],
    prompt: [t("You send this prompt"), ""],
  };
  return (
    <Section title={t("Preview")} text={t("See what a new session would get at one step, and why. Nothing is run.")}>
      <Segments
        label={t("What to try")}
        value={kind}
        onChange={setKind}
        options={[
          ["path", t("File")],
          ["command", t("Command")],
          ["error", t("Error")],
          ["prompt", t("Prompt")],
        ]}
      />
      <TextField label={fields[kind][0]} placeholder={fields[kind][1]} value={text} onChange={setText} />
      <ErrorBanner error={error} />
      {data && (
        <div class="preview" aria-live="polite">
          {data.guard === "deny" && <Banner severity="error">{t("A guard would refuse this call.")}</Banner>}
          {data.guard === "ask" && <Banner severity="warning">{t("A guard would ask you about this call.")}</Banner>}
          <ul>
            {data.explanation.map((verdict) => (
              <VerdictRow key={verdict.id} verdict={verdict} />
            ))}
          </ul>
          {data.text ? <pre>{data.text}</pre> : <p class="hint">{t("Nothing is sent")}</p>}
        </div>
      )}
    </Section>
  );
}

function VerdictRow({ verdict: { id, title, outcome, reason } }: { verdict: Verdict }) {
  const panel = usePanel();
  const { t } = panel;
  const outcomes: Record<Verdict["outcome"], [Tone, string]> = {
    comes: ["good", t("Is sent")],
    denies: ["error", t("Refuses the call")],
    asks: ["warning", t("Asks you first")],
    withheld: ["warning", t("Is not sent")],
    "no-match": ["plain", t("Does not match")],
  };
  return (
    <li>
      <Badge tone={outcomes[outcome][0]}>{outcomes[outcome][1]}</Badge>
      {id === "built-in" ? (
        title
      ) : (
        <Button kind="link" onClick={() => panel.go({ view: "these", title, ids: [id] })}>
          {title}
        </Button>
      )}
      <span class="hint">{reason}</span>
    </li>
  );
}
