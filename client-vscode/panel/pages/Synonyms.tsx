import { usePanel } from "../core/panel.ts";
import { Button } from "../ui/controls.tsx";
import { splitAtCommas } from "../ui/TagsField.tsx";
import { ErrorBanner, Section, useTask } from "./Page.tsx";

export function Synonyms({ groups }: { groups: string[][] }) {
  const panel = usePanel();
  const { t } = panel;
  const task = useTask();
  const typed = panel.persisted.signal<string | null>("synonyms", null);
  const text = typed.value ?? groups.map((group) => group.join(", ")).join("\n");

  async function save() {
    const value = text
      .split("\n")
      .map(splitAtCommas)
      .filter((group) => group.length);
    await panel.write("config.set", { key: "synonyms", value }, "settings");
    if (typed.value === text) typed.value = null;
    panel.notify(t("Saved."));
  }

  return (
    <Section
      title={t("Synonyms")}
      text={t(
        "Put each group of synonyms on one line, separated by commas. A search for one of them also finds the others.",
      )}
    >
      <textarea
        rows={4}
        aria-label={t("Synonyms")}
        placeholder={t("checkout, payment page, till")}
        value={text}
        onInput={(event) => (typed.value = event.currentTarget.value)}
      />
      <ErrorBanner error={task.error} />
      <div class="buttons">
        <Button kind="primary" disabled={typed.value === null} onClick={() => task.run(save)}>
          {t("Save")}
        </Button>
      </div>
    </Section>
  );
}
