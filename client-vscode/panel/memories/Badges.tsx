import { usePanel } from "../core/panel.ts";
import { tagLabel } from "../core/place.ts";
import type { Card, Detail } from "../core/types.ts";
import { guardMeanings, triggerLines } from "../editor/Triggers.tsx";
import { Badge } from "../ui/controls.tsx";
import { type Finding, findingStyle } from "./Findings.tsx";
import { strengthMeanings, strengthNames, strengthReason } from "./strength.ts";

/** A memory's badges, with the most urgent first, followed by its tags. */
export function Badges({ memory, findings = [] }: { memory: Card | Detail; findings?: Finding[] }) {
  const { t } = usePanel();
  const { strength, proposal } = memory;
  const triggers = triggerLines(memory.when, t);
  const proposals = { revision: t("Revision"), conflict: t("Sync conflict"), file: t("File rewrite") };
  return (
    <>
      {proposal && (
        <Badge tone={proposal === "conflict" ? "warning" : "good"} icon="diff">
          {proposals[proposal]}
        </Badge>
      )}
      {memory.damaged && (
        <Badge tone="error" icon="error" title={t("Part of this memory is not sent to models until you fix its file.")}>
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
      {memory.guard ? (
        <Badge tone="rule" icon="shield" title={[guardMeanings(t)[memory.guard], ...triggers].join("\n")}>
          {memory.guard === "deny" ? t("Guard: deny") : t("Guard: ask")}
        </Badge>
      ) : (
        triggers.length > 0 && (
          <Badge icon="zap" title={triggers.join("\n")}>
            {t("Triggers")}
          </Badge>
        )
      )}
      {[...new Set(findings.map((finding) => finding.code))].map((code) => {
        const { label, ...style } = findingStyle(code, t);
        const messages = findings.filter((finding) => finding.code === code).map((finding) => finding.message);
        return (
          <Badge key={code} {...style} title={messages.join("\n")}>
            {label}
          </Badge>
        );
      })}
      {!memory.enabled && <Badge icon="circle-slash">{memory.team ? t("Muted") : t("Disabled")}</Badge>}
      {memory.team && <Badge icon="organization">{memory.team.merged ? t("Team") : t("Team, not merged")}</Badge>}
      {memory.journal && <Badge icon="calendar">{t("Unreviewed")}</Badge>}
      {memory.mergedInto && <Badge icon="merge">{t("Merged")}</Badge>}
      {!memory.anchored && (
        <Badge
          title={t("This text has no anchor (the line that gives it an id), so it cannot be edited here or synced.")}
        >
          {t("No anchor")}
        </Badge>
      )}
      {memory.tags.map((tag) => (
        <span key={tag} class="tag">
          {tagLabel(tag)}
        </span>
      ))}
    </>
  );
}
