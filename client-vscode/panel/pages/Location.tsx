import { useState } from "preact/hooks";

import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button } from "../ui/controls.tsx";
import { Checkbox, TextField } from "../ui/fields.tsx";
import { confirm } from "../ui/prompts.tsx";
import { ErrorBanner, Section, useTask } from "./Page.tsx";

/** The library's storage location. Nothing changes until the user clicks Apply. */
export function Location() {
  const panel = usePanel();
  const { t, bridge } = panel;
  const task = useTask();
  const location = useQuery("location.get", {}, ["library", "settings"]).data;
  const typed = panel.persisted.signal<string | null>("location", null);
  const [copy, setCopy] = useState(true);
  if (!location) return null;
  const path = typed.value ?? location.path;
  const request = { path: path === location.default ? null : path, copy };

  async function apply() {
    const plan = await bridge.call("location.set", request);
    const outcome = copy
      ? t("{count} memory is copied there.|{count} memories are copied there.", { count: plan.added + plan.revised })
      : t("No memories are copied there.");
    const text = [
      t("That folder contains {count} memory.|That folder contains {count} memories.", { count: plan.present }),
      outcome,
      ...plan.effects,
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
    typed.value = (await bridge.request("pick", { kind: "folder", title: t("Storage location") })) ?? typed.value;
  }

  return (
    <Section title={t("Storage location")} text={t("Your library is the Markdown files in this folder.")}>
      <div class="wrapping">
        <TextField
          label={t("Folder")}
          hint={
            location.locked
              ? t("Set by the environment variable {name}.", { name: location.variable ?? "" })
              : undefined
          }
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
                  {t("Use this path")}
                </Button>
              }
            >
              {t("Another library was found at {path}.", { path: found })}
            </Banner>
          ))}
          <Checkbox checked={copy} onChange={setCopy}>
            {t("Copy my memories and settings to the new folder")}
          </Checkbox>
          <ErrorBanner error={task.error} />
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
