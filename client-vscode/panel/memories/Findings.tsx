/** The problems that the health checks found in a memory. */

import type { Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button, type Tone } from "../ui/controls.tsx";
import { resolveConflict } from "./conflicts.ts";

export type Finding = Result<"health">["memories"][number]["issues"][number];

export function findingStyle(code: string, t: Translate): { label: string; tone: Tone; icon: string } {
  const known: Record<string, ReturnType<typeof findingStyle>> = {
    secret: { label: t("Secret"), tone: "error", icon: "key" },
    "hidden-text": { label: t("Invisible text"), tone: "error", icon: "eye-closed" },
    "stale-path": { label: t("Stale path"), tone: "warning", icon: "warning" },
    "stale-citation": { label: t("Code changed"), tone: "warning", icon: "code" },
    "bad-trigger": { label: t("Invalid trigger"), tone: "warning", icon: "zap" },
    "unmatched-trigger": { label: t("No file matches"), tone: "warning", icon: "zap" },
    "missing-trigger": { label: t("Can have triggers"), tone: "plain", icon: "lightbulb" },
    expired: { label: t("Expired"), tone: "warning", icon: "watch" },
    "bad-expiry": { label: t("Invalid expiry"), tone: "warning", icon: "watch" },
    superseded: { label: t("Superseded"), tone: "warning", icon: "history" },
    duplicate: { label: t("Duplicate text"), tone: "warning", icon: "copy" },
    "over-budget": { label: t("Over budget"), tone: "warning", icon: "fold" },
    "conflict-copy": { label: t("Conflict copy"), tone: "error", icon: "files" },
    "merge-conflict": { label: t("Merge conflict"), tone: "error", icon: "git-merge" },
  };
  return known[code] ?? { label: code, tone: "warning", icon: "warning" };
}

export function Findings({ id }: { id: string }) {
  const panel = usePanel();
  const { t } = panel;
  const { data, current } = useQuery("health", { ids: [id] }, ["library", "settings"]);

  function action({ code, relatedPath, dismissible }: Finding) {
    const button = (label: string, run: () => Promise<unknown>) => (
      <Button kind="link" onClick={() => panel.attempt(run)}>
        {label}
      </Button>
    );
    if (code === "superseded") return button(t("Not the same topic"), () => panel.write("topics.separate", { id }));
    if (code === "missing-trigger")
      return button(t("Use these paths as triggers"), () => panel.write("import.convert", { ids: [id], apply: true }));
    if (relatedPath && ["conflict-copy", "merge-conflict"].includes(code))
      return button(t("Resolve…"), () => resolveConflict(panel, relatedPath));
    return dismissible && button(t("False alarm"), () => panel.write("health.dismiss", { id, code }));
  }

  return (
    <>
      {current &&
        data?.memories[0]?.issues.map((finding) => (
          <Banner
            key={finding.message}
            severity={["hint", "info"].includes(finding.severity) ? "info" : "warning"}
            actions={action(finding)}
          >
            {finding.message}
          </Banner>
        ))}
    </>
  );
}
