import type { Result } from "../../src/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { defaultNames } from "../navigation/sessions.ts";
import { Checkbox, SelectField } from "../ui/fields.tsx";
import { Section } from "./Page.tsx";

type Config = Result<"config.get">;

/** The settings that are one choice each. */
export function Behaviour({ config: { values, settings } }: { config: Config }) {
  const panel = usePanel();
  const { t } = panel;
  const set = (key: keyof Config["values"]) => (value: unknown) =>
    panel.attempt(() => panel.write("config.set", { key, value }, "settings"));
  const lock = settings.find((each) => each.key === "language" && each.locked)?.variable;
  const defaults = Object.entries(defaultNames(t)).filter(
    ([mode]) => mode !== "custom" || mode === values.sessionDefault,
  );

  return (
    <Section title={t("General")}>
      <div class="fields">
        <SelectField
          label={t("Language")}
          hint={lock ? t("Set by the variable {name}.", { name: lock }) : undefined}
          disabled={Boolean(lock)}
          value={values.language}
          onChange={set("language")}
          options={[
            ["auto", t("Same as the editor")],
            ["en", "English"],
            ["zh", "简体中文"],
          ]}
        />
        <SelectField
          label={t("New sessions")}
          value={values.sessionDefault}
          onChange={set("sessionDefault")}
          options={defaults}
        />
      </div>
      <Checkbox checked={values.anchorOnSave} onChange={set("anchorOnSave")}>
        {t("Give new text an anchor when a library file is saved")}
      </Checkbox>
    </Section>
  );
}
