import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { Checkbox, TextField } from "../ui/fields.tsx";
import { confirm } from "../ui/questions.tsx";
import { Refused, Section, useTask } from "./Page.tsx";

/** Where the library is. Nothing changes before Apply. */
export function Location() {
  const panel = usePanel();
  const { t, host } = panel;
  const task = useTask();
  const location = useQuery("location.get", {}, ["library", "settings"]).data;
  const typed = panel.kept.signal<string | null>("location", null);
  const [copy, setCopy] = useState(true);
  if (!location) return null;
  const path = typed.value ?? location.path;
  const request = { path: path === location.default ? null : path, copy };

  async function apply() {
    const plan = await host.call("location.set", request);
    const outcome = copy
      ? t("{count} memory is copied there.|{count} memories are copied there.", { count: plan.added + plan.revised })
      : t("No memory is copied there.");
    const text = [
      t("It holds {count} memory now.|It holds {count} memories now.", { count: plan.present }),
      outcome,
      t("The old folder is not deleted."),
    ].join(" ");
    if (
      !(await confirm(panel, {
        title: t("Use the library at {path}?", { path: plan.path }),
        text,
        button: t("Switch"),
      }))
    )
      return;
    await panel.write("location.set", { ...request, apply: true }, "library", "settings", "sessions", "sync", "errors");
    typed.value = null;
  }

  async function choose() {
    typed.value = (await host.use("pick", { kind: "folder", title: t("Storage location") })) ?? typed.value;
  }

  return (
    <Section title={t("Storage location")} text={t("The folder of Markdown files that is your library.")}>
      <div class="wrapping">
        <TextField
          label={t("Folder")}
          hint={location.locked ? t("Set by the variable {name}.", { name: location.variable ?? "" }) : undefined}
          readOnly={location.locked}
          value={path}
          onChange={(next) => (typed.value = next)}
          onDblClick={(event) => event.currentTarget.select()}
        >
          <Button onClick={() => panel.copy(path)}>{t("Copy")}</Button>
          <Button disabled={location.locked} onClick={() => task.run(choose)}>
            {t("Choose…")}
          </Button>
          <Button
            disabled={location.locked || path === location.default}
            onClick={() => (typed.value = location.default)}
          >
            {t("Use the default")}
          </Button>
        </TextField>
      </div>
      {!location.locked && (
        <>
          {location.found.map((found) => (
            <Banner
              key={found}
              actions={
                <Button kind="link" onClick={() => (typed.value = found)}>
                  {t("Fill it in")}
                </Button>
              }
            >
              {t("Another library was found at {path}.", { path: found })}
            </Banner>
          ))}
          <Checkbox checked={copy} onChange={setCopy}>
            {t("Copy my memories to the new folder")}
          </Checkbox>
          <Refused refusal={task.refusal} />
          <div class="buttons">
            <Button
              kind="primary"
              aria-busy={task.busy}
              disabled={path === location.path || !path.trim()}
              onClick={() => task.run(apply)}
            >
              {t("Apply")}
            </Button>
          </div>
        </>
      )}
    </Section>
  );
}
