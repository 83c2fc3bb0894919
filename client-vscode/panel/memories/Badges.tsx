import { usePanel } from "../core/panel.ts";
import type { Card, Detail } from "../core/shapes.ts";
import { Badge } from "../ui/controls.tsx";
import { type Finding, looksOf } from "./Findings.tsx";
import { strengthMeanings, strengthNames, strengthReason } from "./strength.ts";

/** What is notable about a memory, the most urgent first, and then its tags. */
export function Badges({ memory, findings = [] }: { memory: Card | Detail; findings?: Finding[] }) {
  const { t } = usePanel();
  const { strength, proposal } = memory;
  const proposals = { revision: t("Revision"), conflict: t("Sync conflict"), file: t("File rewrite") };
  return (
    <>
      {proposal && (
        <Badge tone={proposal === "conflict" ? "warning" : "good"} icon="diff">
          {proposals[proposal]}
        </Badge>
      )}
      {memory.damaged && (
        <Badge tone="error" icon="error" title={t("Part of it is kept from models until its file is mended.")}>
          {t("Damaged")}
        </Badge>
      )}
      {strength !== "fact" && (
        <Badge
          tone={strength}
          icon="circle-filled"
          title={`${strengthMeanings(t)[strength]} (${strengthReason(memory.strengthReason, t)})`}
        >
          {strengthNames(t)[strength]}
        </Badge>
      )}
      {[...new Set(findings.map((finding) => finding.code))].map((code) => {
        const { label, ...looks } = looksOf(code, t);
        const messages = findings.filter((finding) => finding.code === code).map((finding) => finding.message);
        return (
          <Badge key={code} {...looks} title={messages.join("\n")}>
            {label}
          </Badge>
        );
      })}
      {!memory.enabled && <Badge icon="circle-slash">{t("Disabled")}</Badge>}
      {memory.journal && <Badge icon="calendar">{t("Unreviewed")}</Badge>}
      {memory.mergedInto && <Badge icon="merge">{t("Merged")}</Badge>}
      {!memory.anchored && (
        <Badge title={t("This text has no anchor yet. It needs one to be edited here or synced.")}>
          {t("No anchor")}
        </Badge>
      )}
      {memory.tags.map((tag) => (
        <span key={tag} class="tag">
          #{tag}
        </span>
      ))}
    </>
  );
}
