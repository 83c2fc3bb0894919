/** The editor's fields for a memory's folder, scope, strength, expiry and flags, and the line about its origin. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import type { Detail } from "../core/types.ts";
import { strengthMeanings, strengthNames, strengthReason } from "../memories/strength.ts";
import { Checkbox, SelectField, TextField } from "../ui/fields.tsx";
import { allTags } from "../ui/TagsField.tsx";
import type { Fields } from "./draft.ts";

const NO_SCOPE = "?";

interface Props {
  fields: Fields;
  set: (changes: Partial<Fields>) => void;
  /** A merged memory takes its strength, its expiry and its pin from the originals. */
  merging: boolean;
}

export function Properties({ fields, set, merging }: Props) {
  const { t, overview } = usePanel();
  const folders = overview?.folders.map(({ id, name }) => [id, name] as const) ?? [];
  const projects =
    overview?.projects.filter((project) => !project.linkedTo).map(({ key, name }) => [key, name] as const) ?? [];
  return (
    <>
      <div class="fields">
        <SelectField
          label={t("Folder")}
          value={fields.folder}
          options={[["", t("Unfiled")], ...folders]}
          onChange={(folder) => set({ folder })}
        />
        <SelectField
          label={t("Scope")}
          value={fields.project ?? NO_SCOPE}
          options={[
            ...(fields.project === null ? [[NO_SCOPE, t("Choose a scope")] as const] : []),
            ["", t("Global")],
            ...projects,
          ]}
          onChange={(project) => set({ project })}
        />
        {!merging && <StrengthField fields={fields} set={set} />}
        {!merging && (
          <TextField
            label={t("Expires")}
            placeholder={t("Never")}
            hint={t("A date such as 2027-01-31, or a span such as 30d")}
            value={fields.expires}
            onChange={(expires) => set({ expires })}
          />
        )}
      </div>
      <div class="flags">
        {!merging && (
          <Checkbox checked={fields.pinned} onChange={(pinned) => set({ pinned })}>
            {t("Pinned")}
          </Checkbox>
        )}
        <Checkbox checked={fields.enabled} onChange={(enabled) => set({ enabled })}>
          {t("Enabled")}
        </Checkbox>
      </div>
    </>
  );
}

function StrengthField({ fields: { title, body, tags, strength }, set }: Omit<Props, "merging">) {
  const { t } = usePanel();
  const names = strengthNames(t);
  const inferred = useQuery("strength.infer", { title, body, tags: allTags(tags) }, []).data;
  const effective = strength === "auto" ? inferred?.strength : strength;
  const why = strength === "auto" && inferred?.reason ? ` (${strengthReason(inferred.reason, t)})` : "";
  return (
    <SelectField
      label={t("Strength")}
      hint={effective && strengthMeanings(t)[effective] + why}
      value={strength}
      onChange={(next) => set({ strength: next })}
      options={[
        ["auto", inferred ? t("Automatic: {strength}", { strength: names[inferred.strength] }) : t("Automatic")],
        ["rule", names.rule],
        ["preference", names.preference],
        ["fact", names.fact],
      ]}
    />
  );
}

export function Origin({ memory }: { memory: Detail }) {
  const { t, translator, sessions } = usePanel();
  const session = sessions?.sessions.find(({ id }) => id === memory.session)?.title;
  const { team } = memory;
  const facts = [
    team && t("A team memory: saving edits {path}, for you to commit", { path: memory.path }),
    team?.commit &&
      t("Last changed by {author} in {commit}", { author: team.author ?? "", commit: team.commit.slice(0, 10) }),
    memory.source === "auto" &&
      (session ? t("Written by an agent in “{session}”", { session }) : t("Written by an agent")),
    memory.proposedBy && t("Proposed through {host}", { host: memory.proposedBy }),
    memory.source === "import" && (memory.origin ? t("Imported from {path}", { path: memory.origin }) : t("Imported")),
    t("Created {time}", { time: translator.dateTime(memory.created) }),
    memory.updated !== memory.created && t("Updated {time}", { time: translator.dateTime(memory.updated) }),
    memory.expires && !memory.expired && t("Expires {time}", { time: translator.dateTime(memory.expires) }),
  ];
  return <p class="hint">{facts.filter(Boolean).join(" · ")}</p>;
}
