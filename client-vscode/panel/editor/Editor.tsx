/** The dialog for adding, editing and merging memories. */

import type { Signal } from "@preact/signals";
import { useId, useLayoutEffect, useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useLatest, useQuery } from "../core/query.ts";
import { Findings } from "../memories/Findings.tsx";
import { openInFile } from "../memories/menus.tsx";
import { Banner, Button } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { Segments, TextField } from "../ui/fields.tsx";
import { Markdown } from "../ui/Markdown.tsx";
import { confirm } from "../ui/prompts.tsx";
import { TagsField } from "../ui/TagsField.tsx";
import { CitationFields } from "./Citations.tsx";
import { type Draft, draftOf, type Fields, isChanged, mergeDraftOf, openDraft, rebase, save } from "./draft.ts";
import { ChangedElsewhere, MemoryMissing, MergeWarnings, NoAnchor } from "./notices.tsx";
import { Origin, Properties } from "./Properties.tsx";
import { TriggerFields } from "./Triggers.tsx";

export function Editor() {
  const open = openDraft(usePanel());
  const draft = open.value;
  return draft && <EditorDialog open={open} draft={draft} />;
}

function EditorDialog({ open, draft }: { open: Signal<Draft | null>; draft: Draft }) {
  const panel = usePanel();
  const { t } = panel;
  const { target, fields } = draft;
  const shown = useQuery("show", target.kind === "edit" ? { id: target.id } : null);
  const memory = shown.current && !shown.error ? shown.data : undefined;
  const merged = useLatest(
    target.kind === "merge" ? target.ids.join() : "",
    target.kind === "merge" ? () => mergeDraftOf(panel, target.ids) : null,
    ["library"],
  );
  /** The draft that the editor would start with now. */
  const latest = memory ? draftOf(memory) : merged.current && !merged.error ? merged.data : undefined;
  const [saving, setSaving] = useState(false);
  const outdated = latest && JSON.stringify(latest.target) !== JSON.stringify(target) && !saving;
  const set = (changes: Partial<Fields>) => {
    if (open.value) open.value = { ...open.value, fields: { ...open.value.fields, ...changes } };
  };

  useLayoutEffect(() => {
    if (!outdated || !open.value) return;
    const rebased = rebase(open.value, latest);
    open.value = isChanged(rebased) ? rebased : latest;
  }, [JSON.stringify(latest), outdated]);

  async function submit() {
    setSaving(true);
    await save(panel, draft).finally(() => setSaving(false));
    open.value = null;
  }

  async function cancel() {
    const question = {
      title: t("Discard your changes?"),
      text: t("What you typed has not been saved."),
      button: t("Discard"),
      irreversible: true,
    };
    if (!isChanged(draft) || (await confirm(panel, question))) open.value = null;
  }

  const title =
    target.kind === "merge"
      ? t("Merge {count} memory|Merge {count} memories", { count: target.ids.length })
      : target.kind === "new"
        ? t("New memory")
        : t("Edit memory");
  return (
    <Dialog
      wide
      title={title}
      submit={target.kind === "merge" ? t("Merge") : t("Save")}
      canSubmit={fields.title.trim() !== "" && fields.project !== null}
      onSubmit={submit}
      onCancel={cancel}
      footer={
        memory && (
          <Button
            kind="quiet"
            icon="go-to-file"
            title={`${memory.path}:${memory.line}`}
            onClick={() => {
              if (!isChanged(draft)) open.value = null;
              return openInFile(panel, memory);
            }}
          >
            {t("Open in file")}
          </Button>
        )
      }
    >
      {outdated && isChanged(draft) && (
        <ChangedElsewhere draft={draft} latest={latest} onChoose={(next) => (open.value = next)} />
      )}
      {shown.error && shown.error.code !== "no-server" && (
        <MemoryMissing error={shown.error} onKeep={() => (open.value = { ...draft, target: { kind: "new" } })} />
      )}
      {target.kind === "merge" && <MergeWarnings ids={target.ids} fields={fields} />}
      {memory && !memory.anchored && (
        <NoAnchor memory={memory} onAnchored={() => isChanged(draft) || (open.value = null)} />
      )}
      {memory?.shelf === "trash" && (
        <Banner severity="warning">{t("This memory is in the trash. Saving does not restore it.")}</Banner>
      )}
      {memory?.shelf === "archive" && (
        <Banner severity="warning">{t("This memory is in the archive. Saving does not restore it.")}</Banner>
      )}
      {memory && <Findings id={memory.id} />}
      <TextField
        label={t("Title")}
        placeholder={t("A one-line summary")}
        value={fields.title}
        readOnly={saving}
        onChange={(title) => set({ title })}
        autofocus
      />
      <Body readOnly={saving} text={fields.body} onChange={(body) => set({ body })} />
      <TagsField value={fields.tags} onChange={(tags) => set({ tags })} />
      <Properties fields={fields} set={set} merging={target.kind === "merge"} />
      {target.kind !== "merge" && <TriggerFields fields={fields} set={set} />}
      {target.kind !== "merge" && <CitationFields fields={fields} set={set} memory={memory} />}
      {memory && <Origin memory={memory} />}
    </Dialog>
  );
}

function Body({ text, readOnly, onChange }: { text: string; readOnly: boolean; onChange: (text: string) => void }) {
  const { t } = usePanel();
  const id = useId();
  const [mode, setMode] = useState<"write" | "preview">("write");
  return (
    <div class="field body-field">
      <div class="field-row">
        <label for={id}>{t("Text")}</label>
        <span class="hint grow">{t("{count} character|{count} characters", { count: Array.from(text).length })}</span>
        <Segments
          label={t("Markdown")}
          value={mode}
          onChange={setMode}
          options={[
            ["write", t("Write")],
            ["preview", t("Preview")],
          ]}
        />
      </div>
      {/* Hiding the text area, rather than removing it, keeps its caret and undo history. */}
      <textarea
        id={id}
        readOnly={readOnly}
        hidden={mode === "preview"}
        dir="auto"
        placeholder={t("Details and reasons, in Markdown")}
        value={text}
        onInput={(event) => onChange(event.currentTarget.value)}
      />
      {mode === "preview" && (
        <div class="body-preview" role="document" aria-label={t("Preview")} tabIndex={0}>
          <Markdown text={text} />
        </div>
      )}
    </div>
  );
}
