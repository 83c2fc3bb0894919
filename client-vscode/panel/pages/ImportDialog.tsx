import { useState } from "preact/hooks";

import type { Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import { usePanel } from "../core/panel.ts";
import { nameOf } from "../core/place.ts";
import { useQuery } from "../core/query.ts";
import { offerUndo } from "../memories/undo.ts";
import { TriggerList } from "../editor/Triggers.tsx";
import { Badge, Banner } from "../ui/controls.tsx";
import { Dialog } from "../ui/Dialog.tsx";
import { SelectField } from "../ui/fields.tsx";
import { ErrorBanner } from "./Page.tsx";

type Plan = Result<"import">;

const MAX_LISTED = 200;

/** Previews an import, and applies exactly the plan that it shows. */
export function ImportDialog({ path, close }: { path: string; close: (shownIn?: "inbox" | "all") => void }) {
  const panel = usePanel();
  const { t } = panel;
  const [into, setInto] = useState<"" | "inbox" | "live" | "trust">("");
  const [scope, setScope] = useState<"" | "global" | "project">("");
  const target = into === "trust" ? { trust: true } : { into: into || null };
  const request = { path, ...target, scope: scope || null, limit: MAX_LISTED };
  const { data: plan, error, current } = useQuery("import", request);
  const project = panel.overview?.projects.find((project) => project.current);

  async function apply() {
    const { added, revised, destinations } = await panel.write("import", { ...request, plan: plan?.plan, apply: true });
    close(revised || destinations.some((destination) => destination.shelf === "inbox") ? "inbox" : "all");
    offerUndo(panel, t("Imported {count} memory.|Imported {count} memories.", { count: added + revised }));
  }

  return (
    <Dialog
      wide
      title={t("Import")}
      submit={t("Import")}
      canSubmit={current && !error && plan !== undefined && plan.added + plan.revised > 0}
      onSubmit={apply}
      onCancel={close}
    >
      <p class="hint">{plan ? `${kindNames(t)[plan.kind]} · ${path}` : path}</p>
      <div class="fields">
        <SelectField
          label={t("Import into")}
          value={into}
          onChange={setInto}
          options={[
            ["", t("Automatic")],
            ["inbox", t("The inbox, to review")],
            ["live", t("The library, without review")],
            ["trust", t("Where they were (I trust this export)")],
          ]}
        />
        <SelectField<typeof scope>
          label={t("Scope")}
          value={scope}
          onChange={setScope}
          options={[
            ["", t("Automatic")],
            ["global", t("Global")],
            ...(project ? [["project", project.name] as const] : []),
          ]}
        />
      </div>
      <ErrorBanner error={error} />
      {plan ? <Outcome plan={plan} /> : !error && <p>{t("Loading")}</p>}
    </Dialog>
  );
}

function Outcome({ plan }: { plan: Plan }) {
  const { t } = usePanel();
  const { added, revised, skipped, items } = plan;
  const reasons = {
    unchanged: t("Imported before"),
    duplicate: t("Already in the library"),
    older: t("The library's version is newer"),
    archived: t("In the archive"),
    trashed: t("In the trash"),
    purged: t("Deleted earlier"),
  };
  const places = plan.destinations.map(
    ({ projectName, shelf, count }) =>
      `${nameOf({ view: shelf ?? "all" }, undefined, t)} / ${projectName ?? t("Global")} (${count})`,
  );
  const unlisted = added + revised + skipped - items.length;

  return (
    <>
      <div role="status">
        <strong>{t("{added} to add, {revised} to revise, {skipped} to skip", { added, revised, skipped })}</strong>
        <p class="hint">{places.join(" · ")}</p>
      </div>
      {plan.warnings.map((warning) => (
        <Banner key={warning} severity="warning">
          {warning}
        </Banner>
      ))}
      {items.length > 0 && (
        <ul class="entries" tabIndex={0}>
          {items.map(({ title, excerpt, action, reason, when, guard }, index) => (
            <li key={index}>
              <div class="grow">
                <p class="label">{title}</p>
                <p class="hint label">{excerpt}</p>
                <TriggerList memory={{ when, guard }} />
              </div>
              <Badge tone={action === "skip" ? "plain" : "good"}>
                {reason ? reasons[reason] : action === "revise" ? t("Revision") : t("New")}
              </Badge>
            </li>
          ))}
          {unlisted > 0 && <li class="hint">{t("{count} more", { count: unlisted })}</li>}
        </ul>
      )}
    </>
  );
}

export function kindNames(t: Translate): Record<Plan["kind"], string> {
  return {
    memark: t("A Memark export"),
    library: t("Another library"),
    "dsh-memory-center": "dsh-memory-center",
    "server-memory": t("The MCP memory server"),
    "claude-code": "Claude Code",
    cursor: "Cursor",
    copilot: "GitHub Copilot",
    markdown: "Markdown",
  };
}
