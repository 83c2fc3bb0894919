/** The code that a memory cites: the editor's field for it, and links to the code. */

import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import type { Detail } from "../core/types.ts";
import { Button } from "../ui/controls.tsx";
import { Field } from "../ui/fields.tsx";
import { type Fields, patternsOf, referencesOf } from "./draft.ts";

interface Props {
  fields: Fields;
  set: (changes: Partial<Fields>) => void;
  memory: Detail | undefined;
}

export function CitationFields({ fields, set, memory }: Props) {
  const { t } = usePanel();
  const count = patternsOf(fields.cites).length;
  const [open, setOpen] = useState(count > 0);
  return (
    <details class="triggers" open={open} onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{count ? `${t("Cited code")} (${count})` : t("Cited code")}</summary>
      <Field
        label={t("Files and symbols")}
        hint={t("The memory is flagged when this code changes. Write one path or path#symbol on each line.")}
      >
        {(attributes) => (
          <textarea
            {...attributes}
            rows={Math.min(8, fields.cites.split("\n").length + 1)}
            spellcheck={false}
            placeholder="src/cart.py#total"
            value={fields.cites}
            onInput={(event) => set({ cites: event.currentTarget.value })}
          />
        )}
      </Field>
      {memory && <CitationLinks memory={memory} />}
    </details>
  );
}

export function CitationLinks({ memory }: { memory: Detail }) {
  const { t } = usePanel();
  const references = referencesOf(memory);
  const { data, current } = useQuery("citations", references.length ? { id: memory.id } : null);
  if (!references.length) return null;
  return (
    <dl class="trigger-list">
      <div>
        <dt>{t("Cites")}</dt>
        <dd>
          {references.map((reference) => {
            const place = current ? data?.items.find((item) => item.reference === reference) : undefined;
            return place?.path ? (
              <FileLink key={reference} path={place.path} line={place.line} label={reference} />
            ) : (
              <code key={reference}>{reference}</code>
            );
          })}
        </dd>
      </div>
    </dl>
  );
}

export function FileLink({ path, line, label }: { path: string; line: number; label: string }) {
  const panel = usePanel();
  return (
    <Button kind="link" onClick={() => panel.attempt(() => panel.bridge.request("openFile", { path, line }))}>
      {label}
    </Button>
  );
}
