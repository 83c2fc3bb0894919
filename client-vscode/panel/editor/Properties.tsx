/** A memory's place, strength and flags, and where it came from. */

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import type { Detail } from "../core/shapes.ts";
import { strengthMeanings, strengthNames, strengthReason } from "../memories/strength.ts";
import { Checkbox, SelectField } from "../ui/fields.tsx";
import { allTags } from "../ui/TagsField.tsx";
import type { Fields } from "./draft.ts";

interface Props {
  fields: Fields;
  set: (changes: Partial<Fields>) => void;
  /** A merged memory takes its strength and flags from the originals. */
  merging: boolean;
}

export function Properties({ fields, set, merging }: Props) {
  const { t, overview } = usePanel();
  const folders = overview?.folders.map(({ id, name }) => [id, name] as const) ?? [];
  const projects =
    overview?.projects.filter((each) => !each.linkedTo).map(({ key, name }) => [key, name] as const) ?? [];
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
          value={fields.project}
          options={[["", t("Global")], ...projects]}
          onChange={(project) => set({ project })}
        />
        {!merging && <StrengthField fields={fields} set={set} />}
      </div>
      {!merging && (
        <div class="flags">
          <Checkbox checked={fields.pinned} onChange={(pinned) => set({ pinned })}>
            {t("Pinned")}
          </Checkbox>
          <Checkbox checked={fields.enabled} onChange={(enabled) => set({ enabled })}>
            {t("Enabled")}
          </Checkbox>
        </div>
      )}
    </>
  );
}

function StrengthField({ fields: { title, body, tags, strength }, set }: Omit<Props, "merging">) {
  const { t } = usePanel();
  const names = strengthNames(t);
  const inferred = useQuery("strength.infer", { title, body, tags: allTags(tags) }, []).data;
  const inForce = strength === "auto" ? inferred?.strength : strength;
  const why = strength === "auto" && inferred?.reason ? ` (${strengthReason(inferred.reason, t)})` : "";
  return (
    <SelectField
      label={t("Strength")}
      hint={inForce && strengthMeanings(t)[inForce] + why}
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
  const { t, words, sessions } = usePanel();
  const session = sessions?.sessions.find((each) => each.id === memory.session)?.title;
  const facts = [
    memory.source === "auto" &&
      (session ? t("Written by an agent in “{session}”", { session }) : t("Written by an agent")),
    memory.source === "import" && (memory.origin ? t("Imported from {path}", { path: memory.origin }) : t("Imported")),
    t("Created {time}", { time: words.moment(memory.created) }),
    memory.updated !== memory.created && t("Updated {time}", { time: words.moment(memory.updated) }),
  ];
  return <p class="hint">{facts.filter(Boolean).join(" · ")}</p>;
}
