/** A memory's triggers and guard: the editor's fields for them, and the list that a reviewer sees. */

import { useState } from "preact/hooks";

import type { Translate } from "../../shared/translator.ts";
import { usePanel } from "../core/panel.ts";
import type { Detail } from "../core/types.ts";
import { Field, SelectField } from "../ui/fields.tsx";
import { type Fields, patternsOf } from "./draft.ts";

const KINDS = ["paths", "commands", "errors"] as const;
const EXAMPLES = { paths: "**/generated/**", commands: "git push --force", errors: "EADDRINUSE" };

function kindNames(t: Translate) {
  return { paths: t("Paths"), commands: t("Commands"), errors: t("Errors") };
}

export function guardMeanings(t: Translate) {
  return {
    ask: t("Matching commands and file changes need your approval."),
    deny: t("Matching commands and file changes are refused."),
  };
}

/** One line for each kind of trigger that a memory has. */
export function triggerLines(when: Detail["when"], t: Translate): string[] {
  return KINDS.filter((kind) => when[kind].length > 0).map((kind) => `${kindNames(t)[kind]}: ${when[kind].join(", ")}`);
}

export function TriggerFields({ fields, set }: { fields: Fields; set: (changes: Partial<Fields>) => void }) {
  const { t } = usePanel();
  const count = KINDS.flatMap((kind) => patternsOf(fields[kind])).length;
  const [open, setOpen] = useState(count > 0 || fields.guard !== "none");
  const hints = {
    paths: t("As in .gitignore, from the root of the project."),
    commands: t("A program and some of its arguments."),
    errors: t("Part of the output, with * for a gap."),
  };
  return (
    <details class="triggers" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{count ? `${t("Triggers")} (${count})` : t("Triggers")}</summary>
      <p class="hint">{t("An agent gets this memory when it meets one of these. Write one pattern on each line.")}</p>
      <div class="fields">
        {KINDS.map((kind) => (
          <Field key={kind} label={kindNames(t)[kind]} hint={hints[kind]}>
            {(attributes) => (
              <textarea
                {...attributes}
                rows={Math.min(8, fields[kind].split("\n").length + 1)}
                spellcheck={false}
                placeholder={EXAMPLES[kind]}
                value={fields[kind]}
                onInput={(event) => set({ [kind]: event.currentTarget.value })}
              />
            )}
          </Field>
        ))}
      </div>
      <SelectField
        label={t("Guard")}
        hint={fields.guard === "none" ? undefined : guardMeanings(t)[fields.guard]}
        value={fields.guard}
        onChange={(guard) => set({ guard })}
        options={[
          ["none", t("No guard")],
          ["ask", t("Ask me first")],
          ["deny", t("Deny")],
        ]}
      />
    </details>
  );
}

export function TriggerList({ memory: { when, guard } }: { memory: Pick<Detail, "when" | "guard"> }) {
  const { t } = usePanel();
  const kinds = KINDS.filter((kind) => when[kind].length > 0);
  if (!kinds.length && !guard) return null;
  return (
    <dl class="trigger-list">
      {kinds.map((kind) => (
        <div key={kind}>
          <dt>{kindNames(t)[kind]}</dt>
          <dd>
            {when[kind].map((pattern, index) => (
              <code key={index}>{pattern}</code>
            ))}
          </dd>
        </div>
      ))}
      {guard && (
        <div>
          <dt>{t("Guard")}</dt>
          <dd>{guardMeanings(t)[guard]}</dd>
        </div>
      )}
    </dl>
  );
}
