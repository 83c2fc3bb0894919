import type { Result } from "../../shared/generated/operations.ts";
import { usePanel } from "../core/panel.ts";
import { defaultNames } from "../navigation/sessions.ts";
import { Checkbox, SelectField } from "../ui/fields.tsx";
import { Section } from "./Page.tsx";

type Config = Result<"config.get">;

export function GeneralSettings({ config: { values, settings } }: { config: Config }) {
  const panel = usePanel();
  const { t } = panel;
  const set = (key: keyof Config["values"]) => (value: unknown) =>
    panel.attempt(() => panel.write("config.set", { key, value }, "settings"));
  const lockedBy = settings.find((setting) => setting.key === "language" && setting.locked)?.variable;
  const defaults = Object.entries(defaultNames(t)).filter(
    ([mode]) => mode !== "custom" || mode === values.sessionDefault,
  );

  return (
    <Section title={t("General")}>
      <div class="fields">
        <SelectField
          label={t("Language")}
          hint={lockedBy ? t("Set by the environment variable {name}.", { name: lockedBy }) : undefined}
          disabled={Boolean(lockedBy)}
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
        {t("Add anchors to new text when a library file is saved")}
      </Checkbox>
      <Checkbox checked={values.guardLibrary} onChange={set("guardLibrary")}>
        {t("Ask me before an agent reviews memories, changes settings or writes into the library")}
      </Checkbox>
    </Section>
  );
}
