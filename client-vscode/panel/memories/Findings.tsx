/** The problems that the health checks found in a memory. */

import type { Result } from "../../shared/generated/operations.ts";
import type { Translate } from "../../shared/translator.ts";
import { usePanel } from "../core/panel.ts";
import { useQuery } from "../core/query.ts";
import { Banner, Button, type Tone } from "../ui/controls.tsx";

export type Finding = Result<"health">["memories"][number]["issues"][number];

export function findingStyle(code: string, t: Translate): { label: string; tone: Tone; icon: string } {
  const known: Record<string, ReturnType<typeof findingStyle>> = {
    secret: { label: t("Secret"), tone: "error", icon: "key" },
    "hidden-text": { label: t("Invisible text"), tone: "error", icon: "eye-closed" },
    "stale-path": { label: t("Stale path"), tone: "warning", icon: "warning" },
    superseded: { label: t("Superseded"), tone: "warning", icon: "history" },
    duplicate: { label: t("Duplicate text"), tone: "warning", icon: "copy" },
    "over-budget": { label: t("Over budget"), tone: "warning", icon: "fold" },
  };
  return known[code] ?? { label: code, tone: "warning", icon: "warning" };
}

export function Findings({ id }: { id: string }) {
  const panel = usePanel();
  const { t } = panel;
  const { data, current } = useQuery("health", { ids: [id] }, ["library", "settings"]);
  const dismiss = ({ code }: Finding) => panel.attempt(() => panel.write("health.dismiss", { id, code }));
  const separate = () => panel.attempt(() => panel.write("topics.separate", { id }));
  return (
    <>
      {current &&
        data?.memories[0]?.issues.map((finding) => (
          <Banner
            key={finding.message}
            severity={finding.severity === "hint" ? "info" : "warning"}
            actions={
              finding.code === "superseded" ? (
                <Button kind="link" onClick={separate}>
                  {t("Not the same topic")}
                </Button>
              ) : (
                finding.dismissible && (
                  <Button kind="link" onClick={() => dismiss(finding)}>
                    {t("False alarm")}
                  </Button>
                )
              )
            }
          >
            {finding.message}
          </Banner>
        ))}
    </>
  );
}
